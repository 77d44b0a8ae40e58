"""Live streams on loopback: a real RTSP and HLS server, and a recording played into it at its true rate."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import av

SERVER = shutil.which("mediamtx") or shutil.which("mediamtx", path=Path(sys.prefix, "mediamtx", "bin"))
PASSWORD = "open-sesame"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60):
    """What the condition gives once it holds."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return found


@contextmanager
def media_server(folder, *, hls=False):
    rtsp, web = free_port(), free_port()
    everything = [{"action": "publish"}, {"action": "read"}]
    settings = dict.fromkeys(("rtmp", "webrtc", "srt"), False) | {
        "logLevel": "error",
        "rtspAddress": f"127.0.0.1:{rtsp}",
        "rtspTransports": ["tcp"],
        "hls": hls,
        "hlsAddress": f"127.0.0.1:{web}",
        "hlsVariant": "mpegts",
        "authInternalUsers": [{"user": "owner", "pass": PASSWORD, "permissions": everything}],
        "paths": {"all_others": {}},
    }
    (file := folder / "mediamtx.yml").write_text(json.dumps(settings))
    with subprocess.Popen([SERVER, file], cwd=folder) as process:
        try:
            until(lambda: _listens(rtsp), 10)
            yield SimpleNamespace(
                rtsp=f"rtsp://owner:{PASSWORD}@127.0.0.1:{rtsp}/door",
                hls=f"http://owner:{PASSWORD}@127.0.0.1:{web}/door/index.m3u8",
            )
        finally:
            process.kill()


@contextmanager
def playing(file, url, start=0):
    """From `start` seconds in. Yields the time at which the file's second zero was, or would have been, sent."""
    stop = threading.Event()
    with av.open(str(file)) as source, av.open(url, "w", "rtsp", options={"rtsp_transport": "tcp"}) as sink:
        copies = {stream.index: sink.add_stream_from_template(stream, opaque=True) for stream in source.streams}
        source.seek(round(start * av.time_base))
        sink.start_encoding()
        packets = (packet for packet in source.demux() if packet.size)
        first = next(packets)
        zero = time.time() - float(first.dts * first.time_base)

        def play(packet):
            with suppress(av.FFmpegError):
                while packet and not stop.wait(max(0, zero + float(packet.dts * packet.time_base) - time.time())):
                    packet.stream = copies[packet.stream.index]
                    sink.mux(packet)
                    packet = next(packets, None)

        (player := threading.Thread(target=play, args=(first,))).start()
        try:
            yield zero
        finally:
            stop.set()
            player.join()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
