"""A few real steps of each trainer, from the CPU recipe's own models."""

import json

import pytest
from safetensors.torch import load_file

from seenit import Memory
from seenit.train import practice, train_control, train_memorizer

pytestmark = pytest.mark.models


@pytest.fixture
def few(tmp_path, monkeypatch):
    """The CPU recipe, cut short, on a little practice data."""
    monkeypatch.setattr(practice, "SIZES", {"train": (1, 1), "test": (1, 1)})
    monkeypatch.setattr(practice, "PEOPLE_FILMED", {"train": 1, "test": 1})
    (tmp_path / "few.toml").write_text("""
        extends = "cpu"
        [control]
        test_examples = 2
        warm_start = { examples = 16, batch = 2 }
        dapo = { steps = 2, updates = 2, batch = 1, group = 4 }
        [memorize]
        test_examples = 1
        reply_tokens = 8
        imitation = { examples = 1, epochs = 2, trainer = { warmup_steps = 0 } }
    """)
    return tmp_path / "few.toml"


def test_the_control_agent_learns_and_answers(few, tmp_path):
    result = train_control(few, out=(out := tmp_path / "out"))
    assert len(result.rewards) == 1 and result.questions == 2
    losses = [
        each["loss"] for each in json.loads((out / "training/warm-start/history.json").read_text())["log_history"][:-1]
    ]
    assert sum(losses[-2:]) < sum(losses[:2])
    warmed, trained = (load_file(folder / "model.safetensors") for folder in (out / "training/warm-start/model", out))
    assert any((warmed[name] != trained[name]).any() for name in trained)
    (tmp_path / "seenit.toml").write_text('[models.answers]\nmodel = "out"')
    with Memory(config=tmp_path / "seenit.toml") as memory:
        memory.remember([{"speaker": "Nora", "text": "I play the cello."}], facts=False)
        assert memory.ask("What does Nora play?").steps[0].hits and memory._models.tokens() > 0


def test_the_memory_writer_learns(few, tmp_path):
    result = train_memorizer(few, out=tmp_path / "out")
    assert result.losses[1] < result.losses[0] and result.clips == 1
