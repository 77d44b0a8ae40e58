"""Importing into a memory that holds things already."""

import time

import pytest

from tests.exchange.household import MEETING, as_read, tables
from tests.exchange.m3.test_importing import file  # noqa: F401
from tests.filming import film, recording
from tests.scripted import BEN_CLOCKS, BEN_MORNING, NARRATOR, NORA_BEES, NORA_HELLO


@pytest.fixture
def move(tmp_path):
    def run(origin, target):
        origin.export(tmp_path / "moved.jsonl")
        reports = target.load(tmp_path / "moved.jsonl")
        after = tables(target.path)
        assert {report.status for report in target.load(tmp_path / "moved.jsonl")} == {"unchanged"}
        assert tables(target.path) == after
        assert target._store.database.problems() == []
        return reports

    return run


def told(memory, **filters):
    """The timeline without its ids."""
    names = {person.id: person.name for person in memory.people()}
    return [(hit.at, hit.sense, hit.text, names.get(hit.speaker)) for hit in memory.timeline(**filters)]


def facts(memory):
    return sorted((n.extra["text"], n.weight, n.extra["current"]) for n in memory.graph().nodes if n.type == "fact")


def test_a_memory_gains_nothing_from_its_own_export(home, move):
    before = tables(home.path)
    assert {report.status for report in move(home, home)} == {"unchanged"}
    assert tables(home.path) == before


def test_every_id_is_renumbered_and_nothing_is_lost(home, memory, move, tmp_path):
    (other := tmp_path / "other.srt").write_text(MEETING.replace("bread", "pies").replace("Tom", "Ann"))
    memory.watch(other, at="2026-01-01")
    memory.remember([{"text": "I row boats.", "speaker": "Zed", "at": "2026-01-02"}])
    memory.name("Zed", "Zed Ray")
    own, own_facts, own_people = memory.timeline(), facts(memory), memory.people()
    move(home, memory)
    assert memory.timeline(before="2026-02-01") == own
    assert all(person in memory.people() for person in own_people)
    assert told(memory, after="2026-02-01") == told(home)
    assert len(memory.people()) == len(own_people) + len(home.people())
    assert len(facts(memory)) == len(own_facts) + len(facts(home))
    assert [fact for fact in facts(memory) if "Ida" in fact[0]] == [fact for fact in facts(home) if "Ida" in fact[0]]
    assert [source.source for source in memory.sources()].count("notes") == 1
    assert memory.ask("Where is Ida's key?").answer == home.ask("Where is Ida's key?").answer
    for each in (home, memory):  # This ties everything anew from the ids inside JSON, and draws what is queued.
        each.reindex()
    assert told(memory, after="2026-02-01") == told(home)
    assert {fact for fact in facts(home) if "Person" not in fact[0]} <= set(facts(memory))


def test_people_are_matched_as_watching_would(memory, another, move, chat, tmp_path):
    later = film(tmp_path / "later.mp4", (BEN_MORNING, "green"), (NORA_BEES, "red"), (NARRATOR, "blue"))
    for each, files in ((memory, [chat]), (other := another(), [later]), (both := another("both"), [chat, later])):
        for video in files:
            each.watch(video, at="2026-03-02" if video == chat else "2026-03-03")
    ids = {person.name: person.id for person in memory.people()}
    move(other, memory)
    assert told(memory) == told(both)
    assert [(p.name, p.faces, p.voices, p.seen_in) for p in memory.people()] == [
        (p.name, p.faces, p.voices, p.seen_in) for p in both.people()
    ]
    assert {person.name: person.id for person in memory.people() if person.name} == ids


def test_a_source_gains_the_senses_that_it_lacks(memory, another, move, chat):
    memory.watch(chat, senses="speech", at="2026-03-02")
    (other := another()).watch(chat, at="2026-03-09")
    other.name("Nora", "Nora Li")
    assert [report.status for report in move(other, memory)] == ["watched"]
    other.watch(chat, at="2026-03-02")
    assert sorted(told(memory), key=repr) == sorted(told(other), key=repr)
    assert (facts(memory), memory.sources()) == (facts(other), other.sources())
    assert memory.watch(chat)[0].status == "unchanged"


def test_what_has_grown_brings_its_new_end(memory, another, move, tmp_path):
    other, transcript = another(), tmp_path / "talk.srt"
    transcript.write_text(MEETING)
    other.watch(transcript)
    other.remember([{"text": "One."}])
    move(other, memory)
    transcript.write_text(MEETING + "\n4\n00:00:07,000 --> 00:00:08,000\nSpeaker 2: I fly kites.\n")
    other.watch(transcript)
    for each, text in ((other, "Theirs."), (memory, "Ours.")):
        each.remember([{"text": text}], facts=False)
    move(other, memory)
    assert told(memory, source=transcript) == told(other, source=transcript)
    assert [hit.text for hit in memory.timeline(source="notes")] == ["One.", "Theirs.", "Ours."]
    assert (len(memory.sources()), len(memory.people())) == (2, 2)
    assert memory.watch(transcript)[0].status == "unchanged"


