import os
import subprocess
import sys
import threading
from datetime import datetime, timedelta

import numpy as np
import pytest

from seenit import InputError, Memory, SeenitError, UsageError
from seenit.live import stream as streams
from seenit.live.keeper import Keeper
from seenit.media.recording import Recording
from seenit.paths import clips_folder
from tests import scripted
from tests.broadcast import until
from tests.filming import portrait, recording, syllables
from tests.providers import serving

MORNING = datetime(2026, 3, 2, 8).astimezone()


def perform(stream, line, faces, at, rate=16_000):
    """Three seconds of someone speaking, pushed a tenth of a second at a time through one reused buffer."""
    time = np.arange(3 * rate) / rate
    sound = (0.15 + 0.45 * syllables(time)) * np.sin(2 * np.pi * (400 + 200 * line) * time) * (abs(time - 1.5) < 1.2)
    buffer = portrait(faces, 0)
    for n, part in enumerate(np.split((sound * 32767).astype(np.int16), 30)):
        buffer[:] = portrait(faces, n / 10)
        stream.push(frame=buffer, audio=part, at=at and at + timedelta(seconds=n / 10), rate=rate)


def said(memory):
    return [(hit.at, hit.text) for hit in memory.timeline(sense="speech")]


def test_what_is_pushed_is_remembered_with_its_people_times_and_gaps(memory):
    later = MORNING + timedelta(days=200)
    with memory.stream("robot") as robot:
        perform(robot, scripted.NORA_HELLO, "red", MORNING, rate=48_000)
        perform(robot, scripted.NORA_BEES, "red", later)
    assert [text for _, text in said(memory)] == ["My name is Nora.", "I keep bees on the roof."]
    assert abs(said(memory)[1][0] - later - timedelta(seconds=0.3)) < timedelta(seconds=0.1)
    assert [(each.name, each.faces, each.voices, each.seen_in) for each in memory.people()] == [
        ("Nora", 1, 1, ["robot"])
    ]
    assert [fact.text for fact in memory.profile("Nora").facts] == ["Nora keeps bees on the roof."]
    assert [(round((gap.at - MORNING).total_seconds()), gap.until) for gap in memory.gaps(source="robot")] == [
        (3, later)
    ]
    assert memory.gaps(after=later) == []
    assert memory.play(memory.search("bees")[0].id).type == "video/mp4"
    assert [(source.source, source.kind, source.clips) for source in memory.sources()] == [("robot", "stream", 2)]


def test_closing_the_memory_remembers_what_was_pushed_with_no_time(configure):
    with Memory(config=configure()) as memory:
        for line in (scripted.BEN_CLOCKS, scripted.BEN_MORNING):
            perform(memory.stream("robot"), line, "green", None)
    with Memory(config=configure()) as memory:
        assert [text for _, text in said(memory)] == ["I repair old clocks.", "Good morning to you."]
        assert [(person.faces, person.voices) for person in memory.people()] == [(1, 1)]


def test_a_posted_clip_is_remembered_with_no_further_call(memory, chat):
    assert memory.stream("door").add(chat, at=MORNING) == pytest.approx(9, abs=0.1)
    chat.unlink()
    until(lambda: len(said(memory)) == 3 and not memory.live()[0].queued)
    assert "BEN OKRI" in [hit.text for hit in memory.timeline(sense="screen")]
    assert all(file.stat().st_mode & 0o77 == 0 for file in memory.path.parent.rglob("memory.db*"))


