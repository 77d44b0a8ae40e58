import os
import time

import psutil
import pytest

from seenit import Memory
from seenit.config import load_config
from seenit.live import folder, keeper
from seenit.live.keeper import Keeper
from seenit.live.lanes import Ears, Rest
from seenit.media.clipper import Clipper
from seenit.media.feeds import Feed
from seenit.media.tracks import open_file
from seenit.paths import clips_folder
from seenit.senses import SENSES
from tests import scripted
from tests.broadcast import until
from tests.filming import film, recording


class Fatal(scripted.Tones):
    """Takes its whole process down on one line."""

    def transcribe(self, sound):
        words = super().transcribe(sound)
        if any("clocks" in word.text for word in words):
            os.abort()
        return words


@pytest.fixture
def record(memory, tmp_path):
    """Keep so many clips, as though they had been recorded so many seconds ago."""
    clipper, file = Clipper(), film(tmp_path / "clip.mp4", (scripted.NORA_BEES, "red captioned"))
    assert not [take for piece in Feed(open_file(file), 1.7e9).pieces() for take in clipper.add(piece)]
    (take,) = clipper.flush()

    def keep(count, ago=0, budget=10**9):
        for _ in range(count):
            at = take.at + sum(source.seconds for source in memory.sources())
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(time, "time", lambda now=time.time(): now - ago)  # noqa: B008
                Keeper(memory.path, budget, "door", frozenset(SENSES), None).keep(type(take)(**vars(take) | {"at": at}))
        return len(take.mp4)

    return keep


@pytest.fixture
def lane(memory, configure):
    return lambda kind, top="": kind(memory._store, load_config(configure(top)), lambda *told: None)


def run_on(memory, sense):
    return [clip for clip in range(1, 20) if sense in memory._store.sources.senses_run(clip)]


def drain(*lanes):
    while any(lane.step() for lane in lanes):
        pass


def test_new_speech_goes_before_a_backlog_which_is_then_made_up_in_order(memory, record, lane):
    record(3, ago=100)
    record(1)
    ears = lane(Ears)
    assert [ears.step() and run_on(memory, "speech") for _ in range(5)] == [[4], [1, 4], [1, 2, 4], [1, 2, 3, 4], False]


def test_when_behind_every_clip_gets_faces_and_the_costly_senses_wait_for_a_lull(memory, record, lane):
    record(1, ago=100)
    record(3)
    rest = lane(Rest)
    rest.step()
    assert (run_on(memory, "faces"), run_on(memory, "scenes"), run_on(memory, "screen")) == ([2, 3, 4], [2], [2])
    drain(rest)
    assert run_on(memory, "scenes") == [1, 2, 3, 4]
    assert [hit.start < 3 for hit in memory.timeline(sense="screen")] == [True, False]


def test_the_queue_of_sight_is_bounded_and_speech_is_not_dropped_with_it(memory, record, lane, monkeypatch):
    monkeypatch.setattr(keeper, "MOST_TO_SEE", 2)
    record(5)
    drain(lane(Ears), lane(Rest))
    assert (run_on(memory, "faces"), run_on(memory, "speech")) == ([4, 5], [1, 2, 3, 4, 5])


def test_recordings_stay_within_the_budget_but_none_goes_before_it_is_heard(memory, record, lane):
    size = record(4, budget=0)
    top = f"[live]\nkeep_gb = {2.5 * size / 1e9:.9f}"
    drain(lane(Ears, top), lane(Rest, top))
    assert sorted(file.name for file in clips_folder(memory.path).iterdir()) == ["3.mp4", "4.mp4"]
    assert len(memory.timeline(sense="speech")) == 4


def test_clips_that_a_full_queue_pushes_out_are_a_gap(memory, record, monkeypatch):
    monkeypatch.setattr(keeper, "LEAST_QUEUE_BYTES", 2.5 * record(1))
    record(3, budget=0)
    (gap,) = memory.gaps()
    assert (gap.reason, round((gap.until - gap.at).total_seconds())) == ("the queue was full", 6)


def test_a_retention_rule_covers_kept_clips(memory, record, lane):
    record(2)
    drain(lane(Ears), lane(Rest))
    lane(Rest, "[retention]\nmedia_days = 7").step()
    assert list(clips_folder(memory.path).iterdir()) == []
    assert len(memory.timeline(sense="speech")) == 2


def test_live_clips_get_their_turn_while_a_file_is_watched(memory, record, lane, chat, monkeypatch):
    with memory._store.writing():
        memory._store.jobs.add(str(chat), {"at": None, "senses": None, "redo": False, "language": None})
    rest, seen = lane(Rest), []
    advance = memory._store.jobs.advance
    monkeypatch.setattr(memory._store.jobs, "advance", lambda *told: (seen.append(told[1:]), advance(*told)))
    monkeypatch.setattr(rest, "_keep_up", lambda: seen.append("live") or False)
    rest.step()
    assert seen[:4] == ["live", ("Getting ready", None), ("Watching", 0), "live"]
    assert [(job.status, job.reports[0].clips) for job in memory.jobs()] == [("done", 1)]


def test_a_killed_process_is_started_again_and_a_clip_that_kills_it_is_given_up(configure, tmp_path):
    before = set(psutil.Process().children())
    with Memory(config=configure(speech='model = "tests.live.test_lanes:Fatal"')) as memory:
        door = memory.stream("door")
        until(lambda: len(set(psutil.Process().children()) - before) == 2)
        for process in set(psutil.Process().children()) - before:
            process.kill()
        for line in (scripted.BEN_CLOCKS, scripted.NORA_BEES):
            door.add(recording(tmp_path / "clip.wav", line), at=3 * line)
        door.flush()
        assert [fact.text for fact in memory.search("bees") if not fact.sense] == ["Person 1 keeps bees on the roof."]
        assert ["stopped the memorizing process" in gap.reason for gap in memory.gaps()] == [True]
    assert set(psutil.Process().children()) == before


def test_a_followed_folder_waits_for_a_copy_to_end_and_is_not_read_again_at_a_restart(configure, chat, monkeypatch):
    monkeypatch.setattr(folder, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(folder, "SETTLED_SECONDS", 1)
    (inbox := chat.parent / "inbox").mkdir()
    with Memory(config=configure()) as memory:
        memory.follow(inbox)
        with chat.open("rb") as original, (inbox / "chat.mp4").open("wb", buffering=0) as copy:
            while copy.write(original.read(chat.stat().st_size // 20)):
                time.sleep(0.1)
        (job,) = until(lambda: [job for job in memory.jobs() if job.reports])
        assert (job.status, round(job.reports[0].seconds)) == ("done", 9)
    with Memory(config=configure()) as memory:
        memory.follow(inbox)
        (inbox / "later").mkdir()
        recording(inbox / "later" / "hello.wav", scripted.BEN_MORNING)
        until(lambda: memory.jobs()[0].id != job.id and memory.jobs()[0].reports)
        assert [os.path.basename(job.source) for job in memory.jobs()] == ["hello.wav", "chat.mp4"]  # noqa: PTH119
        assert (memory.live()[0].kind, memory.live()[0].queued) == ("folder", 0)
