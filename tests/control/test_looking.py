import pytest

from seenit import Memory
from tests import scripted
from tests.filming import film
from tests.scripted import BEN_CLOCKS, NORA_BEES, NORA_HELLO


@pytest.fixture
def seeing(configure):
    with Memory(config=configure(scenes='model = "tests.scripted:Eyes"')) as memory:
        yield memory


def test_words_find_the_moment_and_its_frame_answers(seeing, chat):
    seeing.watch(chat)
    answer = seeing.ask("What colour was the coat when someone spoke of old clocks?")
    assert answer.answer == "green" and answer.steps[-1].tool == "look"
    assert answer.evidence[0].text == "I repair old clocks."
    assert seeing.ask("What colour was the coat when someone spoke of bees?").answer == "red"


def test_among_several_only_the_person_asked_about_is_looked_at(seeing, tmp_path):
    shots = (NORA_HELLO, "red, green silent, green silent"), (NORA_BEES, "red, green silent, green silent")
    seeing.watch(film(tmp_path / "three.mp4", *shots))
    assert seeing.ask("What colour was Nora's coat when she spoke of bees?").answer == "red"


def test_someone_who_is_never_in_view_is_not_described(seeing, tmp_path):
    seeing.watch(film(tmp_path / "call.mp4", (NORA_HELLO, "green silent"), (NORA_BEES, "green silent")))
    assert seeing.ask("What colour was Nora's coat when she spoke of bees?").answer is None
    assert not scripted.calls["looks"]


def test_a_moment_that_never_was_is_not_looked_for(seeing, chat):
    seeing.watch(chat)
    assert seeing.ask("What colour was the umbrella when the train arrived?").answer is None
    assert not scripted.calls["looks"]


@pytest.mark.parametrize(
    "question",
    [
        "What colour was Nora's hat when she spoke of bees?",
        "Which colour does Nora like?",
        "What should Nora wear?",
        "What does the person with long hair keep?",
        "What is Nora's background?",
    ],
)
def test_a_frame_is_not_made_to_tell_what_it_cannot_show(seeing, chat, question):
    seeing.watch(chat)
    assert seeing.ask(question).answer not in ("red", "green")


def test_a_stored_frame_serves_once_the_recording_is_gone(seeing, chat):
    seeing.watch(chat)
    chat.unlink()
    assert seeing.ask("What colour was the coat when someone spoke of old clocks?").answer == "green"


def test_what_was_forgotten_is_not_looked_at(seeing, chat):
    seeing.watch(chat, at="2026-03-02T09:00:00")
    seeing.forget(after="2026-03-02T09:00:03", before="2026-03-02T09:00:06")
    assert seeing.ask("What colour was the coat when someone spoke of old clocks?", guess=True).answer != "green"


def test_labels_say_where_things_stand_and_what_colour_they_are(configure, tmp_path):
    config = configure(scenes='model = "tests.scripted:Eyes"', screen='model = "tests.scripted:TwoJars"')
    with Memory(config=config) as memory:
        memory.watch(film(tmp_path / "jars.mp4", (BEN_CLOCKS, "red captioned, green")))
        assert memory.ask("On which shelf are the lentils?").answer == "The bottom shelf"
        assert memory.ask("What colour is the jar of beans?").answer == "Green"
        assert memory.ask("Where is the flour?").answer == "In the red one labelled Flour, at the top left"
        assert "labelled" not in (memory.ask("Where is the shop for flour?").answer or "")


def test_heads_are_counted_by_identity(seeing, chat):
    seeing.watch(chat)
    seeing.name(seeing.people()[1].id, "Ben")
    assert seeing.ask("How many owners speak?", guess=True).answer == "2"
