import sys

import pytest

from seenit import UsageError
from seenit.sources.streams import address, is_live


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("rtsp://admin:p@ss:w%23rd@10.0.0.2:554/main", "rtsp://10.0.0.2:554/main"),
        ("http://admin:x@cam:81/video.cgi?user=admin&pwd=abc@hunter2", "http://cam:81/video.cgi"),
        ("https://cdn:443/live@12/index.m3u8?hunter2", "https://cdn:443/live@12/index.m3u8"),
        ("RTSP://cam/live?channel=2&subtype=0&token=abc123", "rtsp://cam/live?channel=2&subtype=0"),
        ("rtsp://cam/user=admin&password=hunter2&channel=1", "rtsp://cam/user=admin&password=…&channel=1"),
        ("https://cam/index.m3u8?sig=abc#x", "https://cam/index.m3u8"),
        ("front door=rtsp://admin:secret@cam/main?a=b", "front door"),
        ("desk=camera:Logi", "desk"),
    ],
)
def test_a_stream_is_named_without_its_secrets(source, name):
    assert address(source).name == name
    assert name in repr(address(source))
    assert not any(secret in repr(address(source)) for secret in ("admin:", "hunter2", "abc"))


@pytest.mark.parametrize("password", ["hunter/2", "p@hunter?2", "hunter#2"])
def test_a_password_that_would_be_read_as_a_host_is_refused_unshown(password):
    with pytest.raises(UsageError, match=r"^rtsp://cam/main: in a password"):
        address(f"rtsp://admin:{password}@cam/main")


def test_only_an_address_is_live(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not any(map(is_live, ["camera", "C://videos/a.mp4", "talk.mp4", tmp_path]))
    assert is_live("camera:0")
    (tmp_path / "camera:0").mkdir()
    assert not is_live("camera:0")
    with pytest.raises(UsageError, match="file is not a kind of stream"):
        address("file:///talk.mp4")


@pytest.mark.parametrize(
    ("platform", "source", "inlets"),
    [
        ("linux", "camera:1", [("/dev/video1", "v4l2"), ("default", "alsa")]),
        ("linux", "camera:0+", [("/dev/video0", "v4l2")]),
        ("linux", "microphone:hw:1", [("hw:1", "alsa")]),
        ("darwin", "camera:default+2", [("0:none", "avfoundation"), ("none:2", "avfoundation")]),
        ("win32", "camera:Webcam+Mic", [("video=Webcam:audio=Mic", "dshow")]),
    ],
)
def test_devices_are_opened_as_each_platform_names_them(monkeypatch, platform, source, inlets):
    monkeypatch.setattr(sys, "platform", platform)
    assert list(address(source).inlets) == inlets
