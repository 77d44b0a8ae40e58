"""Faces followed from frame to frame within a shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seenit.arrays import Floats, Picture
from seenit.media.clips import Frame
from seenit.models.protocols import Face, FaceFinder
from seenit.perceive.shots import is_blank, is_still

# A thorough look costs six times a quick one, which misses small faces. Sides are in pixels.
THOROUGH_SIDE, QUICK_SIDE = 640, 320
THOROUGH_EVERY_SECONDS = 1.0
LOST_AFTER_SECONDS = 1.3
SAME_FACE_OVERLAP = 0.2


@dataclass(frozen=True)
class Look:
    """A face in one frame, in units of the frame's height."""

    frame: Frame
    face: Face

    @property
    def size(self) -> float:
        return float(self.face.box[3])


def follow(finder: FaceFinder, shot: Sequence[Frame]) -> list[list[Look]]:
    tracks: list[list[Look]] = []
    faces: list[Face] = []
    thorough_at = -np.inf
    examined: Frame | None = None
    for frame in shot:
        if examined is None or not is_still(examined, frame):  # A still frame has the same faces.
            thorough = frame.time - thorough_at >= THOROUGH_EVERY_SECONDS - 0.01
            examined, thorough_at = frame, frame.time if thorough else thorough_at
            faces = [] if is_blank(frame) else _find(finder, frame.render(THOROUGH_SIDE if thorough else QUICK_SIDE))
        live = [track for track in tracks if frame.time - track[-1].frame.time <= LOST_AFTER_SECONDS]
        for face in faces:
            track = max(live, key=lambda track: _overlap(track[-1].face.box, face.box), default=None)
            if track and _overlap(track[-1].face.box, face.box) >= SAME_FACE_OVERLAP:
                live = [other for other in live if other is not track]
                track.append(Look(frame, face))
            else:
                tracks.append([Look(frame, face)])
    return tracks


def _find(finder: FaceFinder, picture: Picture) -> list[Face]:
    height = np.float32(len(picture))
    return [Face(face.box / height, face.landmarks / height, face.score) for face in finder.find(picture)]


def _overlap(one: Floats, other: Floats) -> float:
    sides = np.minimum(one[:2] + one[2:], other[:2] + other[2:]) - np.maximum(one[:2], other[:2])
    shared = sides.clip(0).prod()
    return float(shared / (one[2:].prod() + other[2:].prod() - shared + 1e-9))
