import os
import subprocess
import sys
from pathlib import Path

from benchmarks import lives
from benchmarks.common import CONFIG
from benchmarks.serving import CAVEAT, serving


def run(bench):
    """all eight systems on Lives, through `seenit eval`; LIVES_OUT names a folder that keeps the run"""
    questions = lives.build(bench.data, os.environ.get("LIVES_SPLIT", "test"))
    out, config = Path(os.environ.get("LIVES_OUT", bench.scratch / "lives")), bench.scratch / "systems.toml"
    with serving() as served:
        config.write_text(f"{CONFIG.read_text()}\n{served.tables}")
        options = ["--system", os.environ.get("LIVES_SYSTEMS", "all"), "--out", out, "--config", config]
        command = [sys.executable, "-m", "seenit", "eval", questions, *options]
        subprocess.run(command, env=os.environ | served.environment, check=True)
    print(CAVEAT)
