"""The picture at the time of an event, for a vision model to look at."""

from typing import NamedTuple

from seenit.arrays import Picture
from seenit.media.encode import to_jpeg
from seenit.perceive.scenes import KEPT_FRAME_SIDE
from seenit.recall.playback import Moment
from seenit.recall.view import View

# Someone is about this many heights of their face wide.
BODY_WIDTH = 3.0


class Part(NamedTuple):
    """Its centre and size, as shares of the picture's."""

    x: float
    y: float
    width: float
    height: float

    def of(self, picture: Picture) -> Picture:
        rows, columns = (
            slice(max(0, round((centre - size / 2) * side)), round((centre + size / 2) * side) + 1)
            for centre, size, side in zip((self.y, self.x), (self.height, self.width), picture.shape, strict=False)
        )
        return picture[rows, columns]


def is_pictured(view: View, event: int) -> bool:
    return Moment(view.store, event).is_pictured


def frame_of(view: View, event: int, people: set[int] | None = None, part: Part | None = None) -> bytes | None:
    """With people, nothing unless one of them is in view, and among others only their part of it."""
    if not (frame := Moment(view.store, event).frame(KEPT_FRAME_SIDE)):
        return None
    (memory,), (time, picture) = view.store.memories.get([event]), frame
    if people is not None:
        time, theirs = memory.extra.get("frame_time", time), view.roster.entities_of(people)
        faces = [each for each in view.store.sightings.in_clip(memory.clip_id) if each.kind == "face"]
        poses = [(face.entity_id in theirs, pose) for face in faces if (pose := face.pose_at(time))]
        if not (own := next((pose for is_theirs, pose in poses if is_theirs), None)):
            return None
        if len(poses) > 1 and own.x is not None:
            part = Part(own.x, 0.5, BODY_WIDTH * own.size * picture.shape[0] / picture.shape[1], 1)
    return to_jpeg(part.of(picture) if part else picture)
