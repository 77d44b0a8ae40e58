import os
import shutil
from datetime import UTC, datetime
from itertools import permutations

import pytest

from seenit import Memory, UsageError
from seenit.media.encode import to_wav
from seenit.media.recording import Recording
from tests import scripted
from tests.filming import film
from tests.scripted import BEN_CLOCKS, NORA_BEES, NORA_HELLO

SRT = "1\n00:00:00,300 --> 00:00:02,700\n<v Nora Li>Hello from the subtitles.\n"


def account(memory):
    """All that a user can see, without the ids."""
    names = {person.id: person.label for person in memory.people()}
    hits = memory.search("anything", 1000)
    return sorted((hit.start, hit.text, names.get(hit.speaker), [names[p] for p in hit.people]) for hit in hits)


def test_every_sense_adds_its_part(memory, chat):
    (report,) = memory.watch(chat, at="2026-03-02T08:00:00Z")
    assert (report.source, report.status, report.clips, report.error) == (str(chat), "watched", 1, None)
    assert report.seconds == pytest.approx(9, abs=0.1)
    assert sorted(entry[1:] for entry in account(memory)) == [
        ("BEN OKRI", None, ["Ben Okri"]),
        ("Ben Okri repairs old clocks.", "Ben Okri", ["Ben Okri"]),
        ("Ben Okri, in a green coat.", None, ["Ben Okri"]),
        ("I keep bees on the roof.", "Nora", ["Nora"]),
        ("I repair old clocks.", "Ben Okri", ["Ben Okri"]),
        ("My name is Nora.", "Nora", ["Nora"]),
        ("Nora keeps bees on the roof.", "Nora", ["Nora"]),
        ("Nora, in a red coat.", None, ["Nora"]),
    ]
    assert report.memories == 8
    assert memory.timeline()[-1].at.timestamp() == pytest.approx(
        datetime(2026, 3, 2, 8, 0, 6, tzinfo=UTC).timestamp(), abs=0.4
    )


def test_the_same_content_under_any_name_adds_nothing(memory, chat, tmp_path):
    memory.watch(chat)
    before = memory.timeline()
    scripted.calls.clear()
    reports = memory.watch(chat, shutil.copy(chat, tmp_path / "copy.mov"))
    assert [(report.status, report.memories) for report in reports] == [("unchanged", 0)] * 2
    assert memory.timeline() == before
    assert not scripted.calls


def test_a_moved_file_takes_its_memories_along(memory, chat, tmp_path):
    memory.watch(chat)
    memory.watch(moved := chat.rename(tmp_path / "移动 é.mp4"))
    assert {hit.source for hit in memory.timeline()} == {str(moved)}


def test_senses_can_be_added_in_any_order(memory, chat, tmp_path, configure):
    memory.watch(chat)
    for number, order in enumerate(permutations(["speech", "faces,screen", "facts"])):
        with Memory(tmp_path / f"{number}.db", config=configure()) as piecemeal:
            scripted.calls.clear()
            for senses in (*order, None):
                piecemeal.watch(chat, senses=senses)
            assert account(piecemeal) == account(memory)
            assert scripted.calls["speech"] == 1


def test_redo_replaces_memories_and_keeps_peoples_ids(memory, chat):
    memory.watch(chat)
    before, people, ids = account(memory), memory.people(), {hit.id for hit in memory.timeline()}
    (report,) = memory.watch(chat, redo=True)
    assert (report.status, report.memories) == ("watched", 8)
    assert (account(memory), memory.people()) == (before, people)
    assert ids.isdisjoint(hit.id for hit in memory.timeline())


def test_redo_of_one_sense_leaves_the_others(memory, chat):
    memory.watch(chat)
    before, scenes = account(memory), [hit for hit in memory.timeline() if hit.sense == "scene"]
    memory.watch(chat, senses="speech", redo=True)
    assert [hit for hit in memory.timeline() if hit.sense == "scene"] == scenes
    assert account(memory) == before


def test_a_redo_that_fails_loses_nothing(memory, chat, configure):
    memory.watch(chat)
    before = account(memory)
    with Memory(config=configure(scenes='model = "no_such_module:Model"')) as broken:
        assert "cannot load no_such_module:Model" in broken.watch(chat, redo=True)[0].error
    assert account(memory) == before


def test_an_interrupted_watch_resumes_after_its_last_clip(memory, tmp_path, monkeypatch):
    path = film(tmp_path / "long.mp4", *[(NORA_BEES, None), (BEN_CLOCKS, None)] * 5, seconds=7)
    transcribe = scripted.Tones.transcribe

    def interrupted(self, sound):
        if scripted.calls["speech"]:
            raise KeyboardInterrupt
        return transcribe(self, sound)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(scripted.Tones, "transcribe", interrupted)
        memory.watch(path)
    assert len(memory.timeline()) == 4
    assert memory.watch(path)[0].clips == 2
    assert [hit.start for hit in memory.timeline()] == pytest.approx([0.3 + 7 * i for i in range(10)], abs=0.15)
    assert memory.sources()[0].memories == 20


def test_a_file_that_was_cut_off_and_is_now_whole_adds_only_the_rest(memory, tmp_path):
    path = film(tmp_path / "a.mkv", *[(NORA_BEES, None)] * 12, seconds=7)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])
    (report,) = memory.watch(path)
    assert (report.status, report.error[:10]) == ("failed", "cut off at")
    first = memory.timeline()[0]
    path.write_bytes(whole)
    assert memory.watch(path)[0].status == "watched"
    assert (len(memory.timeline()), memory.timeline()[0], len(memory.sources())) == (12, first, 1)


