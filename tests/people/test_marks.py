import gzip
from pathlib import Path

import pytest
from typer.testing import CliRunner

from seenit import Memory, UsageError
from seenit.control.agent import addressed
from seenit.interfaces.cli import app
from seenit.memorize import writer
from seenit.recall.view import Filters
from tests import scripted
from tests.filming import film, photo, recording
from tests.scripted import BEN_CLOCKS, BEN_MORNING, NARRATOR, NORA_BEES, NORA_HELLO


@pytest.fixture
def robo(memory, tmp_path):
    """The voice that is Ben's elsewhere."""
    memory.add("Robo", recording(tmp_path / "robo.wav", BEN_MORNING, seconds=5))
    return memory.mark_voice("Robo", "own")


def said(memory):
    return [hit.text for hit in memory.timeline(sense="speech")]


def facts(memory, person):
    return [hit.text for hit in memory.profile(person).facts]


def test_the_agent_is_heard_but_gives_no_fact_and_gets_no_face(memory, robo, chat, tmp_path):
    assert (robo.action, [person.voice for person in robo.people]) == ("mark", ["own"])
    for step in (lambda: memory.watch(chat), lambda: memory.watch(chat, redo=True), memory.reindex):
        step()
        people = {person.name: (person.faces, person.voices, person.voice) for person in memory.people()}
        assert people == {"Robo": (0, 1, "own"), "Nora": (1, 1, None), "Ben Okri": (1, 0, None)}
        assert [hit.text for hit in memory.timeline(person="Robo")] == ["I repair old clocks."]
        assert (facts(memory, "Robo"), facts(memory, "Nora")) == ([], ["Nora keeps bees on the roof."])
    heard = memory.identify(audio=recording(tmp_path / "both.wav", BEN_CLOCKS, NORA_BEES))
    assert [person.name for person in heard] == ["Nora"]


def test_a_late_mark_takes_facts_and_links_away_and_undo_brings_them_back(memory, chat):
    memory.watch(chat)
    marked = memory.mark_voice("Nora", "own").people
    assert [(person.name, person.faces, person.voice) for person in marked] == [("Nora", 0, "own")]
    assert facts(memory, "Nora") == []
    assert [(person.faces, person.voice) for person in memory.mark_voice("Nora", None).people] == [(1, None)]
    assert [memory.undo().people[0].voice for _ in range(2)] == ["own", None]
    memory.reindex()
    assert facts(memory, "Nora") == ["Nora keeps bees on the roof."]


@pytest.mark.parametrize("mark", ["own", "ignored"])
def test_a_marked_voice_names_nobody(memory, tmp_path, monkeypatch, mark):
    monkeypatch.setattr(scripted, "LINES", [*scripted.LINES, ("ben", "Tom, are you ready?")])
    memory.watch(recording(tmp_path / "talk.wav", len(scripted.LINES) - 1, NORA_BEES, seconds=5))
    asking, replying = (hit.speaker for hit in memory.timeline())
    assert memory.profile(replying).person.name == "Tom"
    memory.mark_voice(asking, mark)
    assert memory.profile(replying).person.name is None


def test_the_agents_words_answer_only_questions_about_it(memory, robo, tmp_path, monkeypatch):
    lines = [("nora", "Where is the ladder?"), ("ben", "The ladder is in the shed.")]
    monkeypatch.setattr(scripted, "LINES", [*lines, *scripted.LINES[2:]])
    memory.watch(recording(tmp_path / "talk.wav", BEN_CLOCKS, 0, 1, seconds=5))
    for question in ("Where is the ladder?", "Do you know where the ladder is?", "Robo, where is the ladder?"):
        answer = memory.ask(question)
        assert "The ladder is in the shed." not in [hit.text for hit in answer.evidence]
        assert answer.answer != "shed"
    assert "shed" in memory.ask("What did you say about the ladder?").answer
    assert memory.ask("What do you repair?").answer == "clocks"
    assert memory.ask("What is your name?").answer == "Robo"
    assert "The ladder is in the shed." in [hit.text for hit in memory.search("ladder")]
    memory.mark_voice("Robo", None)
    assert memory.ask("Where is the ladder?").answer == "shed"