def test_push_goes_on_while_the_disk_is_stuck_and_frames_give_way_to_sound(memory, monkeypatch):
    stuck, freed, kept = threading.Event(), threading.Event(), []
    monkeypatch.setattr(Keeper, "keep", lambda _, take, **how: (stuck.set(), freed.wait(), kept.append(take)))
    monkeypatch.setattr(streams, "THINNED_BYTES", 10**6)
    monkeypatch.setattr(streams, "MOST_FRAME_BYTES", 4 * 10**6)
    robot = memory.stream("robot")
    robot.push(audio=np.ones(9 * 16_000, np.int16), at=0)
    stuck.wait(30)
    for n in range(200):
        robot.push(frame=portrait("red", 0), audio=np.ones(1600, np.int16), at=9 + n / 10)
    assert robot.dropped > 180
    freed.set()
    robot.flush()
    assert sum(take.seconds for take in kept if take.has_sound) == pytest.approx(29, abs=0.01)


def test_a_model_that_cannot_load_is_an_error_and_the_clip_waits_for_the_next_start(configure, tmp_path):
    clip = recording(tmp_path / "hello.wav", scripted.NORA_HELLO)
    with Memory(config=configure(speech='model = "tests.scripted:Missing"')) as memory:
        memory.stream("door").add(clip)
        with pytest.raises(SeenitError, match=r"stays queued: cannot load tests\.scripted:Missing"):
            memory.stream("door").flush()
        assert "cannot load" in memory.live()[0].error
    with Memory(config=configure()) as memory:
        memory.follow()
        assert until(lambda: said(memory))[0][1] == "My name is Nora."


def test_bad_pushes_are_refused_at_once(memory, tmp_path):
    robot = memory.stream("robot")
    for wrong in ({}, {"audio": [0.0], "rate": 0}, {"audio": [0.0], "at": float("nan")}, {"place": "a\nb"}):
        with pytest.raises(UsageError):
            robot.push(**wrong)
    with pytest.raises(InputError, match="rows by columns"):
        robot.push(frame=[1, 2, 3])
    (tmp_path / "words.mp4").write_text("words")
    with pytest.raises(InputError, match="not a recording"):
        robot.add(tmp_path / "words.mp4")
    with pytest.raises(UsageError, match="needs a memory file"):
        Memory(":memory:").stream("robot")


def test_with_no_sense_of_sight_no_picture_is_kept(memory, chat):
    with memory.stream("door", senses="speech") as door:
        door.add(chat)
    assert len(said(memory)) == 3
    assert [Recording(file).has_picture for file in clips_folder(memory.path).iterdir()] == [False, False]


def test_a_program_that_ends_without_closing_leaves_its_last_seconds_queued(memory, configure):
    script = "import seenit, tests.live.test_stream as t; t.perform(seenit.Memory().stream('robot'), 0, 'red', None)"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"SEENIT_CONFIG": str(configure())}, check=True)
    memory.follow()
    assert until(lambda: said(memory))[0][1] == "My name is Nora."


def test_a_stream_goes_on_after_it_is_forgotten_and_its_past_stays_gone(memory):
    robot = memory.stream("robot")
    perform(robot, scripted.NORA_HELLO, "red", MORNING)
    robot.flush()
    perform(robot, scripted.NORA_BEES, "red", MORNING + timedelta(seconds=3))  # Still held when the forgetting comes.
    assert memory.forget(source="robot").clips == 1
    perform(robot, scripted.BEN_CLOCKS, "green", datetime.now().astimezone() + timedelta(seconds=1))
    robot.flush()
    assert [text for _, text in said(memory)] == ["I repair old clocks."]
    assert len(list(clips_folder(memory.path).iterdir())) == 1


def test_a_large_model_gets_each_clip_once_with_its_words_and_its_frames(configure, chat, monkeypatch):
    with serving("gemini", monkeypatch) as provider:
        provider.reply = lambda request: {"events": ["Someone waves."]}
        with Memory(config=configure(facts="", answers=""), preset="gemini") as memory:
            with memory.stream("door") as door:
                door.add(chat)
            assert "Someone waves." in [hit.text for hit in memory.timeline(sense="scene")]
    assert [bool(request.frames) for request in provider.requests] == [True, True]
    assert any("My name is Nora" in request.text for request in provider.requests)
