"""A model server's process, which lasts as long as a `with` block."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def installed(program, prefix):
    """The one on PATH, or else the one that micromamba put in `.venv/PREFIX`."""
    return shutil.which(program) or shutil.which(program, path=Path(__file__).parents[2] / ".venv" / prefix / "bin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running(command, environment, ready_url):
    with TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        try:
            deadline = time.monotonic() + 60
            while not _answers(ready_url):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} did not start: {log.read().decode(errors='replace')}")
                time.sleep(0.1)
            yield
        finally:
            # Killed at once, Ollama would leave its runner behind.
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()


def _answers(url):
    with suppress(OSError), DIRECT.open(url, timeout=5):
        return True
    return False
