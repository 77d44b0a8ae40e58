import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count, islice
from types import SimpleNamespace

import pytest

from seenit import UsageError
from seenit.live import recorder
from seenit.live.backoff import Backoff
from seenit.media import feeds
from seenit.media.encode import to_jpeg
from seenit.sources import streams
from seenit.store.scope import EVERYTHING
from tests import scripted
from tests.broadcast import PASSWORD, SERVER, media_server, playing, until
from tests.filming import film, portrait

LINES = ["My name is Nora.", "I repair old clocks.", "I keep bees on the roof."]


def said(memory, source=None):
    return [hit.text for hit in memory.timeline(sense="speech") if source in (None, hit.source)]


@pytest.fixture
def broadcast(server, tmp_path):
    """An HTTP stream that sends nine seconds and then stalls, and after that is not found."""
    shots = (scripted.NORA_HELLO, "red"), (scripted.BEN_CLOCKS, "green"), (scripted.NORA_BEES, "red")
    stream = film(tmp_path / "chat.ts", *shots).read_bytes()

    def respond(request):
        if len(server.requests) > 1:
            return 404, b""
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + stream)
        request.rfile.read()
        return 200, b""

    server.respond = respond
    return f"{server.url}/live.ts"


@pytest.mark.skipif(not SERVER, reason="mediamtx is not installed")
def test_rtsp_and_hls_are_heard_and_opened_again_after_a_cut(memory, tmp_path):
    file = film(
        tmp_path / "door.mp4", *[(scripted.NORA_BEES, "red"), (None, None)] * 8, seconds=2
    )  # A cut is a keyframe.
    with media_server(tmp_path, hls=True) as served:
        with playing(file, served.rtsp) as zero:
            memory.follow(served.rtsp, f"web={served.hls}")
            until(lambda: {each.status for each in memory.live()} == {"live"})
            time.sleep(max(0, zero + 7 - time.time()))
        until(lambda: {each.status for each in memory.live()} == {"reconnecting"})
        with playing(file, served.rtsp):
            assert [each.gaps for each in memory.live()] == [1, 1]
            until(lambda: len(memory._store.kept.gaps(EVERYTHING)) == 2)
        names = [each.source for each in memory.live()]
        until(lambda: all(LINES[2] in said(memory, name) for name in names))
    assert names == [served.rtsp.replace(f"owner:{PASSWORD}@", ""), "web"]
    assert all(gap.until > gap.at and "closed" in gap.reason for gap in memory.gaps(source=names[0]))
    until(lambda: any(set(person.seen_in) == set(names) for person in memory.people()))
    assert not any(PASSWORD.encode() in file.read_bytes() for file in tmp_path.glob("memory.db*") if file.is_file())


def test_a_stream_that_stalls_keeps_its_last_words_and_is_tried_less_and_less_often(
    memory, broadcast, server, monkeypatch
):
    monkeypatch.setattr(feeds, "STALL_SECONDS", 1)
    waits, after = [], Backoff.after
    monkeypatch.setattr(Backoff, "after", lambda self, began: waits.append(after(self, began)) or 0.05)
    memory.follow(broadcast)
    with pytest.raises(UsageError, match="followed already"):
        memory.follow(broadcast)
    until(lambda: said(memory) == LINES and len(waits) > 20)
    assert (waits[0], waits[20]) == (0.5, 15)
    assert waits[:15] == sorted(set(waits[:15]))
    assert "404" in memory.live()[0].error
    assert ["404" in gap.reason for gap in memory.gaps(source=broadcast)] == [True]
    memory.unfollow(broadcast)
    assert memory.live() == []


