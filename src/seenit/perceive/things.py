"""The objects in a picture that someone might look for, and where each is."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from seenit.arrays import Floats, Picture
from seenit.models.protocols import Thing

# Of COCO's classes: what things lie on, what they stand by, and what nobody mislays. All others are kept.
SURFACES = {"dining table": "table", "desk": "desk", "bed": "bed", "couch": "couch", "chair": "chair", "bench": "bench"}
LANDMARKS = {"sink", "oven", "microwave", "refrigerator", "toilet", "tv", "potted plant", "door", "window"}
UNREMARKABLE = {"person", "tie", "traffic light", "street sign", "stop sign", "fire hydrant", "parking meter"}
MOST_THINGS = 6
MAIN_COLOUR_SHARE = 0.4
# As a share of the picture's longer side. Anything smaller has too few pixels to be known again.
SMALLEST_THING = 0.04

# Where each colour's hues end, in degrees.
_HUES = {"red": 16, "orange": 42, "yellow": 70, "green": 170, "blue": 260, "purple": 295, "pink": 340}
_COLOURS = [*_HUES, "brown", "black", "grey", "white"]


@dataclass(frozen=True)
class Placed:
    name: str
    """Such as "red cup"."""
    where: str
    """Such as "on the table", or nothing."""
    crop: Picture

    @property
    def sentence(self) -> str:
        return f"{'An' if self.name[0] in 'aeiou' else 'A'} {self.name} is {self.where or 'in view'}."


def placed(picture: Picture, things: Sequence[Thing]) -> list[Placed]:
    """One of each name: a shelf of books is one book."""
    found: dict[str, Placed] = {}
    for index, thing in enumerate(things):
        left, top, width, height = thing.box.clip(0).round().astype(int)
        crop = picture[top : top + height, left : left + width]
        fixed = thing.label in {*SURFACES, *LANDMARKS, *UNREMARKABLE}
        middle = thing.box[:2] + thing.box[2:] / 2
        found_twice = any(other.label == thing.label and not _gap(middle, other.box) for other in things[:index])
        if not (fixed or found_twice) and crop.size and max(width, height) >= SMALLEST_THING * max(picture.shape):
            shares = colour_shares(crop)
            colour = _COLOURS[shares.argmax()] if shares.max() > MAIN_COLOUR_SHARE else None
            name = thing.label if colour in (None, thing.label) else f"{colour} {thing.label}"
            found.setdefault(name, Placed(name, _where(thing, things), crop))
    return list(found.values())[:MOST_THINGS]


def colour_shares(crop: Picture) -> np.ndarray:
    """How much there is of each colour. Shine and shadow look white and black, so a hue counts for more."""
    hue, saturation, value = cv2.split(
        cv2.cvtColor(cv2.resize(crop, (32, 32)).astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    )
    names = np.searchsorted(list(_HUES.values()), hue) % len(_HUES)
    names[(names == _COLOURS.index("orange")) & (value < 0.65)] = _COLOURS.index("brown")
    pale = saturation < 0.3
    names[pale] = np.where(value[pale] > 0.7, _COLOURS.index("white"), _COLOURS.index("grey"))
    names[value < 0.2] = _COLOURS.index("black")
    middle = np.outer(np.hanning(32), np.hanning(32)) ** 0.5  # The corners of a box are background.
    shares = np.bincount(names.ravel(), (middle * np.where(names < len(_HUES), 1.5, 1)).ravel(), len(_COLOURS))
    return shares / shares.sum()


def _where(thing: Thing, things: Sequence[Thing]) -> str:
    foot = thing.box[:2] + thing.box[2:] * (0.5, 1)
    under = [other for other in things if other.label in SURFACES and not _gap(foot, other.box)]
    if under:
        return f"on the {SURFACES[min(under, key=lambda other: other.box[2:].prod()).label]}"
    reach = thing.box[2:].max()
    near = [other for other in things if other.label in {*LANDMARKS, *SURFACES} and _gap(foot, other.box) < reach]
    nearest = min(near, key=lambda other: _gap(foot, other.box), default=None)
    return f"by the {SURFACES.get(nearest.label, nearest.label)}" if nearest else ""


def _gap(point: np.ndarray, box: Floats) -> float:
    return float(np.linalg.norm(point - point.clip(box[:2], box[:2] + box[2:])))
