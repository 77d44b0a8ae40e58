"""Reading the files that benchmarks are published in."""

from collections.abc import Iterable
from pathlib import Path

from seenit.errors import InputError, UsageError
from seenit.evaluate.benchmark import Benchmark, Missing, Subject
from seenit.evaluate.datasets import formats, locomo, m3bench, own, videomme
from seenit.evaluate.datasets.finding import Finder
from seenit.paths import StrPath, absolute


def load(path: StrPath, *, videos: StrPath | None = None, graphs: bool = False) -> Benchmark:
    """The layout is told from the suffix and the shape. With `graphs`, a memory graph is preferred to its video."""
    file, folder = absolute(path), None if videos is None else absolute(videos)
    if folder and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder of videos")
    try:
        name, entries = _read(file, Finder(file.parent, folder), graphs)
        found = [entry for entry in entries if entry.questions]
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename or file}: {error.strerror}") from error
    if not found:
        raise InputError(f"{file}: holds no questions")
    subjects = tuple(entry for entry in found if isinstance(entry, Subject))
    return Benchmark(name, subjects, tuple(entry for entry in found if isinstance(entry, Missing)))


def _read(file: Path, finder: Finder, graphs: bool) -> tuple[str, Iterable[Subject | Missing]]:
    records = formats.records(file)
    fields = {field for record in records.values() for field in record}
    if "qa_list" in fields:
        return file.stem, m3bench.read(records, finder, graphs)
    if {"conversation", "qa"} <= fields:
        return file.stem, locomo.read(records)
    if "video_id" in fields and fields & {"task_type", "questions"}:
        return "VideoMME-Long", videomme.read(records, finder)
    return file.stem, own.read(records, finder)