def test_another_recording_at_the_same_path_keeps_the_old_one_until_redo(memory, tmp_path):
    for line in (NORA_HELLO, BEN_CLOCKS):
        memory.watch(path := film(tmp_path / "latest.mp4", (line, None)))
    assert len(memory.timeline()) == 2
    memory.watch(path, redo=True)
    assert ([hit.text for hit in memory.timeline()], len(memory.people())) == (["I repair old clocks."], 1)


def test_bad_sources_fail_alone_and_say_why(memory, chat, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "prose.mp4").write_text("Dear diary, " * 100)
    (tmp_path / "half.mp4").write_bytes(chat.read_bytes()[:5000])
    (tmp_path / "half.jpg").write_bytes(b"\xff\xd8\xff\xe0\x00\x10JFIF")
    (tmp_path / "folder").mkdir()
    causes = {"gone.mp4": "no such file", "empty.mp4": "empty", "prose.mp4": "not a recording", "half.mp4": "cut off"}
    causes |= {"half.jpg": "cut off", "folder": "holds no recording"}
    *failed, good = memory.watch([tmp_path / name for name in causes], chat)
    for report, (name, cause) in zip(failed, causes.items(), strict=True):
        assert (report.source, report.status) == (str(tmp_path / name), "failed")
        assert cause in report.error
    assert good.status == "watched"
    assert [source.source for source in memory.sources()] == [str(chat)]


def test_a_missing_track_is_noted_and_the_other_is_used(memory, chat, tmp_path):
    mute = film(tmp_path / "mute.mp4", (None, "red"), sound=False)
    (blind := tmp_path / "blind.wav").write_bytes(to_wav(next(Recording(chat).clips(with_frames=False)).sound))
    reports = memory.watch(mute, blind)
    assert [(r.status, r.notes, r.memories) for r in reports] == [
        ("watched", ["it has no audio"], 1),
        ("watched", ["it has no picture"], 5),
    ]


def test_subtitles_stand_in_for_the_speech_that_they_cover_and_name_its_voice(memory, tmp_path):
    path = film(tmp_path / "a.mp4", (NORA_BEES, "red"), (None, None), (BEN_CLOCKS, None))
    (tmp_path / "a.srt").write_text(SRT)
    assert len(memory.watch(tmp_path)) == 1
    assert [hit.text for hit in memory.timeline(source=path) if hit.sense == "speech"] == [
        "Hello from the subtitles.",
        "I repair old clocks.",
    ]
    assert [(p.name, p.faces, p.voices) for p in memory.people()] == [("Nora Li", 1, 1), (None, 0, 1)]


def test_a_transcript_that_changes_adds_only_its_new_lines(memory, tmp_path):
    path = tmp_path / "log.jsonl"
    for lines in (["One."], ["One.", "Two.", "One."], ["Two.", "Three."]):
        path.write_text("".join(f'{{"text": "{line}"}}\n' for line in lines))
        memory.watch(path)
    assert [hit.text for hit in memory.timeline()] == ["One.", "Two.", "One.", "Three."]
    memory.watch(path, redo=True)
    assert [hit.text for hit in memory.timeline()] == ["Two.", "Three."]


def test_the_file_time_dates_a_recording_until_the_user_corrects_it(memory, chat):
    os.utime(chat, (1_700_000_000, 1_700_000_000))
    memory.watch(chat)
    assert memory.sources()[0].at.timestamp() == 1_700_000_000
    memory.watch(chat, at="2020-05-01T12:00:00Z")
    assert {hit.at.year for hit in memory.search("bees", 100)} == {2020}
    assert memory.people(before="2021-01-01") == memory.people()


@pytest.mark.parametrize("at", [None, "2026-03-02T08:00:00"])
def test_files_whose_timestamps_run_on_are_parts_of_one_recording(memory, data, at):
    memory.watch(data / "video/conclave", senses="facts", at=at)
    first, *_ = sources = memory.sources()
    assert [(source.at - first.at).total_seconds() for source in sources] == pytest.approx([0, 31, 61.4, 91.5], abs=0.1)


def test_an_unknown_sense_is_a_wrong_call(memory, chat):
    with pytest.raises(UsageError, match="'smell' is not a sense"):
        memory.watch(chat, senses="speech,smell")


def test_subtitles_that_come_later_or_change_replace_the_speech_once(memory, tmp_path):
    path = film(tmp_path / "a.mp4", (NORA_BEES, "red"))
    memory.watch(path)
    for words in ("Hello from the subtitles.", "Goodbye now."):
        (tmp_path / "a.srt").write_text(SRT.replace("Hello from the subtitles.", words))
        assert [memory.watch(path)[0].status for _ in range(2)] == ["watched", "unchanged"]
        assert [hit.text for hit in memory.timeline()] == ["Nora Li, in a red coat.", words]


def test_among_several_languages_of_subtitles_none_is_guessed(memory, tmp_path):
    film(tmp_path / "a.mp4", (NORA_BEES, None))
    for language in ("de", "en"):
        (tmp_path / f"a.{language}.srt").write_text(SRT)
    (report,) = memory.watch(tmp_path)
    assert "several languages" in report.notes[0]
    assert [hit.text for hit in memory.timeline()] == ["I keep bees on the roof."]
