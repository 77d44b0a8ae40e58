"""Small real models on loopback, standing in for the providers behind the `gemini` and `openai` presets.

    with serving() as served:
        os.environ.update(served.environment)
        config.write_text(served.tables)

The server answers only to the names of the models that it has, so the name in a configuration is the model that ran.
"""

import json
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from benchmarks.serving import reading, seeing

FOLDER = Path(".cache/serving")
ANSWERS = {"gemini-agent": ("gemini", reading.FLAN), "gemini-gpt4o-hybrid": ("openai", reading.SMOL)}
CAVEAT = (
    f"Clips are memorized from {seeing.FRAMES} frames and the transcript, without sound, in at most "
    f"{seeing.MOST_ENTRIES} entries a list. The answering models are too small to follow the text protocol, so their "
    "server searches once, for the question, and has the model answer from what was found."
)


@dataclass(frozen=True)
class Served:
    url: str

    @property
    def environment(self):
        """The keys are replaced too, so that no real one is sent."""
        keys = dict.fromkeys(("GEMINI_API_KEY", "OPENAI_API_KEY"), "local")
        return {"GOOGLE_GEMINI_BASE_URL": self.url, "OPENAI_BASE_URL": f"{self.url}/v1", **keys}

    def models(self, system):
        """The `[models]` of a configuration, by role. `facts` is left to the built-in judge."""
        provider, model = ANSWERS[system]
        shown = {"frames": seeing.FRAMES, "audio": False, "concurrency": 1}
        patient = {"timeout": 600, "retries": 1}
        return {
            "clips": {"provider": "gemini", "model": seeing.MODEL, **shown, **patient},
            "answers": {"provider": provider, "model": model, **patient},
        }

    @property
    def tables(self):
        """Those of both systems, as TOML."""
        return "\n".join(
            f"[systems.{system}.{role}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
            for system in ANSWERS
            for role, table in self.models(system).items()
        )


@contextmanager
def serving(folder=FOLDER):
    """Each model is converted into the folder once, and loaded when it is first called."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        starters = {
            seeing.MODEL: cache(lambda: stack.enter_context(seeing.started(folder))),
            reading.FLAN: cache(reading.flan),
            reading.SMOL: cache(lambda: reading.smol(folder)),
        }
        server = stack.enter_context(HTTPServer(("127.0.0.1", 0), _Handler))
        server.starters = starters
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Served(f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"object": "list", "data": [{"id": name} for name in self.server.starters]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if (start := self.server.starters.get(model := request["model"])) is None:
            self._send(404, {"error": f"{model} is not served here, only {', '.join(self.server.starters)}"})
            return
        try:
            self._send(200, start()(request) | {"model": model})
        except (OSError, RuntimeError) as error:
            self._send(500, {"error": repr(error)})

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
