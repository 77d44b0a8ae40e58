"""Faces followed from frame to frame within a shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from seenit.arrays import Floats, Picture
from seenit.media.clips import Frame, shrink
from seenit.models.protocols import Face, FaceFinder
from seenit.perceive.shots import is_blank, is_still

# A thorough look costs six times a quick one, which misses small faces. Sides are in pixels.
THOROUGH_SIDE, QUICK_SIDE = 640, 320
THOROUGH_EVERY_SECONDS = 1.0
LOST_AFTER_SECONDS = 1.3
SAME_FACE_OVERLAP = 0.2
_PATCH = 48


@dataclass(frozen=True)
class Look:
    """A face in one frame, in units of the frame's height."""

    frame: Frame
    face: Face
    mouth_motion: float | None
    """Since the frame before, as a share of the face's height."""

    @property
    def size(self) -> float:
        return float(self.face.box[3])


def follow(finder: FaceFinder, shot: Sequence[Frame]) -> list[list[Look]]:
    tracks: list[list[Look]] = []
    faces: list[Face] = []
    thorough_at = -np.inf
    examined: Frame | None = None
    picture: Picture | None = None
    for frame in shot:
        # A still frame has the same faces, but a mouth is too small to show on a thumbnail.
        still = examined is not None and is_still(examined, frame)
        if still and not faces:
            continue
        before, picture = picture, frame.render(THOROUGH_SIDE)
        if not still:
            thorough = frame.time - thorough_at >= THOROUGH_EVERY_SECONDS - 0.01
            examined, thorough_at = frame, frame.time if thorough else thorough_at
            faces = [] if is_blank(frame) else _find(finder, picture if thorough else shrink(picture, QUICK_SIDE))
        live = [track for track in tracks if frame.time - track[-1].frame.time <= LOST_AFTER_SECONDS]
        for face in faces:
            track = max(live, key=lambda track: _overlap(track[-1].face.box, face.box), default=None)
            if track and _overlap(track[-1].face.box, face.box) >= SAME_FACE_OVERLAP:
                live = [other for other in live if other is not track]
                track.append(Look(frame, face, _mouth_motion(before, picture, face)))
            else:
                tracks.append([Look(frame, face, None)])
    return tracks


def _find(finder: FaceFinder, picture: Picture) -> list[Face]:
    height = np.float32(len(picture))
    return [Face(face.box / height, face.landmarks / height, face.score) for face in finder.find(picture)]


def _overlap(one: Floats, other: Floats) -> float:
    sides = np.minimum(one[:2] + one[2:], other[:2] + other[2:]) - np.maximum(one[:2], other[:2])
    shared = sides.clip(0).prod()
    return float(shared / (one[2:].prod() + other[2:].prod() - shared + 1e-9))


def _mouth_motion(before: Picture | None, now: Picture, face: Face) -> float:
    """How far the mouth and chin moved up or down, less the movement of the whole head."""
    if before is None or before.shape != now.shape:
        return 0
    left, top, width, height = face.box * len(now)
    side, centre = max(2, round(height * 1.2)), (float(left + width / 2), float(top + height / 2))
    patches = [
        cv2.resize(cv2.cvtColor(cv2.getRectSubPix(picture, (side, side), centre), cv2.COLOR_RGB2GRAY), (_PATCH, _PATCH))
        for picture in (now, before)
    ]
    flow = cv2.calcOpticalFlowFarneback(*patches, None, 0.5, 2, 7, 3, 5, 1.1, 0)[..., 1]  # type: ignore[call-overload]
    points = (face.landmarks * len(now) - centre) * _PATCH / side + _PATCH / 2
    (eyes_x, eyes_y), (mouth_x, mouth_y) = (
        points[pair].mean(axis=0).clip(8, _PATCH - 9).astype(int) for pair in ([0, 1], [3, 4])
    )
    head = np.median(flow[eyes_y - 2 : eyes_y + 7, eyes_x - 7 : eyes_x + 8])
    mouth = flow[mouth_y - 1 : mouth_y + 8, mouth_x - 4 : mouth_x + 5]
    return float(np.abs(mouth - head).mean() * 1.2 / _PATCH)
