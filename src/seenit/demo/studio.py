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
        takes = [(CAST[name].portrait, self.take(CAST[name].voice, text)) for name, text in lines]
        pictures = (picture for portrait, sound in takes for picture in _shot(portrait, sound))
        write_video(path, pictures, RATE, np.concatenate([sound for _, sound in takes]))

    def take(self, voice: str, text: str) -> Sound:
        """A line with a pause on each side, as long as a whole number of frames."""
        sound = np.pad(self._voice(voice).say(text), round(PAUSE_SECONDS * SAMPLE_RATE))
        return np.pad(sound, (0, -len(sound) % _SAMPLES_A_FRAME))


def levels(take: Sound) -> list[float]:
    """The loudness at each frame, from 0 to 1."""
    loudness = np.sqrt(np.square(take).reshape(-1, _SAMPLES_A_FRAME).mean(axis=1))
    return [float(level) for level in loudness / (loudness.max() or 1)]


def _shot(portrait: Portrait | None, sound: Sound) -> Iterator[Picture]:
    for level in levels(sound):
        frame = np.full((HEIGHT, WIDTH, 3), 24, np.uint8)
        if portrait:
            face = speaking(sample_photo(portrait.package, portrait.file), portrait.mouth, portrait.lips, level)[
                :HEIGHT
            ]
            left = (WIDTH - face.shape[1]) // 2
            frame[:, left : left + face.shape[1]] = face
        else:
            cv2.putText(frame, "Phone call", (190, 270), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (235, 235, 235), 3, cv2.LINE_AA)
        yield frame


def speaking(photo: Picture, mouth: tuple[int, int], lips: int, level: float) -> Picture:
    """The jaw drops with the loudness."""
    x, y = mouth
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
def sample_photo(package: str, file: str) -> Picture:
    spec = find_spec(package)
    assert spec and spec.origin
    return to_picture((Path(spec.origin).parent / file).read_bytes())
