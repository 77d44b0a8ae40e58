"""Downloads, second choices and conversion, against a hub on loopback."""

import hashlib
import subprocess
import sys

import pytest

from seenit import SetupError
from seenit.models import hub
from seenit.models.catalogue import CHOICES
from seenit.progress import Progress

SERVING = (
    "from seenit.config import Config; from seenit.models.roles import Models; from seenit.progress import Progress; "
)
SERVING += "models = Models(Config(), Progress()); models.{call}; print(models.serving('faces').name)"
SFACE, DINO = CHOICES["faces"]


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    """The repositories that the hub has, and a function that says which model then serves faces."""
    repositories = {DINO.model: ["config.json", "model.safetensors"]}

    def respond(request):
        for choice in (SFACE, DINO):
            if choice.model in request.path and (files := repositories.get(choice.model)):
                if "/tree/" in request.path:
                    return 200, [{"type": "file", "path": name, "size": 10**6, "oid": "0" * 40} for name in files]
                if request.path.startswith("/api/"):
                    return 200, {
                        "id": choice.model,
                        "sha": choice.revision,
                        "siblings": [{"rfilename": f} for f in files],
                    }
                etag = hashlib.sha1(request.path.encode()).hexdigest()
                return 200, bytes(10**6), {"X-Repo-Commit": choice.revision, "ETag": etag}
        return 403, {}

    def run(call="prepare(['faces'])"):
        return subprocess.run([sys.executable, "-c", SERVING.format(call=call)], capture_output=True, text=True)

    server.respond = respond
    for name, value in {
        "HF_ENDPOINT": server.url,
        "HF_HOME": tmp_path / "hub",
        "SEENIT_CACHE": tmp_path / "cache",
    }.items():
        monkeypatch.setenv(name, str(value))
    for name in ("HF_HUB_OFFLINE", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return repositories, run


def test_a_second_choice_says_so_works_offline_and_gives_way_on_upgrade(served, server):
    repositories, run = served
    first = run()
    assert first.stdout.strip() == DINO.model, first.stderr
    assert f"Downloading {DINO.model}: 2 MB" in first.stderr
    server.requests.clear()
    repositories[SFACE.model] = list(SFACE.files)
    cached = run()
    assert (cached.stdout.strip(), server.requests) == (DINO.model, [])
    assert "weak second choice" in cached.stderr and "seenit reindex" in cached.stderr
    assert run("upgrade('faces')").stdout.strip() == SFACE.model
    assert run().stderr == ""


def test_with_no_choice_to_be_had_the_error_names_the_default_and_the_fix(served):
    repositories, run = served
    repositories.clear()
    error = run().stderr.splitlines()[-1]
    assert f"cannot download {SFACE.model}" in error and "HF_ENDPOINT" in error


def test_a_failed_conversion_leaves_nothing_that_looks_ready(tmp_path, monkeypatch):
    monkeypatch.setenv("SEENIT_CACHE", str(tmp_path / "cache"))
    with pytest.raises(SetupError, match="cannot convert broken"):
        hub.convert(tmp_path, "broken", Progress())
    assert not [path for path in (tmp_path / "cache/models").iterdir() if path.is_dir()]
