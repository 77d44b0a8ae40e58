"""Pictures and sounds that another program has put inside a file of its own, and that may be anything."""

import io

import av
import numpy as np

from seenit.arrays import Picture, Sound
from seenit.errors import InputError
from seenit.media.encode import to_sound
from seenit.media.photo import open_photo

MOST_BYTES, LONGEST_SIDE = 4 << 20, 320
LOWEST_RATE = 4000


def picture_in(data: bytes) -> Picture | None:
    try:
        photo = open_photo(io.BytesIO(data), LONGEST_SIDE)
    except InputError:
        return None
    return photo.picture if photo else None


def sound_in(wav: bytes) -> Sound | None:
    """Only WAV is tried, since some other formats lead on to further files."""
    try:
        with av.open(io.BytesIO(wav), "r", format="wav") as container:
            if container.streams.audio[0].rate < LOWEST_RATE:
                return None
        return np.nan_to_num(to_sound(wav[:MOST_BYTES])).clip(-1, 1)
    except (av.FFmpegError, ValueError, IndexError):
        return None
