"""Films a script: synthetic voices, and portraits whose mouths open with the sound."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE, Picture, Sound
from seenit.demo.script import CAST, Portrait
from seenit.media.encode import to_picture, write_video
from seenit.models.piper import Piper
from seenit.progress import Progress

RATE = 25
WIDTH, HEIGHT = 640, 512
PAUSE_SECONDS = 0.4
_SAMPLES_A_FRAME = SAMPLE_RATE // RATE


class Studio:
    def __init__(self, progress: Progress) -> None:
        self._voice = cache(lambda name: Piper(name, progress))

    def film(self, lines: Sequence[tuple[str, str]], path: Path) -> None:
        takes = [(CAST[name].portrait, self._take(CAST[name].voice, text)) for name, text in lines]
        pictures = (picture for portrait, sound in takes for picture in _shot(portrait, sound))
        write_video(path, pictures, RATE, np.concatenate([sound for _, sound in takes]))

    def _take(self, voice: str, text: str) -> Sound:
        sound = np.pad(self._voice(voice).say(text), round(PAUSE_SECONDS * SAMPLE_RATE))
        return np.pad(sound, (0, -len(sound) % _SAMPLES_A_FRAME))


def _shot(portrait: Portrait | None, sound: Sound) -> Iterator[Picture]:
    loudness = np.sqrt(np.square(sound).reshape(-1, _SAMPLES_A_FRAME).mean(axis=1))
    for level in loudness / loudness.max():
        frame = np.full((HEIGHT, WIDTH, 3), 24, np.uint8)
        if portrait:
            face = _speaking(portrait, level)[:HEIGHT]
            left = (WIDTH - face.shape[1]) // 2
            frame[:, left : left + face.shape[1]] = face
        else:
            cv2.putText(frame, "Phone call", (190, 270), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (235, 235, 235), 3, cv2.LINE_AA)
        yield frame


def _speaking(portrait: Portrait, level: float) -> Picture:
    """The jaw drops with the loudness."""
    photo = _photo(portrait)
    (x, y), lips = portrait.mouth, portrait.lips
    grid = np.indices(photo.shape[:2], np.float32)
    rows, columns = grid[0], grid[1]
    jaw = np.exp(-np.square((columns - x) / (1.6 * lips)) - np.square((rows - y) / (3 * lips))) * (rows > y)
    drop = 0.55 * lips * level
    picture = cv2.remap(photo, columns, (rows - drop * jaw).astype(np.float32), cv2.INTER_LINEAR)
    if drop >= 1:
        cv2.ellipse(
            picture, (x, round(y + drop / 2)), (round(0.8 * lips), round(drop / 2)), 0, 0, 360, (60, 20, 25), -1
        )
    return np.asarray(picture)


@cache
def _photo(portrait: Portrait) -> Picture:
    package = find_spec(portrait.package)
    assert package and package.origin
    return to_picture((Path(package.origin).parent / portrait.file).read_bytes())
