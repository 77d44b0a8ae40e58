from pathlib import Path

import pytest

from tests import scripted
from tests.filming import film, photo
from tests.interfaces.http.support import eventually, populate, posting, status_of
from tests.serving import serving

CUE = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"
FORM = "multipart/form-data; boundary=b"
BEGUN = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\n' + b"x" * 100_000


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writing")
    (folder / "shared").mkdir()
    (folder / "memory.db-uploads/.seenit-left").mkdir(parents=True)
    with serving(*populate(folder), "--allow", folder / "shared") as served:
        served.shared, served.uploads = folder / "shared", folder / "memory.db-uploads"
        yield served


def finished(client, response):
    assert response.status_code == 202, response.text
    url = f"/api/jobs/{response.json()['id']}"
    eventually(lambda: client.get(url).json()["status"] in ("done", "failed"))
    return client.get(url).json()


def texts(client, **filters):
    return [hit["text"] for hit in client.get("/api/timeline", params=filters).json()]


def test_an_upload_is_watched_kept_once_and_erased_with_its_source(served, client, tmp_path):
    assert finished(client, client.post("/api/uploads", files={"file": ("bad.mp4", b"x")}))["status"] == "failed"
    video = film(tmp_path / "a.mp4", (scripted.NARRATOR, None)).read_bytes()
    job = finished(client, client.post("/api/uploads?at=2026-05-01T09:00", files={"file": ("../vallée.mp4", video)}))
    kept = Path(job["source"])
    assert (job["status"], kept.name, kept.parent.parent) == ("done", "vallée.mp4", served.uploads)
    assert (kept.read_bytes(), kept.stat().st_mode & 0o777, kept.parent.stat().st_mode & 0o777) == (video, 0o600, 0o700)
    assert "The valley floods every spring." in texts(client, source="vallée.mp4", after="2026-05-01")

    again = finished(client, client.post("/api/uploads", files={"file": ("copy.mp4", video)}))
    assert again["reports"][0]["status"] == "unchanged"
    assert list(served.uploads.glob("*/*")) == [kept]

    assert not client.post("/api/forget", json={"source": kept.name}).json()["erased"]
    assert kept.exists()
    assert client.post("/api/forget", json={"source": kept.name, "preview": False}).json()["erased"]
    assert not kept.exists()
    assert "valley" not in client.get("/api/search?q=valley").text


def test_an_upload_with_no_date_of_its_own_is_dated_by_its_file_time(client):
    cues = b"1\n00:00:00,000 --> 00:00:02,000\nThe ferry is late.\n"
    job = finished(client, client.post("/api/uploads?modified=1750000000", files={"file": ("ferry.srt", cues)}))
    assert client.get("/api/timeline", params={"source": job["source"]}).json()[0]["at"].startswith("2025-06-1")


def test_an_upload_that_is_broken_off_or_refused_leaves_nothing(served, client):
    before = set(served.uploads.rglob("*"))
    assert not any(path.name.startswith(".") for path in before)
    with posting(served, "/api/uploads", BEGUN, kind=FORM, length=10**6):
        eventually(lambda: any(path.stat().st_size for path in served.uploads.glob(".*/file/a.mp4")))
    with posting(served, "/api/uploads", BEGUN, kind=FORM) as connection:
        assert status_of(connection) == 400
    assert client.post("/api/uploads?senses=smell", files={"file": ("a.mp4", b"x")}).status_code == 400
    eventually(lambda: set(served.uploads.rglob("*")) == before)


def test_an_allowed_file_becomes_a_job_and_an_allowed_folder_is_followed(served, client):
    (file := served.shared / "talk.srt").write_text(CUE.format("The ferry leaves at noon."))
    assert finished(client, client.post("/api/jobs", json={"source": str(file)}))["status"] == "done"
    assert texts(client, source="talk.srt") == ["The ferry leaves at noon."]
    assert client.post("/api/live", json={"source": str(served.shared / ("x" * 300))}).status_code == 422
    folder = {"source": str(served.shared)}
    assert folder["source"] in [each["source"] for each in client.post("/api/live", json=folder).json()]
    assert folder["source"] not in [each["source"] for each in client.delete("/api/live", params=folder).json()]


def test_clips_that_are_posted_make_a_stream_with_its_gaps(client, tmp_path):
    clip = {"file": film(tmp_path / "a.mp4", (scripted.BEN_MORNING, None)).read_bytes()}
    for at in ("2026-06-01T10:00", "2026-06-01T10:05"):
        added = client.post("/api/streams/robot/clips", params={"at": at, "place": "hall"}, files=clip)
        assert (added.status_code, added.json()) == (202, {"source": "robot", "seconds": pytest.approx(3, abs=0.2)})
    eventually(lambda: texts(client, source="robot", sense="speech") == ["Good morning to you."] * 2)
    assert len(client.get("/api/gaps?source=robot").json()) == 1


def test_corrections_show_at_once_in_every_other_call(client, tmp_path):
    def names():
        return {person["name"] for person in client.get("/api/people").json()}

    before = names()
    client.post("/api/people/Nora/name", json={"name": "Eleanor"}).raise_for_status()
    assert "Eleanor" in client.get("/api/search?q=bees").text
    client.post("/api/people/Tom/merge", json={"other": "Ida"}).raise_for_status()
    assert len({"Tom", "Ida"} & names()) == 1
    assert len(client.post("/api/people/Eleanor/split", json={"voice": True}).json()["people"]) == 2
    marked = client.post("/api/people/Ben/voice", json={"mark": "own"}).json()
    assert marked["people"][0]["voice"] == "own"
    face = {"file": ("zoe.jpg", photo(tmp_path / "a.jpg", "green").read_bytes())}
    assert client.post("/api/people", data={"name": "Zoë"}, files=face).json()["people"][0]["name"] == "Zoë"
    for _ in range(5):
        assert client.post("/api/undo").json()["action"] == "undo"
    assert names() - {None} == before - {None}


def test_remembered_text_is_found_and_reindexing_counts(client):
    [report] = client.post("/api/remember", json={"items": [{"text": "The tulips are out.", "source": "diary"}]}).json()
    assert report["source"] == "diary"
    assert client.get("/api/search?q=tulips&k=1").json()[0]["text"] == "The tulips are out."
    assert client.post("/api/reindex").json()["memories"] == 0
