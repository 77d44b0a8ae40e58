"""Choosing what a model is shown of a clip, and drawing each face's id on it."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from seenit.arrays import Picture
from seenit.media.clips import Clip, Frame
from seenit.media.encode import to_jpeg, to_opus, to_picture, to_sound
from seenit.models.protocols import Footage
from seenit.observations import Pose, Reel, Sighting
from seenit.perceive.perceiver import Perceived
from seenit.perceive.shots import changed_share, is_blank
from seenit.store.sightings import StoredSighting
from seenit.store.sources import StoredClip

SIDE = 768
SECONDS_APART = 0.5
# With nobody in it, a frame that differs from the last one shown in less than this share has nothing new.
LEAST_CHANGE = 0.01
_GREEN, _BLACK = (0, 255, 0), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Cutter:
    """Follows one source, so that an empty room is shown once and costs no call after that."""

    def __init__(self, most_frames: int, *, with_sound: bool) -> None:
        self._most, self._with_sound = most_frames, with_sound
        self._last: Frame | None = None

    def cut(self, clip: Clip, found: Perceived) -> list[Reel]:
        return self.choose(clip, found.sightings, spoken=any(event.sense == "speech" for event in found.events))

    def choose(self, clip: Clip, sightings: Sequence[Sighting | StoredSighting], *, spoken: bool) -> list[Reel]:
        faces = [(face.start, face.end) for face in sightings if face.kind == "face"]
        candidates, frames = self._spread(clip, faces), []
        for frame in candidates:
            peopled = any(start <= frame.time <= end for start, end in faces)
            if peopled or self._last is None or changed_share(frame, self._last) >= LEAST_CHANGE:
                frames.append(frame)
                self._last = frame
        if not (frames or spoken):
            return []
        reels = [Reel(frame.time, to_jpeg(frame.render(SIDE))) for frame in frames or candidates[:1]]
        if self._with_sound and clip.sound is not None and clip.sound.any():
            reels.append(Reel(None, to_opus(clip.sound)))
        return reels

    def _spread(self, clip: Clip, faces: Sequence[tuple[float, float]]) -> list[Frame]:
        """One from each even stretch: the middle one, unless another has more faces that are not shown yet."""
        frames = [frame for frame in clip.frames if not is_blank(frame)]
        count = min(self._most, len(frames), max(1, round((clip.end - clip.start) / SECONDS_APART)))
        unshown, chosen = set(faces), []
        for stretch in np.array_split(np.arange(len(frames)), count) if count else ():
            inside = {n: {face for face in unshown if face[0] <= round(frames[n].time, 2) < face[1]} for n in stretch}
            best = max(sorted(stretch, key=lambda n: abs(n - np.mean(list(inside)))), key=lambda n: len(inside[n]))
            unshown -= inside[best]
            chosen.append(frames[best])
        return chosen


def with_ids(clip: StoredClip, reels: Sequence[Reel], faces: Mapping[str, Sequence[StoredSighting]]) -> Footage:
    frames, sound = [], None
    for offset, data in reels:
        if offset is None:
            sound = to_sound(data)
            continue
        picture = to_picture(data).copy()
        for label, tracks in faces.items():
            for pose in filter(None, (track.pose_at(offset) for track in tracks)):
                _mark(picture, pose, label)
        frames.append((max(0, offset - clip.start), picture))
    return Footage(clip.end - clip.start, frames, sound)


def _mark(picture: Picture, pose: Pose, label: str) -> None:
    """A box around the face, and the label over it or else under it: never on it, nor out of the frame."""
    if pose.x is None or pose.y is None:
        return
    height, width = picture.shape[:2]
    half = 0.6 * pose.size * height
    left, right = (round(pose.x * width + side * 0.85 * half) for side in (-1, 1))
    top, bottom = (round(pose.y * height + side * half) for side in (-1, 1))
    cv2.rectangle(picture, (left, top), (right, bottom), _GREEN, 2)
    scale = min(0.8, max(0.5, (right - left) / 150))
    (long, tall), under = cv2.getTextSize(label, _FONT, scale, 2)
    tall += under + 4
    x, y = max(0, min(left, width - long)), top - tall if top >= tall else min(bottom, height - tall)
    cv2.rectangle(picture, (x, y), (x + long, y + tall), _GREEN, cv2.FILLED)
    cv2.putText(picture, label, (x, y + tall - under - 1), _FONT, scale, _BLACK, 1 + (scale > 0.6), cv2.LINE_AA)
