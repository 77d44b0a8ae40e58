"""A run's report: JSON for programs, and a page for people."""

import json
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from seenit.evaluate.outcomes import Evaluation
from seenit.evaluate.report.page import html
from seenit.evaluate.scores import Scores


def write(evaluation: Evaluation, scores: Scores, folder: Path) -> list[Path]:
    outcomes = {trial.system: trial.outcomes for trial in evaluation.trials}
    encoder = json.JSONEncoder(default=lambda value: value.isoformat() if isinstance(value, datetime) else vars(value))
    return [
        _replace(folder / "report.json", [encoder.encode({**vars(scores), "outcomes": outcomes}), "\n"]),
        _replace(folder / "report.html", html(evaluation, scores)),
    ]


def _replace(file: Path, pieces: Iterable[str]) -> Path:
    """The file is whole or as it was, and its owner's alone."""
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        (draft := Path(scratch, file.name)).touch(mode=0o600)
        with draft.open("w", encoding="utf-8", errors="replace") as stream:
            stream.writelines(pieces)
        return draft.replace(file)