def test_you_is_the_agent_unless_it_only_listens_looks_or_is_quoted(memory, robo):
    reworded = {
        "Are you sure that your arm is yours?": "Is Robo sure that Robo's arm is Robo's?",
        "Can you tell me what you've promised?": "Can you tell me what Robo has promised?",
        "你说了什么？": "Robo说了什么？",
    }
    kept = ["What did I tell you?", "Have you seen my keys?", 'Who said "I love you"?', "你记得我的名字吗？"]
    for question, wanted in (reworded | dict(zip(kept, kept, strict=True))).items():
        assert addressed(memory._view(Filters()), robo.people[0].id, question) == wanted


def test_an_ignored_voice_leaves_no_words_and_few_turns(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "RECENT", 2)
    memory.watch(first := recording(tmp_path / "first.wav", BEN_MORNING, seconds=5))
    television = memory.mark_voice(memory.people()[0].id, "ignored").people[0]
    for seconds in (3, 4, 5, 6):
        memory.watch(film(tmp_path / f"{seconds}.mp4", (BEN_CLOCKS, "green"), (NORA_HELLO, "red"), seconds=seconds))
    assert sorted(said(memory)) == ["Good morning to you.", *["My name is Nora."] * 4]
    assert all(b"clocks" not in file.read_bytes() for file in tmp_path.glob("memory.db*"))
    assert len(memory._store.entities.members([television.id])) == 1 + 2
    memory.watch(first, redo=True)
    memory.reindex()
    person = memory.profile(television.id).person
    assert (person.faces, person.voice) == (0, "ignored")
    memory.undo()
    memory.watch(recording(tmp_path / "last.wav", BEN_CLOCKS))
    assert "I repair old clocks." in said(memory)


def test_words_are_ignored_when_voices_were_watched_first_and_kept_when_the_speaker_is_unknown(memory, tmp_path):
    memory.watch(talk := recording(tmp_path / "talk.wav", NARRATOR, seconds=5), senses="voices")
    memory.mark_voice(memory.people()[0].id, "ignored")
    memory.watch(talk)
    assert said(memory) == []
    memory.watch(recording(tmp_path / "more.wav", NARRATOR), senses="speech")
    assert said(memory) == ["The valley floods every spring."]


def test_only_a_voice_can_be_marked_and_only_so(memory, robo, tmp_path):
    memory.add("Nora", photo(tmp_path / "nora.jpg", "red"))
    with pytest.raises(UsageError, match="Nora has no voice"):
        memory.mark_voice("Nora", "own")
    with pytest.raises(UsageError, match="not 'loud'"):
        memory.mark_voice("Robo", "loud")


def test_a_memory_of_format_4_takes_a_mark_and_keeps_its_corrections(configure, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((Path(__file__).parents[1] / "store/format-4.db.gz").read_bytes()))
    with Memory(path, config=configure()) as memory:
        assert memory.mark_voice("Ben Okri", "ignored").people[0].voice == "ignored"
        assert memory.people()[0].name == "Nora Li"
        assert [memory.undo().people[0].name for _ in range(2)][-1] == "Nora"
        assert memory._store.database.value("SELECT count(*) FROM anchors WHERE correction_id > 1") == 0
        assert memory._store.database.problems() == []


def test_a_voice_is_marked_from_the_command_line(memory, chat):
    memory.watch(chat)
    assert "1 (ignored)" in CliRunner().invoke(app, ["people", "mark", "Nora", "ignored"]).stdout
    assert "Took the mark off" in CliRunner().invoke(app, ["people", "mark", "Nora", "none"]).stdout
    assert CliRunner().invoke(app, ["people", "mark", "Nora", "loud"]).exit_code == 2
