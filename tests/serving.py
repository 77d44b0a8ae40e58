"""The real `seenit serve`, on a free port of loopback."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2

ROOT = Path(__file__).parent.parent


@contextmanager
def serving(memory_path, config, *options, stderr=None):
    """Yields `url`, `token`, `link`, `process`, and a `client` that has the token."""
    command = [sys.executable, "-m", "seenit", "serve", "--json", "--port", "0", "--memory", memory_path]
    command += [*(["--config", config] if config else []), *options]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT / "src", ROOT)))}
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=stderr, text=True, env=environment
    ) as process:
        try:
            line = process.stdout.readline()
            assert line, f"seenit serve ended with status {process.wait()}"
            served = SimpleNamespace(**json.loads(line), process=process)
            headers = {"Authorization": f"Bearer {served.token}"}
            with httpx2.Client(base_url=served.url, headers=headers, timeout=120, trust_env=False) as served.client:
                yield served
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()
