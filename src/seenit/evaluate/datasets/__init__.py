"""Reading the files that benchmarks are published in."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from seenit.errors import InputError, UsageError
from seenit.evaluate.benchmark import Benchmark, Missing, Subject
from seenit.evaluate.datasets import m3bench
from seenit.evaluate.datasets.finding import Finder
from seenit.paths import StrPath, absolute, read_text

MAX_BYTES = 64 << 20


def load(path: StrPath, *, videos: StrPath | None = None, graphs: bool = False) -> Benchmark:
    """The layout is told from the suffix and the shape. With `graphs`, a memory graph is preferred to its video."""
    file, folder = absolute(path), None if videos is None else absolute(videos)
    if folder and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder of videos")
    try:
        if not file.is_file():
            raise InputError("is not a file" if file.exists() else "no such file")
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"over the limit of {MAX_BYTES >> 20} MiB for a file of questions")
        name, entries = _read(file, Finder(file.parent, folder), graphs)
        found = [entry for entry in entries if entry.questions]
    except (InputError, OSError) as error:
        raise InputError(f"{file}: {error}") from error
    if not found:
        raise InputError(f"{file}: holds no questions")
    subjects = tuple(entry for entry in found if isinstance(entry, Subject))
    return Benchmark(name, subjects, tuple(entry for entry in found if isinstance(entry, Missing)))


def _read(file: Path, finder: Finder, graphs: bool) -> tuple[str, Iterable[Subject | Missing]]:
    return file.stem, m3bench.read(_json(file), finder, graphs)


def _json(file: Path) -> Any:
    try:
        return json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not JSON: {error}") from error
