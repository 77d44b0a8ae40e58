"""A real llama.cpp server on loopback."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.serving.process import free_port, installed, running
from benchmarks.serving.weights import convert

TEXT = "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"
VISION = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct", "9cda5c165b28c68a52e9bb542d2b89f0f6963709"


@contextmanager
def serving(model, revision, *options):
    """Yields the server's /v1 url. The model's files last as long as the server does."""
    if not (program := installed("llama-server", "llama")):
        pytest.skip("llama-server is not installed; `make test` installs it where micromamba is")
    with TemporaryDirectory() as folder:
        text, *projector = convert(model, revision, Path(folder))
        files = ["--model", text, *(["--mmproj", *projector] if projector else [])]
        port = free_port()
        fixed = ["--host", "127.0.0.1", "--port", str(port), "--temp", "0", "--ctx-size", "4096"]
        # conda-forge's build has only SSE3 kernels of its own. On two cores, BLAS takes a picture from 16 s to 3.5 s.
        environment = {"MTMD_BACKEND_DEVICE": "BLAS"}
        with running([program, *files, *fixed, *options], environment, f"http://127.0.0.1:{port}/health"):
            yield f"http://127.0.0.1:{port}/v1"
