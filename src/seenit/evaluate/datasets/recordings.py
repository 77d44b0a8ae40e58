"""What a loader needs to know of the recordings themselves. Codecs load only if it does."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from seenit.errors import InputError
from seenit.evaluate.benchmark import Part
from seenit.sources.files import TRANSCRIPT_SUFFIXES, Refused, find
from seenit.times import local_time


def parts_of(sources: Iterable[Path], at: datetime | None) -> tuple[Part, ...]:
    """The files that `watch` would take, dated as it would date them."""
    parts = []
    for file in find(sources)[0]:
        if isinstance(file, Refused):
            raise InputError(f"{file.name} {file.reason}")
        parts.append(Part(file.path, at or local_time(_recorded_at(file.path) or file.path.stat().st_mtime)))
    return tuple(sorted(parts, key=lambda part: part.at))


def length_of(path: Path) -> float:
    from seenit.media.recording import Recording
    from seenit.sources.transcripts import read_transcript

    try:
        if path.suffix.lower() in TRANSCRIPT_SUFFIXES:
            return max(event.end for event in read_transcript(path))
        return Recording(path).seconds or 0.0
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _recorded_at(path: Path) -> float | None:
    if path.suffix.lower() not in TRANSCRIPT_SUFFIXES:
        from seenit.media.photo import open_photo
        from seenit.media.recording import Recording

        with suppress(InputError):  # A damaged file fails its own questions when it is watched, and no others.
            return (open_photo(path) or Recording(path)).recorded_at
    return None
