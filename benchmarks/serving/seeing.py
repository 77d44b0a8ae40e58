"""The model for `clips`, under Ollama: conda-forge's Ollama has AVX kernels, and its llama.cpp has none."""

import json
import subprocess
import urllib.request
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving.process import DIRECT, free_port, installed, running

MODEL, REVISION = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "4cde9d208e19519c36917aa170fffc7e381aa0ad"
FRAMES, MOST_ENTRIES, MOST_CHARACTERS, LATEST_SECOND = 2, 3, 160, 30
# One thread: Ollama's threads spin while they wait for each other, and the next clip is being perceived meanwhile.
_MODELFILE = '''FROM ./model.gguf
FROM ./mmproj.gguf
PARAMETER num_thread 1
TEMPLATE """<|im_start|>{{ range .Messages }}{{ if eq .Role "system" }}System{{ else }}User{{ end }}: \
{{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""
'''


@contextmanager
def started(folder):
    """Yields a function from a chat request to its completion."""
    if not (program := installed("ollama", "ollama")):
        raise RuntimeError('ollama is missing: micromamba create -p .venv/ollama -c conda-forge "ollama=*=cpu*"')
    url = f"http://127.0.0.1:{free_port()}"
    environment = {
        "HOME": str(folder),
        "OLLAMA_MODELS": str(folder / "ollama"),
        "OLLAMA_HOST": url,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": "8192",
    }
    ollama = partial(subprocess.run, env=environment, capture_output=True)
    with running([program, "serve"], environment, url):
        if ollama([program, "show", MODEL]).returncode:
            from benchmarks.serving.weights import convert

            with TemporaryDirectory(dir=folder) as scratch:
                convert(MODEL, REVISION, Path(scratch), "Q8_0")
                Path(scratch, "Modelfile").write_text(_MODELFILE)
                ollama([program, "create", MODEL], cwd=scratch, check=True)
        yield partial(_complete, url)


def _complete(url, request):
    request = request | {"temperature": 0, "max_tokens": 2000}
    if form := request.get("response_format", {}).get("json_schema"):
        form["schema"] = _bounded(form["schema"])
    body, headers = json.dumps(request).encode(), {"Content-Type": "application/json"}
    with DIRECT.open(urllib.request.Request(f"{url}/v1/chat/completions", body, headers)) as reply:
        return json.load(reply)


def _bounded(schema, name=""):
    """The schema becomes a grammar. With every part of it bounded, a model that loops still closes its JSON."""
    match schema["type"]:
        case "object":
            properties = {key: _bounded(each, key) for key, each in schema["properties"].items()}
            return schema | {"properties": properties, "additionalProperties": False}
        case "array":
            least = int(name in ("events", "evidence"))
            return schema | {"items": _bounded(schema["items"]), "minItems": least, "maxItems": MOST_ENTRIES}
        case "number":
            return {"type": "integer", "minimum": 0, "maximum": LATEST_SECOND}
        case "string" if "enum" not in schema:
            return schema | {"maxLength": MOST_CHARACTERS}
    return schema