def test_mjpeg_is_timed_by_when_its_frames_come(server, monkeypatch):
    def respond(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=cut\r\n\r\n")
        jpeg = to_jpeg(portrait("red", 0))
        for _ in range(8):
            request.wfile.write(
                b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
            )
        raise ConnectionAbortedError

    server.respond, server.handle_error = respond, lambda *request: None
    with closing(feeds.Feed.connect(feeds.Inlet(f"{server.url}/video"))) as feed:
        monkeypatch.setattr(feeds, "time", SimpleNamespace(time=count(1000).__next__))
        times = [piece.at for piece in islice(feed.pieces(), 5)]
    assert times == [1000, 1001, 1002, 1003, 1004]


def test_forgetting_the_seconds_that_a_stream_still_holds_is_offered_and_keeps_them_out(memory, chat):
    door, now = memory.stream("door"), datetime.now().astimezone()
    door.add(chat, at=now - timedelta(seconds=20))
    door.flush()
    period = {"after": now - timedelta(seconds=10), "before": now}
    assert memory.forget(**period, preview=True).sources == ["door"]
    memory.forget(**period)
    door.add(chat, at=now - timedelta(seconds=9.5))
    door.flush()
    assert said(memory) == LINES


def test_watch_follows_a_stream_until_ctrl_c_and_then_finishes(memory, broadcast, configure):
    command = [sys.executable, "-m", "seenit", "watch", broadcast, "--config", configure(), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watching:
        until(lambda: said(memory))
        os.kill(watching.pid, signal.SIGINT)
        assert '"status": "watched"' in watching.communicate(timeout=60)[0]
    assert (watching.returncode, said(memory)) == (0, LINES)


def test_an_address_that_holds_a_recording_is_watched_as_a_file_and_only_once(memory, server, chat, tmp_path):
    whole = film(tmp_path / "whole.mkv", (scripted.NORA_HELLO, "red")).read_bytes()
    server.respond = lambda request: (200, whole)
    reports = [memory.watch(f"{server.url}/talk.mkv?token=abc", at="2026-03-02")[0] for _ in range(2)]
    assert [report.status for report in reports] == ["watched", "unchanged"]
    assert [(hit.text, hit.at.day) for hit in memory.timeline(sense="speech")] == [(LINES[0], 2)]


def test_an_address_that_gives_nothing_fails_without_showing_its_password(memory, server, chat):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nfile://{chat}\n#EXT-X-ENDLIST\n".encode()
    server.respond = lambda request: (200, playlist) if "m3u8" in request.path else (401, b"")
    guarded = server.url.replace("//", f"//owner:{PASSWORD}@")
    reports = memory.watch(f"{guarded}/live", f"{server.url}/local.m3u8", "ftp://owner:x@127.0.0.1/a.mp4")
    assert [report.status for report in reports] == ["failed"] * 3
    assert "401" in reports[1].error
    assert PASSWORD not in repr(reports)
    assert memory.timeline() == []


def test_a_camera_and_a_microphone_make_one_source(memory, monkeypatch):
    inlets = (
        feeds.Inlet("color=c=red:s=160x120:r=10,realtime", "lavfi"),
        feeds.Inlet("aevalsrc=0.4*sin(2*PI*400*t):s=44100:c=stereo,arealtime", "lavfi"),
    )
    camera = replace(streams.address("desk=camera:a+b"), inlets=inlets)
    monkeypatch.setattr(streams, "address", lambda source: camera)
    memory.follow("desk=camera:a+b")
    until(lambda: memory.live()[0].status == "live")
    time.sleep(1.5)
    memory.unfollow("desk")
    events = until(lambda: len(memory.timeline()) and memory.timeline())
    assert (events[0].source, events[0].text) == ("desk", LINES[0])
    assert abs(events[0].at.timestamp() - time.time()) < timedelta(minutes=1).total_seconds()
    assert memory.play(events[0].id).type == "video/mp4"


def test_a_stream_is_held_to_our_clock_whether_its_own_is_fast_or_has_lost_time(monkeypatch):
    clock, now = recorder._Clock(), [0.0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    for clip in range(2000):
        now[0] = clip * 8.0
        stamped = 5 + now[0] * 1.0005 - 60 * (clip >= 1000)
        clock.lateness(stamped - 2 * (clip % 3))  # Some clips come late.
        placed = stamped + clock.correction()
        assert abs(placed - now[0]) < 0.1 or 1000 <= clip < 1100
