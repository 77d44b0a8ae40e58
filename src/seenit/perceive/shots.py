"""Change between frames, measured on thumbnails."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from seenit.media.clips import Clip, Frame

# Levels out of 255. Noise and compression stay under this on a thumbnail.
VISIBLE_STEP = 24
CUT_SHARE = 0.45
# The middle of a frame is found in the one before with this correlation if the camera only moved. Pans and shakes
# measured over 0.83 but for the fastest, and cuts under 0.73.
SAME_VIEW = 0.8
_BLANK_DEVIATION = 2


@dataclass(frozen=True)
class View:
    frames: Sequence[Frame]
    end: float
    opens_shot: bool


def changed_share(one: Frame, other: Frame, step: int = VISIBLE_STEP) -> float:
    return _differing(one.thumbnail, other.thumbnail, step)


def is_still(one: Frame, other: Frame) -> bool:
    return changed_share(one, other, step=4) == 0


def is_blank(frame: Frame) -> bool:
    return float(frame.thumbnail.std(axis=(0, 1)).max()) < _BLANK_DEVIATION


def shots(frames: Sequence[Frame]) -> list[list[Frame]]:
    """Split at cuts: changes that are large, larger than the motion on either side, and not the camera's own."""
    changes = [0, *map(changed_share, frames, frames[1:]), 0]
    found: list[list[Frame]] = []
    for index, frame in enumerate(frames):
        sudden = found and changes[index] > max(CUT_SHARE, 1.25 * min(changes[index - 1], changes[index + 1]))
        if not found or (sudden and not _is_shifted(frames[index - 1].thumbnail, frame.thumbnail)):
            found.append([])
        found[-1].append(frame)
    return found


def with_ends(found: list[list[Frame]], end: float) -> Iterator[tuple[list[Frame], float]]:
    return zip(found, [*(shot[0].time for shot in found[1:]), end], strict=True)


def views(clip: Clip, shots: list[list[Frame]], seconds: float) -> Iterator[View]:
    """Shots, with the long ones in even pieces of about this length."""
    for shot, end in with_ends(shots, clip.end):
        pieces = max(1, round((end - shot[0].time) / seconds))
        size = math.ceil(len(shot) / pieces)
        for first in range(0, len(shot), size):
            piece_end = shot[first + size].time if first + size < len(shot) else end
            yield View(shot[first : first + size], piece_end, first == 0 and shot is not shots[0])


def _is_shifted(one: np.ndarray, other: np.ndarray) -> bool:
    top, left = len(other) // 5, other.shape[1] // 4
    middle = other[top:-top, left:-left]
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(one, middle, cv2.TM_CCOEFF_NORMED))
    if likeness < SAME_VIEW:
        return False
    rows, columns = (
        slice(max(0, by), size + min(0, by)) for by, size in zip((y - top, x - left), one.shape, strict=False)
    )
    return _differing(one[rows, columns], np.roll(other, (y - top, x - left), (0, 1))[rows, columns]) <= CUT_SHARE


def _differing(one: np.ndarray, other: np.ndarray, step: int = VISIBLE_STEP) -> float:
    return float((cv2.absdiff(one, other).max(axis=2) > step).mean())
