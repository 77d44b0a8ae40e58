import json
import shutil
import time

import pytest

from seenit import Memory
from seenit.media.clips import Clip
from seenit.memorize.writer import Writer
from seenit.observations import Event
from seenit.perceive.perceiver import Perceived
from tests.filming import film, recording
from tests.memorize.forgetting.test_erasing import facts, texts, traces
from tests.scripted import BEN_CLOCKS, BEN_MORNING, NORA_BEES, NORA_HELLO


def append(path, *lines):
    with path.open("a") as file:
        for speaker, text in (line.split(": ") for line in lines):
            print(json.dumps({"speaker": speaker, "text": text}), file=file)
    return path


def forget_midway(monkeypatch, forget):
    """Another instance forgets after a clip has been perceived, and before it is written."""
    write_clip = Writer.write_clip

    def late(*arguments, **options):
        monkeypatch.setattr(Writer, "write_clip", write_clip)
        with Memory() as other:
            forget(other)
        return write_clip(*arguments, **options)

    monkeypatch.setattr(Writer, "write_clip", late)


def test_a_person_stays_forgotten_however_the_recording_is_watched_again(memory, chat, tmp_path):
    memory.watch(chat)
    memory.forget(person="Nora")
    left = texts(memory), list(facts(memory)), memory.people()
    copy = shutil.copy(chat, tmp_path / "copy.mp4")
    for report in (*memory.watch(chat), *memory.watch(copy), *memory.watch(chat, redo=True)):
        assert "part of it was forgotten, and stays so" in report.notes
    memory.reindex()
    assert (texts(memory), list(facts(memory)), memory.people()) == left
    assert traces(memory, "nora", "bees") == []


def test_a_sense_that_is_added_later_finds_only_the_others(memory, chat):
    memory.watch(chat, senses="faces,voices,speech")
    memory.forget(person="Nora")
    memory.watch(chat)
    assert any("green coat" in text for text in texts(memory))
    assert traces(memory, "red coat", "bees") == []


def test_in_new_footage_the_person_is_a_stranger(memory, chat, tmp_path):
    memory.watch(chat)
    (nora,) = memory.forget(person="Nora").people
    memory.watch(film(tmp_path / "later.mp4", (NORA_BEES, "red")))
    stranger = memory.profile(memory.timeline(source="later.mp4")[-1].people[0]).person
    assert stranger.name is None
    assert stranger.id != nora.id


def test_a_forgotten_source_is_known_by_its_content_alone(memory, chat, tmp_path):
    memory.watch(chat)
    memory.forget(source=chat)
    (report,) = memory.watch(chat.rename(tmp_path / "moved.mp4"), redo=True)
    assert (report.status, report.notes) == ("unchanged", ["it was forgotten, and stays so"])
    assert (memory.sources(), memory.people(), traces(memory, "chat.mp4", "moved.mp4", "bees")) == ([], [], [])


def test_a_forgotten_period_stays_out_of_a_recording(memory, chat):
    memory.watch(chat, at="2026-03-01T08:00:00", senses="speech")
    memory.forget(after="2026-03-01T08:00:03", before="2026-03-01T08:00:06")
    memory.watch(chat, redo=True)
    assert {"My name is Nora.", "I keep bees on the roof."} <= set(texts(memory))
    assert ([person.name for person in memory.people()], traces(memory, "clocks", "okri")) == (["Nora"], [])


