"""Films a story, one video a day.

A story has `voices`, `props` (see `props`) and `days`. A day has its time, the LFW photo that each person is played by,
and numbered lines. A line has `who` and `says`, unless it is silent, and a `shot`: the people and props in view, from
left to right. Without one, the speaker is shown alone.
"""

import hashlib
import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from benchmarks.lives.props import drawn
from seenit.arrays import SAMPLE_RATE
from seenit.config import load_config
from seenit.demo.studio import RATE, Studio, levels, speaking
from seenit.media.encode import write_video
from seenit.models.roles import Models
from seenit.progress import Progress

WIDTH, HEIGHT = 768, 480
SILENT_SECONDS = 3
MOUTH_SHAPES = 16


class Line(NamedTuple):
    video: int
    start: float
    end: float
    earlier: float
    """The seconds that the videos before this one last."""


def filmed(story, data, folder):
    """Each day's video and time, and where each line is. A story is filmed only once."""
    films = folder / hashlib.sha256(json.dumps(story).encode()).hexdigest()[:12]
    if not films.exists():
        with TemporaryDirectory(dir=folder) as draft:
            _film(story, data, Path(draft, "films")).rename(films)
    videos = [{"path": films / f"day-{n}.mp4", "at": day["at"]} for n, day in enumerate(story["days"], 1)]
    return videos, {number: Line(*line) for number, line in json.loads((films / "lines.json").read_bytes()).items()}


def _film(story, data, films):
    films.mkdir()
    studio, lines, earlier = Studio(Progress()), {}, 0
    silence = np.zeros(SILENT_SECONDS * SAMPLE_RATE, np.float32)
    for video, day in enumerate(story["days"]):
        takes, end = [], 0
        for number, line in day["lines"].items():
            sound = studio.take(story["voices"][line["who"]], line["says"]) if "says" in line else silence
            takes.append((line, sound))
            start, end = end, round(end + len(sound) / SAMPLE_RATE, 2)
            lines[number] = Line(video, start, end, earlier)
        photos = {name: data / "faces/lfw" / file for name, file in day["photos"].items()}
        pictures = (picture for line, sound in takes for picture in _shot(line, sound, photos, story["props"]))
        write_video(films / f"day-{video + 1}.mp4", pictures, RATE, np.concatenate([sound for _, sound in takes]))
        earlier += end
    (films / "lines.json").write_text(json.dumps(lines))
    return films


def _shot(line, sound, photos, props):
    shown = line.get("shot") or [line["who"]]
    size = (WIDTH // len(shown), HEIGHT)

    @cache
    def panel(name, level):
        if name in props:
            return np.asarray(drawn(props[name], size))
        face = Image.fromarray(speaking(*_portrait(photos[name]), level))
        return np.asarray(ImageOps.pad(face, size) if size[0] > HEIGHT else ImageOps.fit(face, size))

    for level in levels(sound):
        shape = round(level * MOUTH_SHAPES) / MOUTH_SHAPES
        yield np.hstack([panel(name, shape if name == line.get("who") else 0) for name in shown])


@cache
def _portrait(path):
    """The photo, the middle of its mouth, and half the mouth's width."""
    photo = np.asarray(Image.open(path).convert("RGB").resize((HEIGHT, HEIGHT), Image.Resampling.LANCZOS))
    # LFW centres each photo on the person it is of.
    face = min(_face_finder().find(photo), key=lambda face: np.linalg.norm(face.landmarks[2] - HEIGHT / 2))
    left, right = face.landmarks[3:]
    return photo, tuple(round(float(x)) for x in (left + right) / 2), round(float(right[0] - left[0]) / 2)


@cache
def _face_finder():
    return Models(load_config(), Progress())["face_finder"]
