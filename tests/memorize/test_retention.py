from datetime import datetime, timedelta

import pytest

from seenit import Memory, SetupError
from seenit.store.retention import Retention
from tests import scripted
from tests.filming import recording

OLD = datetime.now().astimezone() - timedelta(days=100)


@pytest.fixture
def ruled(configure):
    with Memory(config=configure("[retention]\ndays = 90")) as opened:
        yield opened


def said(*lines):
    return [{"speaker": who, "text": text, "at": OLD + timedelta(seconds=i)} for i, (who, text) in enumerate(lines)]


def texts(memory):
    return [hit.text for hit in memory.timeline()]


def known(memory):
    return sorted((person.id, person.name, person.faces, person.voices) for person in memory.people())


def frames(memory):
    return memory._store.database.value("SELECT count(*) FROM frames")


def test_without_a_rule_nothing_goes_and_reading_never_removes(memory, ruled):
    memory.remember([{"text": "Ancient news?", "at": "1990-01-01"}])
    memory.reindex()
    assert ruled.search("news") and ruled.summary().text and texts(ruled) == ["Ancient news?"]
    ruled.reindex()
    assert texts(memory) == [] and memory.search("news") == []


def test_old_words_leave_the_file(memory, ruled, caplog):
    memory.remember(said(("Nora", "Has Tom seen the zanzibar parcel?"), ("Nora", "Well?")), facts=False)
    ruled.remember([{"text": "Fresh news.", "speaker": "Nora"}], facts=False)
    assert texts(ruled) == ["Fresh news."]
    assert "removed 2 events older than 90 days" in caplog.text
    stored = b"".join(path.read_bytes() for path in ruled.path.parent.glob("memory.db*")).lower()
    assert b"zanzibar" not in stored and b'"tom"' not in stored and b"\ntom" not in stored
    assert [person.name for person in ruled.people()] == ["Nora"]
    assert ruled._store.database.problems() == []


def test_nothing_costly_is_done_when_nothing_goes(ruled, monkeypatch, caplog):
    for step in ("remove", "empty_log"):
        monkeypatch.delattr(Retention, step)
    ruled.remember([{"text": "Fresh news."}, *said(("Nora", "I keep bees on the roof."))])
    assert "Retention" not in caplog.text


def test_a_fact_keeps_its_evidence_and_a_speaker_keeps_one_line(ruled):
    ruled.remember(said(("Nora", "I keep bees on the roof."), ("Ben", "Oh?"), ("Nora", "Yes?"), ("Ben", "Why?")))
    assert texts(ruled) == ["I keep bees on the roof.", "Why?"]
    assert [fact.text for fact in ruled.profile("Nora").facts] == ["Nora keeps bees on the roof."]


def test_speech_waits_for_its_facts(ruled, monkeypatch):
    monkeypatch.setattr(scripted.Sensible, "broken", True)
    ruled.remember(said(("Nora", "I keep bees on the roof."), ("Nora", "Well?")))
    assert len(texts(ruled)) == 2
    monkeypatch.setattr(scripted.Sensible, "broken", False)
    ruled.reindex()
    assert texts(ruled) == ["I keep bees on the roof."]


def test_people_stay_and_a_second_watch_brings_nothing_back(memory, ruled, chat):
    memory.watch(chat, at=OLD, senses="faces,voices,speech,scenes,screen")
    everyone = known(memory)
    for _ in range(2):
        assert ruled.watch(chat, senses="faces,voices,speech,scenes,screen")[0].status == "unchanged"
        assert texts(ruled) == ["My name is Nora.", "BEN OKRI"]
    ruled.reindex()
    assert known(ruled) == everyone and frames(ruled) == 0


def test_a_voice_keeps_the_name_that_subtitles_gave_it(memory, ruled, tmp_path):
    talk = recording(tmp_path / "talk.wav", *[scripted.NARRATOR] * 4)
    memory.watch(talk, at=OLD, senses="voices,speech")
    cues = (f"00:{hit.start:06.3f} --> 00:{hit.end:06.3f}\n<v Ida>Line {hit.id}?\n\n" for hit in memory.timeline())
    talk.with_suffix(".vtt").write_text("WEBVTT\n\n" + "".join(cues))
    memory.watch(talk, senses="voices,speech")
    everyone = known(memory)
    assert [person[1:] for person in everyone] == [("Ida", 0, 1)]
    for _ in range(2):
        ruled.reindex()
        assert known(ruled) == everyone and len(texts(ruled)) < 4


def test_as_many_votes_stay_as_a_name_needs(memory, ruled):
    memory.remember(said(*[("Nora", "Well?")] * 20, *[("Mum", "So?")] * 3), facts=False)
    memory.merge("Nora", "Mum")
    everyone = known(memory)
    ruled.reindex()
    assert known(ruled) == everyone and len(texts(ruled)) < 23


def test_a_name_that_was_only_heard_survives_a_reindex(memory, ruled):
    lines = [("Speaker 1", "Well?"), ("Speaker 1", "So?"), ("Speaker 2", "Thanks, Nora."), ("Speaker 2", "Yes?")]
    memory.remember(said(*lines), facts=False)
    for _ in range(2):
        ruled.reindex()
        assert texts(ruled) == ["So?", "Thanks, Nora."]
        assert ruled.timeline(person="Nora")[0].text == "So?"


def test_frames_can_go_before_their_text(memory, configure, chat):
    memory.watch(chat, at=OLD, senses="scenes")
    events = texts(memory)
    assert frames(memory)
    with Memory(config=configure("[retention]\nmedia_days = 7")) as ruled:
        ruled.reindex()
    assert (texts(memory), frames(memory)) == (events, 0)


@pytest.mark.parametrize("rule", ["days = 0", "days = -1", "days = true", "days = nan", 'days = "90"', "day = 90"])
def test_a_doubtful_rule_is_refused(configure, rule):
    with pytest.raises(SetupError, match="retention"):
        Memory(config=configure(f"[retention]\n{rule}"))
