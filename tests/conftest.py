import json
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from seenit import Memory
from seenit.memorize.worth import Worth
from tests import scripted
from tests.filming import film

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# A shell's background job ignores Ctrl-C, and so would every process that a test starts and then interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("SEENIT_MEMORY", str(tmp_path / "memory.db"))
    monkeypatch.delenv("SEENIT_CONFIG", raising=False)
    monkeypatch.delenv("SEENIT_PRESET", raising=False)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (ROOT / "src", ROOT))))
    scripted.calls.clear()


@pytest.fixture(autouse=True)
def undecided_classifier(request, monkeypatch):
    """Scripted vectors mean nothing, so which sentences are worth keeping is left to the scripted judge."""
    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr(Worth, "_fitted", lambda self, texts: [1.0] * len(texts))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SEENIT_TEST_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"the public recordings are not in {folder}")
    return folder


@pytest.fixture
def configure(tmp_path):
    """Write the scripted configuration, with some roles' settings replaced."""

    def write(top="", **roles):
        text = scripted.CONFIG
        for role, setting in roles.items():
            start = text.index(f"[models.{role}]\n") + len(f"[models.{role}]\n")
            text = text[:start] + setting + text[text.index("\n", start) :]
        path = tmp_path / "seenit.toml"
        path.write_text(f"{top}\n{text}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def memory(configure):
    with Memory(config=configure()) as opened:
        yield opened


@pytest.fixture
def chat(tmp_path):
    """Nora introduces herself on camera, Ben speaks on camera, and Nora speaks again."""
    shots = (scripted.NORA_HELLO, "red"), (scripted.BEN_CLOCKS, "green captioned"), (scripted.NORA_BEES, "red")
    return film(tmp_path / "chat.mp4", *shots)


@pytest.fixture
def server():
    """A server on loopback. Set `respond` to a function of the request that gives (status, body[, headers])."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            served.requests.append(self)
            status, body, *headers = served.respond(self)
            payload = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            defaults = {"Content-Type": "application/json", "Content-Length": len(payload), "retry-after-ms": 1}
            for name, value in (defaults | dict(*headers)).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(payload)

        do_GET = do_HEAD = do_POST

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.url = [], f"http://127.0.0.1:{served.server_port}"
        served.setting = f'model = "tiny"\nurl = "{served.url}/v1"'
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()
