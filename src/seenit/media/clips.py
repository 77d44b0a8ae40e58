"""The clip: the stretch of a source that is perceived and stored in one go."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from seenit.arrays import Picture, Sound

FRAMES_PER_SECOND = 5
FRAME_SECONDS = 1 / FRAMES_PER_SECOND
LONGEST_SIDE = 1280
THUMBNAIL_SIZE = (64, 36)
MAX_PIXELS = 178_956_970
"""Where Pillow refuses a picture; video is held to the same."""


@dataclass(frozen=True, eq=False)
class Frame:
    time: float
    render: Callable[[int], Picture]
    """Draws the frame, at most this many pixels on its longest side. Most frames are never needed at full size."""

    @cached_property
    def thumbnail(self) -> np.ndarray:
        return cv2.resize(self.render(160), THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)

    def picture(self) -> Picture:
        return self.render(LONGEST_SIDE)


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A small, grey, upright copy of a frame. Lips move too fast for the few frames that are kept whole."""

    time: float
    grey: NDArray[np.uint8]


@dataclass(frozen=True)
class Clip:
    number: int | None
    """Its place in the source. None puts it after the last clip stored."""
    start: float
    end: float
    sound: Sound | None = None
    frames: list[Frame] = field(default_factory=list)
    last: bool = True
    glimpses: list[Glimpse] = field(default_factory=list)


def fitted(width: float, height: float, longest: int) -> tuple[int, int]:
    scale = min(1, longest / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def shrink(picture: Picture, longest: int) -> Picture:
    size = fitted(picture.shape[1], picture.shape[0], longest)
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
