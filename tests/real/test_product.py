"""What a newcomer runs: the demo, the README and an installed wheel, all with no configuration."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from seenit.demo import record
from seenit.progress import Progress

pytestmark = pytest.mark.models

ROOT = Path(__file__).parents[2]


def python(*arguments, **options):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_demo_knows_who_spoke(tmp_path):
    shown = json.loads(python("-m", "seenit", "demo", "--json", "--memory", tmp_path / "demo.db"))
    assert sorted((p["name"], p["faces"], len(p["heard_in"])) for p in shown["people"]) == [
        ("Helen", 1, 2),
        ("Nora", 1, 2),
        ("Tom", 0, 2),
    ]
    *answers, unknown = (answer["answer"] for answer in shown["answers"].values())
    for answer, expected in zip(answers, ["^Nora", "^No", "blue box", "Friday", "never drink coffee"], strict=True):
        assert re.search(expected, answer)
    assert unknown is None


def test_the_readme_example_runs_offline_from_a_built_wheel(tmp_path, monkeypatch):
    python("-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    python("-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    (tmp_path / "kitchen.mp4").write_bytes(record(Progress())[1][0].read_bytes())
    python("-m", "seenit", "doctor", "--download")
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    lines = python("-c", f"import seenit; print(seenit.__file__)\n{example}", cwd=tmp_path).splitlines()
    assert Path(lines[0]).is_relative_to(tmp_path / "site")
    assert lines[1].startswith("No. Nora")
    assert "kitchen.mp4" in lines[2]