def test_an_earlier_export_brings_back_nothing_that_was_forgotten(furnished, home):
    home.forget(person="Nora")
    home.forget(person="Eve")
    home.forget(source="radio.wav")
    home.forget(source="camera")
    home.forget(id=[hit.id for hit in home.timeline() if "cats" in hit.text or "bread" in hit.text])
    before = as_read(home)
    reports = home.load(furnished / "home.jsonl")
    assert [report.source for report in reports if report.status != "unchanged"] == []
    assert as_read(home) == before
    assert not any(word in repr(tables(home.path)) for word in ("Nora L", "Eve"))


def test_markers_hold_against_senses_that_only_the_export_has(memory, another, move, tmp_path):
    talk = film(tmp_path / "talk.mp4", (NORA_HELLO, "red"), (BEN_CLOCKS, "green"))
    (other := another()).watch(talk, at="2026-03-02T09:00Z")
    other.name("Nora", "Nora Li")
    memory.watch(talk, senses="speech", at="2026-03-02T09:00Z")
    memory.forget(before="2026-03-02T09:00:03Z")
    assert move(other, memory)[0].notes == ["part of it was forgotten, and stays so"]
    assert [(person.name, person.faces, person.voices) for person in memory.people()] == [(None, 1, 1)]
    assert "Nora" not in repr(tables(memory.path))


def test_what_only_the_export_forgot_stays_in_the_memory(memory, another, move, tmp_path):
    sound, other = recording(tmp_path / "talk.wav", NORA_HELLO), another()
    for each in (memory, other):
        each.watch(sound)
    other.forget(source=sound)
    move(other, memory)
    assert memory.watch(sound)[0].notes == []
    assert told(memory)


def test_of_two_names_for_one_person_the_later_holds(memory, another, move, caplog):
    for each in (other := another(), memory):
        each.remember([{"text": "Hello.", "speaker": "Ida"}], facts=False)
        each.name("Ida", "Ida Older" if each is other else "Ida Newer")
        time.sleep(0.02)  # Some clocks tick no faster.
    move(other, memory)
    assert "own corrections hold" in caplog.text
    move(memory, other)
    assert [[person.name for person in each.people()] for each in (memory, other)] == [["Ida Newer"]] * 2


def test_forgotten_text_does_not_come_back_under_a_name_that_is_in_use_again(memory, tmp_path):
    transcript = tmp_path / "talk.jsonl"
    for text in ("Private.", "Public."):
        transcript.write_text(f'{{"text": "{text}"}}')
        memory.watch(transcript)
        memory.remember([{"text": text}], facts=False)
        if text == "Private.":
            memory.export(tmp_path / "earlier.jsonl")
            memory.forget(before="2999-01-01")
    assert [report.notes for report in memory.load(tmp_path / "earlier.jsonl")] == [
        ["it was forgotten, and stays so"]
    ] * 2
    assert [hit.text for hit in memory.timeline()] == ["Public."] * 2


def test_a_recording_that_has_grown_gets_its_last_clip_anew(memory, another, move, tmp_path):
    whole, other = film(tmp_path / "whole.ts", *[(NORA_HELLO, None), (BEN_CLOCKS, None)] * 2).read_bytes(), another()
    for content in (whole[: len(whole) // 2 // 188 * 188], whole):
        (tmp_path / "talk.ts").write_bytes(content)
        other.watch(tmp_path / "talk.ts", senses="speech,voices")
        move(other, memory)
        assert (told(memory), memory.sources()) == (told(other), other.sources())
    assert (len(memory.people()), memory.watch(tmp_path / "talk.ts", senses="speech")[0].status) == (2, "unchanged")


def test_an_imported_memory_graph_moves_on(memory, another, move, file):  # noqa: F811
    memory.load(file)
    move(memory, empty := another())
    assert (empty.people(), empty.graph()) == (memory.people(), memory.graph())
    (used := another("used")).remember([{"text": "I row boats.", "speaker": "Zed"}])
    move(memory, used)
    assert told(used, source=file) == told(memory)
    assert len(facts(used)) == len(facts(memory)) + 1
    assert used.search("tea", source=file)


def test_places_and_objects_come_back_though_their_vectors_differ_in_length(another, tmp_path):
    first, second = another("first"), another("second")
    first.watch(film(tmp_path / "cup.mp4", (None, "red cup-left")))
    assert {"place", "object"} <= {node.type for node in first.graph().nodes}
    first.export(tmp_path / "cup.jsonl")
    assert [second.load(tmp_path / "cup.jsonl")[0].status for _ in range(2)] == ["watched", "unchanged"]
    assert second.timeline() == first.timeline()
