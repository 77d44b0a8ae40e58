"""A subject's frames as visual tokens. They cost far more than all else, so they are made once and kept on disk."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np

from seenit.arrays import Floats
from seenit.errors import InputError
from seenit.evaluate.benchmark import Part
from seenit.media.clips import Frame
from seenit.media.photo import Photo, open_photo
from seenit.media.recording import Recording
from seenit.models.protocols import VideoReader
from seenit.models.roles import Models
from seenit.sources.files import TRANSCRIPT_SUFFIXES

FRAME_SECONDS = 1
# Of 255, in every pixel of a thumbnail. A still slide measured 0, and one changed digit in its small print 7.
SAME_PICTURE = 4


class Frames:
    """All parts' frames in order of time. For each part, a file has the distinct grids and an index says whose."""

    def __init__(self, folder: Path, parts: Sequence[Part]) -> None:
        self._places: list[tuple[float, Path, int, tuple[int, ...]]] = []
        for number, part in enumerate(parts):
            grids, index = _files(folder, number)
            with np.load(index) as stored:
                shape, times = tuple(stored["shape"].tolist()), part.at.timestamp() + stored["offsets"]
                self._places += [(time, grids, row, shape) for time, row in zip(times, stored["rows"], strict=True)]
        self._places.sort(key=lambda place: place[0])

    def count(self, before: datetime | None) -> int:
        # Timestamps are compared at a datetime's precision, or rounding could let in the frame at the cutoff.
        cutoff = math.inf if before is None else before.timestamp() - 1e-6
        return sum(1 for time, *_ in self._places if time < cutoff)

    def __iter__(self) -> Iterator[Floats]:
        for _, grids, row, shape in self._places:
            size = math.prod(shape)
            grid = np.fromfile(grids, np.float16, size, offset=int(row) * size * np.float16().nbytes)
            yield grid.reshape(shape).astype(np.float32)


def has_pictures(part: Part) -> bool:
    with _opened(part) as media:
        return media is not None


def encode(folder: Path, parts: Sequence[Part], models: Models) -> None:
    """A part's index is written last, so an interrupted run goes on from the first part that has none."""
    for number, part in enumerate(parts):
        grids, index = _files(folder, number)
        if index.exists():
            continue
        draft = index.with_suffix(".tmp")
        for file in (grids, draft):
            file.touch(0o600)
        offsets, rows, shape = _write_grids(part, grids, models)
        with draft.open("wb") as output:
            np.savez(output, offsets=offsets, rows=rows, shape=shape)
        draft.replace(index)


def _write_grids(part: Part, grids: Path, models: Models) -> tuple[list[float], list[int], tuple[int, ...]]:
    reader: VideoReader = models["scenes"]
    offsets: list[float] = []
    rows: list[int] = []
    shape: tuple[int, ...] = ()
    encoded, row = None, -1
    with grids.open("wb") as output:
        for frame in _sampled(part, models):
            # Compared with the last frame encoded, not the last one seen, so that a slow change adds up.
            if encoded is None or cv2.absdiff(frame.thumbnail, encoded).max() > SAME_PICTURE:
                with models.running("scenes"):
                    (grid,) = reader.encode([frame.picture()])
                output.write(grid.astype(np.float16).tobytes())
                encoded, row, shape = frame.thumbnail, row + 1, grid.shape
            offsets.append(frame.time)
            rows.append(row)
    return offsets, rows, shape


def _sampled(part: Part, models: Models) -> Iterator[Frame]:
    with _opened(part) as media:
        if media is None:
            return
        with models.progress.task(f"Encoding {part.path.name}", media.seconds, "seconds") as advance:
            slot = -1
            for clip in media.clips(with_frames=True):
                for frame in clip.frames:
                    if (due := math.floor(frame.time / FRAME_SECONDS)) > slot:
                        slot = due
                        yield frame
                advance(clip.end - clip.start)


@contextmanager
def _opened(part: Part) -> Iterator[Photo | Recording | None]:
    """None for a part with no picture."""
    try:
        written = part.path.suffix.lower() in TRANSCRIPT_SUFFIXES
        media = None if written else open_photo(part.path) or Recording(part.path)
        yield media if media and media.has_picture else None
    except InputError as error:
        raise InputError(f"{part.path}: {error}") from error


def _files(folder: Path, number: int) -> tuple[Path, Path]:
    return folder / f"{number}.float16", folder / f"{number}.npz"
