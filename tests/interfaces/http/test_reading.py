import json

import pytest
from typer.testing import CliRunner

from seenit.interfaces.cli import app
from tests import scripted
from tests.filming import photo, recording
from tests.interfaces.http.support import events

QUESTION = "Where is the key?"


def printed(served, *command):
    options = ["--json", "--memory", served.memory, "--config", str(served.config)]
    return json.loads(CliRunner().invoke(app, [*command, *options], catch_exceptions=False).stdout)


@pytest.mark.parametrize(
    ("url", "command"),
    [
        ("search?q=bees", "search bees"),
        ("search?q=coffee&k=2&deep=true&person=Ida", "search coffee -k 2 --deep --person Ida"),
        ("search?q=clocks&clips=true&source=chat.mp4", "search clocks --clips --source chat.mp4"),
        ("timeline", "timeline"),
        ("timeline?after=2026-03-02&before=2026-03-03", "timeline --after 2026-03-02 --before 2026-03-03"),
        ("people", "people"),
        ("people/Nora", "people show Nora"),
        ("sources", "sources"),
        ("summary", "summary"),
        ("graph?person=Nora&embeddings=true", "graph --person Nora"),
    ],
)
def test_a_route_gives_the_json_of_its_command(served, url, command):
    given = served.client.get(f"/api/{url}").raise_for_status().json()
    assert given
    assert given == printed(served, *command.split())


def test_an_answer_is_the_same_at_once_in_steps_and_by_the_command(served):
    answer = served.client.post("/api/ask", json={"question": QUESTION}).json()
    with served.client.stream("POST", "/api/ask/stream", json={"question": QUESTION}) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        assert list(events(response)) == [*(("step", step) for step in answer["steps"]), ("answer", answer)]
    assert "drawer" in answer["evidence"][0]["text"]
    assert answer == printed(served, "ask", QUESTION)


def test_a_streamed_question_that_fails_ends_with_an_error(client):
    with client.stream("POST", "/api/ask/stream", json={"question": QUESTION, "person": "Zed"}) as response:
        [(name, problem)] = events(response)
    assert name == "error"
    assert "Zed" in problem["detail"]


@pytest.mark.parametrize(
    "url", ["timeline?", "timeline?newest_first=true&sense=speech&", "people?before=2026-04-01&", "sources?"]
)
@pytest.mark.parametrize("limit", [1, 2])
def test_following_the_links_gives_everything_once(client, url, limit):
    whole = client.get(f"/api/{url}")
    pages = [client.get(f"/api/{url}limit={limit}")]
    while link := pages[-1].links.get("next"):
        pages.append(client.get(link["url"]))
    assert [each for page in pages for each in page.json()] == whole.json()
    assert all(0 < len(page.json()) <= limit for page in pages)
    assert "link" not in whole.headers
    assert "timeline" in url or pages[0].headers["x-total-count"] == str(len(whole.json()))


def test_the_graph_leaves_embeddings_out_and_compresses_them_when_asked(client):
    assert {node["embedding"] for node in client.get("/api/graph").json()["nodes"]} == {None}
    found = client.get("/api/nodes?q=bees&k=1").json()
    assert found[0]["embedding"]
    assert "content-encoding" not in client.get("/api/people").headers
    assert client.get("/api/graph?embeddings=true").headers["content-encoding"] == "gzip"


def test_a_photo_or_a_sound_finds_its_person(client, tmp_path):
    image = {"image": photo(tmp_path / "who.jpg", "red").read_bytes()}
    audio = {"audio": ("blob", recording(tmp_path / "who.wav", scripted.BEN_MORNING).read_bytes())}
    [nora] = client.post("/api/identify", files=image).json()
    assert nora["name"] == "Nora"
    assert [each["name"] for each in client.post("/api/identify", files=audio).json()] == ["Ben Okri"]
    [hit] = client.post("/api/search?q=bees&k=1", files=image).json()
    assert nora["id"] in hit["people"]
    assert "face" in {node["type"] for node in client.post("/api/nodes", files=image).json()}


def test_a_sample_that_cannot_be_read_is_named_as_it_was_sent(client):
    refused = client.post("/api/identify", files={"image": ("who.jpg", b"no picture")})
    assert refused.status_code == 422
    assert refused.json()["detail"].startswith("who.jpg: ")


def test_evidence_comes_as_pictures_and_recordings(client):
    hit = client.get("/api/timeline?source=chat.mp4&sense=speech").json()[-1]
    played = client.get(f"/api/hits/{hit['id']}/media")
    assert played.headers["content-type"] == "video/mp4"
    assert 0 < float(played.headers["x-media-start"]) < hit["start"]
    sample = client.get("/api/people/Nora/samples").json()[0]
    for url in (f"hits/{hit['id']}/thumbnail", "people/Nora/portrait", f"samples/{sample['id']}"):
        assert client.get(f"/api/{url}").headers["content-type"].startswith(("image/", "audio/"))


def test_nothing_to_show_differs_from_no_such_thing(client):
    note = client.get("/api/timeline?source=notes").json()[0]
    for url in (f"hits/{note['id']}/media", f"hits/{note['id']}/thumbnail", "people/Ida/portrait"):
        assert client.get(f"/api/{url}").status_code == 204
    for url in ("hits/9999/media", "people/Zed", "facts/9999", "jobs/9999", "samples/9999", "nothing"):
        missing = client.get(f"/api/{url}")
        assert (missing.status_code, list(missing.json())) == (404, ["detail"])


def test_a_fact_comes_with_its_evidence(client):
    fact = next(hit for hit in client.get("/api/search?q=bees").json() if hit["kind"] == "semantic")
    assert "bees" in client.get(f"/api/facts/{fact['id']}").json()["evidence"][0]["text"]
