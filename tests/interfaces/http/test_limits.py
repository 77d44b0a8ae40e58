import pytest

from seenit.interfaces.http.bodies import MAX_BODY
from seenit.interfaces.http.forms import MAX_SAMPLE, MAX_UPLOAD, safe_name
from tests.interfaces.http.support import posting, status_of

JSON = {"Content-Type": "application/json"}
FORM = "multipart/form-data; boundary=b"


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("NaN", "finite"),
        ("1e999", "finite"),
        (str(2**64), "64 bits"),
        ("9" * 5000, "digits"),
        (r'"\ud800"', "surrogate"),
        (r'{"\u0000": 1}', "NUL"),
        ("[" * 40 + "]" * 40, "nested"),
        ("[" * 100_000, "nested"),
        ("'", "Expecting value"),
    ],
    ids=range(9),
)
def test_json_past_a_limit_is_refused_with_its_cause(client, ref, cause):
    refused = client.post("/api/remember", content=f'{{"items": [{{"text": "x", "ref": {ref}}}]}}', headers=JSON)
    assert refused.status_code == 400
    assert cause in refused.json()["detail"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("search", "give a query"),
        ("search?q=a&k=0", "k: "),
        ("search?q=a&persn=Nora", "persn: "),
        ("search?q=a%00", "q: "),
        ("search?q=a&after=whenever", "not a time"),
        ("search?q=a&source=~nobody-at-all", "source: "),
        (f"timeline?past={2**64}", "past: "),
        (f"hits/{2**64}/media", "id: "),
    ],
)
def test_a_wrong_query_is_refused_with_its_cause(client, url, cause):
    refused = client.get(f"/api/{url}")
    assert refused.status_code in (400, 422)
    assert cause in refused.json()["detail"]


@pytest.mark.parametrize("body", [{"id": True}, {"person": True}, {"id": 1, "preview": 0}, {"id": 1, "sorce": "a"}])
def test_forgetting_guesses_at_nothing(client, body):
    assert client.post("/api/forget", json=body).status_code == 422


def test_a_body_of_the_wrong_kind_is_told_which_to_send(client):
    assert "application/json" in client.post("/api/ask", data={"question": "Who?"}).json()["detail"]
    assert "multipart" in client.post("/api/uploads", json={}).json()["detail"]


@pytest.mark.parametrize(
    ("path", "kind", "limit"),
    [("remember", "application/json", MAX_BODY), ("identify", FORM, MAX_SAMPLE), ("uploads", FORM, MAX_UPLOAD)],
)
def test_a_body_that_is_announced_as_too_long_is_not_waited_for(served, path, kind, limit):
    with posting(served, f"/api/{path}", b"", kind=kind, length=limit + 1) as connection:
        assert status_of(connection) == 413


def test_a_body_of_unannounced_length_is_cut_off(client):
    chunks = (b" " * 2**20 for _ in range(MAX_BODY // 2**20 + 1))
    assert client.post("/api/remember", content=chunks, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([("file", b"x")], "lacks name"),
        ([("name", b"Ida"), ("file", b"")], "file is empty"),
        ([("file", b"x"), ("file", b"x")], "once"),
        ([("../other", b"x")], "only file and name"),
        ([("name", b"x" * 5000)], "at most"),
    ],
)
def test_a_form_takes_just_its_parts(client, parts, cause):
    assert cause in client.post("/api/people", files=parts).json()["detail"]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("我的 vidéo (1).MP4", "我的 vidéo (1).MP4"),
        ("../../a.mp4", "a.mp4"),
        ("C:\\films\\a.mp4", "a.mp4"),
        (".hidden.srt", "hidden.srt"),
        ("..", "upload"),
        ("-rf.mp4", "_-rf.mp4"),
        ("NUL.mp4", "_NUL.mp4"),
        ("a\0\n\u202e<b>.mp4", "a____b_.mp4"),
        ("é" * 300 + ".mp4", "é" * 90 + ".mp4"),
    ],
    ids=range(9),
)
def test_a_file_keeps_a_safe_form_of_its_name(sent, kept):
    assert safe_name(sent) == kept


def test_a_wrong_method_is_told_the_right_ones(client):
    assert client.put("/api/live").headers["allow"] == "GET, POST, DELETE"
