"""Which frames are worth reading: those where new letter-like strokes have come to rest."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from seenit.media.clips import Frame
from seenit.perceive.shots import VISIBLE_STEP, is_blank

SIDE = 480
# The step in brightness, out of 255, across the stroke of a legible letter.
STROKE_CONTRAST = 70
# New resting strokes, as a share of the frame, that call for a reading: about one short word of a caption.
NEW_STROKES = 0.0006
# Under this share of changed pixels a frame is still, and this many strongly changed ones are a character.
STILL_SHARE, FIGURE_PIXELS = 0.01, 6
# The wait after each reading grows while text keeps changing, as a ticker or a clock does.
GAPS_SECONDS = (1.0, 1.0, 2.0, 4.0, 8.0)
# Text that never rests, such as signs before a moving camera, is read this often.
MOVING_GAP_SECONDS = 4.0


class Change(NamedTuple):
    frame: Frame
    restless: bool
    """It had changed again as soon as we could look."""
    alone: bool
    """Nothing else has moved since the last reading, as on a slide."""


class Strokes:
    def __init__(self) -> None:
        self._read: np.ndarray | None = None
        self._read_at = 0.0

    def changes(self, shot: list[Frame]) -> Iterator[Change]:
        before: np.ndarray | None = None
        gaps, gap = iter(GAPS_SECONDS), 0.0
        for frame in shot:
            if is_blank(frame):
                continue
            grey = cv2.cvtColor(frame.render(SIDE), cv2.COLOR_RGB2GRAY)
            waited = frame.time - self._read_at
            changed = _differs(grey, self._read)
            alone = bool(changed.mean() < STILL_SHARE)
            new = changed & ~_differs(grey, before) if waited < MOVING_GAP_SECONDS else changed
            if self._read is None or (waited >= gap and self._is_text(grey, new, alone)):
                restless = gap > 0 and waited <= gap + GAPS_SECONDS[0]
                gaps = gaps if restless else iter(GAPS_SECONDS)
                self._read, self._read_at, gap = grey, frame.time, next(gaps, GAPS_SECONDS[-1])
                yield Change(frame, restless, alone)
            before = grey

    def _is_text(self, grey: np.ndarray, new: np.ndarray, alone: bool) -> bool:
        if alone:
            return bool(np.count_nonzero(new & _differs(grey, self._read, STROKE_CONTRAST)) >= FIGURE_PIXELS)
        return bool((new & _strokes(grey)).mean() >= NEW_STROKES)


def _differs(grey: np.ndarray, other: np.ndarray | None, step: int = VISIBLE_STEP) -> np.ndarray:
    if other is None or other.shape != grey.shape:
        return np.ones(grey.shape, bool)
    return cv2.absdiff(grey, other) > step


def _strokes(grey: np.ndarray) -> np.ndarray:
    """Thin marks, lighter or darker than their surroundings, that stand close together as letters do."""
    across = np.ones((1, 7), np.uint8)
    thin = cv2.max(cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, across), cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, across))
    marks = (thin > STROKE_CONTRAST).astype(np.float32)
    return (marks > 0) & (cv2.blur(marks, (21, 3)) > 0.3)
