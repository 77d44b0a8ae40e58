import pytest
from fastapi import HTTPException

from seenit.interfaces.http.allowed import Allowed


def allows(allowed, source):
    try:
        return bool(allowed.source(str(source)))
    except HTTPException as refusal:
        assert refusal.status_code == 403
        return False


@pytest.fixture
def shared(tmp_path):
    for name in ("shared/a.mp4", "shared/deep/b.mp4", "shared-not/secret.srt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "shared"


def test_by_default_a_client_can_name_nothing(served, server):
    for source in (served.folder / "chat.mp4", served.folder, "~", ".", server.url, f"door={server.url}"):
        for route in ("jobs", "live"):
            assert served.client.post(f"/api/{route}", json={"source": str(source)}).status_code == 403
    assert not server.requests


def test_a_folder_allows_what_is_in_it_and_nothing_beside_it(shared, monkeypatch):
    monkeypatch.chdir(shared)
    monkeypatch.setenv("HOME", str(shared))
    for allowed in (Allowed(["."], []), Allowed([], [str(shared), "rtsp://door.test/1"])):
        assert all(allows(allowed, shared / name) for name in ("", "a.mp4", "deep/b.mp4", "deep/../a.mp4"))
        beside = (f"{shared}-not", f"{shared}/../shared-not", f"file://{shared}", f"file:{shared}", f"x={shared}")
        for source in (*beside, "a.mp4", "~", "~/a.mp4", "camera:0", f"camera:{shared}", "rtsp://door.test/1"):
            assert not allows(allowed, source), source


def test_links_may_not_lead_out(shared, tmp_path):
    (tmp_path / "alias").symlink_to(shared)
    (shared / "same.mp4").symlink_to(shared / "a.mp4")
    allowed = Allowed([str(tmp_path / "alias")], [])
    assert allows(allowed, shared)
    assert allows(allowed, tmp_path / "alias/same.mp4")
    (shared / "door").symlink_to(tmp_path / "shared-not")
    (shared / "deep/b.en.srt").symlink_to(tmp_path / "shared-not/secret.srt")
    for name in ("", "door", "door/secret.srt", "deep", "deep/b.en.srt", "deep/b.mp4"):
        assert not allows(allowed, shared / name), name
    assert allowed.path(f"{shared}/door/../a.mp4") == shared / "a.mp4"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("http://cams.test/live", True),
        ("http://cams.test/live/1.m3u8?size=2", True),
        ("front door=http://cams.test/live/1", True),
        ("rtsp://door.test/s?channel=1", True),
        ("desk=camera:0", True),
        ("camera:1", False),
        ("camera:0+other", False),
        ("rtsp://door.test/s?channel=2", False),
        ("rtsp://door.test/s/2", False),
        ("https://cams.test/live", False),
        ("http://cams.test:81/live", False),
        ("http://cams.test.other.test/live", False),
        ("http://cams.test@other.test/live", False),
        ("http://me@cams.test/live", False),
        ("http://cams.test/live/@other.test", False),
        ("http://cams.test/lively", False),
        ("http://cams.test/live/../admin", False),
        ("http://cams.test/live/%2e%2e/admin", False),
        ("http://cams.test/live/%252e%252e/admin", False),
        ("http://cams.test/live/a\r\nHost: other.test", False),
        ("http://cams.test/live=http://other.test/", False),
        ("a=b=http://cams.test/live", False),
        ("http://[cams.test/live", False),
    ],
)
def test_an_address_must_be_one_that_was_allowed_or_below_it(source, expected):
    allowed = Allowed(["http://cams.test/live/", "rtsp://door.test/s?channel=1", "camera:0"], [])
    assert allows(allowed, source) is expected
