import pytest

pytestmark = pytest.mark.models


def test_the_vision_model_is_asked_about_the_frame(real, data):
    real.watch(source := data / "video/clearervoice/002.avi", senses="scenes")
    answer = real.ask("What colour is the turban?", source=source, guess=True)
    assert "yellow" in answer.answer.lower() and answer.steps[-1].tool == "look"
    assert real.ask("What colour is the bicycle?", source=source).answer is None
