import json
import signal
from contextlib import ExitStack
from select import select

import pytest

from seenit.interfaces.http.lanes import Lanes
from seenit.results import Usage
from tests.filming import photo
from tests.interfaces.http.support import NOTES, events, eventually, posting, status_of
from tests.serving import serving

ASKED = {"question": "Where is the key?"}


@pytest.fixture
def gated(tmp_path, configure, monkeypatch):
    """A server whose language model stands still until `gate` is unlinked."""
    monkeypatch.setenv("GATE", str(gate := tmp_path / "gate"))
    judge = 'model = "tests.interfaces.http.gated:Gated"'
    with (
        (tmp_path / "log").open("w") as log,
        serving(tmp_path / "memory.db", configure(answers=judge), stderr=log) as served,
    ):
        served.client.post("/api/remember", json={"items": NOTES}).raise_for_status()
        gate.touch()
        served.gate, served.is_waiting = gate, gate.with_suffix(".reached").exists
        yield served


def test_steps_stream_and_other_calls_go_on_while_a_question_waits(gated, tmp_path):
    client = gated.client
    with client.stream("POST", "/api/ask/stream", json=ASKED) as response:
        coming = events(response)
        assert next(coming)[0] == "step"
        eventually(gated.is_waiting)
        assert "drawer" in client.get("/api/search?q=key").json()[0]["text"]
        assert len(client.get("/api/people").json()) == 2
        assert client.post("/api/identify", files={"image": photo(tmp_path / "a.jpg", "red").read_bytes()}).is_success

        with ExitStack() as stack:
            queue = [stack.enter_context(posting(gated, "/api/ask", json.dumps(ASKED).encode())) for _ in range(17)]
            assert status_of(select(queue, [], [], 60)[0][0]) == 503
            for route in ("ask", "ask/stream"):
                refused = client.post(f"/api/{route}", json=ASKED)
                assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")

        def is_taken():
            with client.stream("POST", "/api/ask/stream", json=ASKED) as later:
                return later.is_success

        eventually(is_taken)  # The places of those who left are free, though nothing has been answered.
        gated.gate.unlink()
        name, answer = list(coming)[-1]
    assert name == "answer"
    assert "drawer" in answer["answer"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_in_the_middle_of_a_question_and_an_upload(gated, tmp_path, stop):
    form = "multipart/form-data; boundary=b"
    with (
        gated.client.stream("POST", "/api/ask/stream", json=ASKED) as response,
        posting(gated, "/api/uploads", b"--b\r\n", kind=form, length=1000),
    ):
        eventually(lambda: gated.is_waiting() and list(tmp_path.glob("*-uploads/.*")))
        gated.process.send_signal(stop)
        assert list(events(response))[-1] == ("error", {"detail": "the server is stopping"})
        assert gated.process.wait(30) == 0
    assert len((tmp_path / "log").read_text().splitlines()) == 1
    assert not list(tmp_path.glob("*-uploads/*"))


def test_usage_adds_up_over_the_lanes():
    class Used:
        def usage(self):
            return [Usage("host", "model", 1, 20, 3)]

        def close(self):
            pass

    lanes = Lanes(Used)
    for name in ("ask", "writing"):
        lanes[name].submit(lambda memory: None).result()
    assert lanes.usage() == [Usage("host", "model", 2, 40, 6)]
    lanes.close()
