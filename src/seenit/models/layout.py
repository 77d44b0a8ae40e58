"""A clip as the pieces of a message, in the order in which every model gets them: on a server, here, or in training."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seenit.arrays import SAMPLE_RATE, Picture, Sound
from seenit.models.protocols import Footage
from seenit.models.providers import Provider

Frames = Sequence[tuple[float, Picture]]

LEAST_RATE = 2  # Frames a second, at which Qwen samples a video.
SHORTEST_SOUND = 0.1


@dataclass(frozen=True)
class Still:
    picture: Picture


@dataclass(frozen=True)
class Film:
    pictures: list[Picture]
    rate: int
    sound: Sound | None


@dataclass(frozen=True)
class Heard:
    sound: Sound


Piece = str | Still | Film | Heard


def laid_out(footage: Footage, provider: Provider) -> list[Piece]:
    frames, sound = footage.frames, footage.sound
    if not provider.audio or sound is None or len(sound) < SHORTEST_SOUND * SAMPLE_RATE:
        sound = None
    if provider.video and frames and sound is not None and provider.sound_in_video:
        return [_film(footage, sound, provider)]
    pieces: list[Piece] = []
    if provider.video and len(frames) > 1:
        pieces.append(_film(footage, None, provider))
    else:
        for offset, picture in frames:
            if footage.seconds or len(frames) > 1:
                pieces.append(f"Frame at {offset:.1f} s:")
            pieces.append(Still(picture))
    return pieces if sound is None else [*pieces, Heard(sound)]


def spread(frames: Frames, most: int) -> Frames:
    """The middle one of each equal stretch."""
    count = min(most, len(frames))
    return [frames[(2 * number + 1) * len(frames) // (2 * count)] for number in range(count)]


def _film(footage: Footage, sound: Sound | None, provider: Provider) -> Film:
    """Each frame is held until the next, so times in the video are times in the clip."""
    offsets = [offset for offset, _ in footage.frames]
    heard = 0 if sound is None else len(sound) / SAMPLE_RATE
    seconds = max(footage.seconds, heard, offsets[-1], 1 / LEAST_RATE)
    rate = max(LEAST_RATE, math.ceil(len(offsets) / seconds))
    count = math.ceil(max(seconds, provider.shortest_video) * rate)
    shown = [footage.frames[max(0, bisect_right(offsets, (tick + 0.5) / rate) - 1)][1] for tick in range(count)]
    if sound is not None:
        sound = np.pad(sound, (0, max(0, count * SAMPLE_RATE // rate - len(sound))))
    return Film(shown, rate, sound)