def test_a_forgotten_recording_that_has_grown_gives_only_its_new_end(memory, tmp_path):
    whole = recording(tmp_path / "tape.wav", NORA_BEES, BEN_MORNING).read_bytes()
    (tmp_path / "tape.wav").write_bytes(whole[: len(whole) // 2])
    memory.watch(tmp_path / "tape.wav")
    memory.forget(source="tape.wav")
    (tmp_path / "tape.wav").write_bytes(whole)
    memory.watch(tmp_path / "tape.wav")
    assert texts(memory) == ["Good morning to you."]


@pytest.mark.parametrize("redo", [False, True])
@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(("selector", "left"), [({"person": "Nora"}, ["Hello."]), ({"source": "log.jsonl"}, [])])
def test_a_transcript_that_has_grown_gives_only_its_new_lines(memory, tmp_path, selector, left, moved, redo):
    memory.watch(log := append(tmp_path / "log.jsonl", "Nora: I keep bees.", "Ben: Hello."))
    memory.forget(**selector)
    memory.watch(log, redo=redo)
    log = log.rename(tmp_path / "moved.jsonl") if moved else log
    memory.watch(append(log, "Ida: Goodbye."), redo=redo)
    memory.watch(append(log, "Ida: Good night."), redo=redo)
    assert sorted(texts(memory)) == sorted([*left, "Goodbye.", "Good night."])


def test_an_edited_transcript_does_not_bring_a_line_back(memory, tmp_path):
    memory.watch(log := append(tmp_path / "log.jsonl", "Ben: Hello.", "Nora: I keep bees."))
    memory.forget(person="Nora")
    log.write_text('{"text": "A heading."}\n' + log.read_text())
    memory.watch(log, redo=True)
    assert texts(memory) == ["Hello."]


def test_a_forgotten_fact_is_not_drawn_again(memory, tmp_path):
    log = append(tmp_path / "log.jsonl", "Ida: The key is in the drawer.", "Ida: I grow figs.")
    memory.watch(log, tape := recording(tmp_path / "tape.wav", BEN_CLOCKS))
    events, drawn = texts(memory), facts(memory)
    erasure = memory.forget(id=[hit.id for text, hit in drawn.items() if "figs" not in text])
    assert (erasure.facts, erasure.events) == (2, 0)
    memory.watch(log, tape, redo=True)
    assert (texts(memory), list(facts(memory))) == (events, ["Ida grows figs."])


def test_new_lines_are_remembered_under_a_forgotten_label(memory):
    for selector in ({"source": "diary"}, {"person": "Nora"}, {"after": "2001-01-01"}):
        memory.remember([{"text": "I keep bees.", "speaker": "Nora", "source": "diary"}])
        assert memory.forget(**selector).events == 1
        assert (memory.sources(), traces(memory, "diary")) == ([], [])


@pytest.mark.parametrize("selector", [{"person": "Nora"}, {"source": "tape.wav"}])
def test_a_clip_in_flight_brings_nothing_back(memory, tmp_path, monkeypatch, selector):
    memory.watch(tape := recording(tmp_path / "tape.wav", NORA_HELLO, NORA_BEES))
    forget_midway(monkeypatch, lambda other: other.forget(**selector))
    (report,) = memory.watch(tape, redo=True)
    assert "forgotten" in report.notes[-1]
    assert (texts(memory), memory.people()) == ([], [])


def test_a_transcript_in_flight_brings_nothing_back(memory, tmp_path, monkeypatch):
    memory.watch(log := append(tmp_path / "log.jsonl", "Nora: I keep bees.", "Ben: Hello."))
    forget_midway(monkeypatch, lambda other: other.forget(person="Nora"))
    memory.watch(log, redo=True)
    assert (texts(memory), traces(memory, "bees")) == (["Hello."], [])


@pytest.mark.parametrize("selector", [{"source": "door"}, {"after": "2001-01-01"}])
def test_a_stream_goes_on_without_what_was_being_recorded(memory, selector):
    sources, began_at = memory._store.sources, time.time() - 10
    sources.add("door", "stream", began_at)
    memory.forget(**selector)
    source = next((each.id for each in sources.named("door")), None) or sources.add("door", "stream", began_at)
    memory._store.kept.add(clip := sources.put_clip(source, 0, 0, 1001), b"video", ["speech"], [], None)
    file = memory._store.kept.file(clip)
    found = Perceived([Event("speech", "Before.", 1, 2), Event("speech", "After.", 1000, 1001)])
    Writer(memory._store, memory._models).write_clip(source, Clip(0, 0, 1001), frozenset({"speech"}), found, redo=False)
    assert (texts(memory), file.exists()) == (["After."], False)
