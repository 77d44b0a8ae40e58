"""Measuring seenit, and the systems that the paper compares, on a benchmark's questions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from seenit.errors import SetupError
from seenit.paths import StrPath, absolute, evaluations_folder, private_folder
from seenit.progress import Progress

if TYPE_CHECKING:
    from pathlib import Path

    from seenit.evaluate.outcomes import Trial
    from seenit.evaluate.scores import Scores
    from seenit.evaluate.selection import Names


@dataclass(frozen=True)
class Results:
    scores: Scores
    trials: list[Trial]
    """Empty if every video is missing."""
    reports: list[Path]


def evaluate(
    file: StrPath,
    systems: Names = "seenit",
    *,
    videos: StrPath | None = None,
    graphs: bool = False,
    out: StrPath | None = None,
    types: Names = (),
    only: Names = (),
    limit: int | None = None,
    memory: StrPath | None = None,
    config: StrPath | None = None,
    preset: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Put a file's questions to systems, judge their answers, and write the reports. The same `out` resumes."""
    from seenit.evaluate import datasets, report
    from seenit.evaluate.outcomes import Evaluation
    from seenit.evaluate.scores import score
    from seenit.evaluate.selection import narrowed, systems_named

    names = systems_named(systems)
    benchmark = narrowed(datasets.load(file, videos=videos, graphs=graphs), types, only, limit)
    folder = evaluations_folder() / benchmark.name if out is None else absolute(out)
    with _writing_in(folder):
        private_folder(folder)
    if benchmark.subjects:
        from seenit.evaluate.runner import run  # Only now is it worth loading the models' code.

        evaluation = run(
            benchmark, names, folder, config=config, preset=preset, memory=memory, progress=progress or Progress()
        )
    else:
        evaluation = Evaluation(benchmark.name, "", [], list(benchmark.missing))
    scores = score(evaluation)
    with _writing_in(folder):
        return Results(scores, evaluation.trials, report.write(evaluation, scores, folder))


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot keep the run in {folder}: {error.strerror}") from error
