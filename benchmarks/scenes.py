"""Videos in which it is known who speaks, put together from one-sentence GRID clips."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np

from seenit.media.encode import write_video
from seenit.media.recording import Recording

RATE, FRAMES = 25, 75
# Every GRID clip ends in silence for at least this many frames.
SILENT_FRAMES = 6
SCENES_OF_A_KIND = 10
# What each face in a scene does. Their order is drawn by lot.
KINDS = {
    "alone": ("speaks",),
    "beside a silent face": ("speaks", "silent"),
    "beside a mouthing face": ("speaks", "mouths"),
    "among silent and mouthing faces": ("speaks", "silent", "mouths"),
    "among mouthing faces": ("speaks", "mouths", "mouths"),
    "over a silent face": ("silent",),
    "over a mouthing face": ("mouths",),
}


@dataclass(frozen=True)
class Scene:
    path: Path
    kind: str
    voice: str
    """The GRID file that the sound comes from."""
    faces: tuple[str, ...]
    """The GRID files that the faces come from, left to right. No two show one person."""
    speaking: int | None
    """Which of the faces speaks. None if the voice is off screen."""


def build(data: Path, folder: Path, seed: int = 0) -> list[Scene]:
    """`data` holds video/grid. Scenes that are already in `folder` are not filmed again."""
    grid, lot = data / "video/grid", random.Random(seed)
    clips: dict[str, list[str]] = {}
    for path in sorted(grid.glob("*.mpg")):
        clips.setdefault(speaker(path.name), []).append(path.name)
    folder.mkdir(parents=True, exist_ok=True)
    scenes = []
    for kind, manners in KINDS.items():
        for talker in (lot.sample(sorted(clips), len(clips)) * SCENES_OF_A_KIND)[:SCENES_OF_A_KIND]:
            voice = lot.choice(clips[talker])
            others = lot.sample(sorted(clips.keys() - {talker}), len(manners))
            order = lot.sample(manners, len(manners))
            faces = tuple(
                voice if manner == "speaks" else lot.choice(clips[other])
                for manner, other in zip(order, others, strict=True)
            )
            path = folder / f"scene-{seed}-{len(scenes):02}.mp4"
            if not path.exists():
                _film(path, grid / voice, [grid / face for face in faces], order)
            scenes.append(Scene(path, kind, voice, faces, order.index("speaks") if "speaks" in order else None))
    _pictures.cache_clear()
    return scenes


def speaker(name: str) -> str:
    """One name for all the GRID files of one person."""
    return "s1" if name.startswith("s1_") else {"pwij3p.mpg": "id2_vcd_swwp2s.mpg"}.get(name, name)


def _film(path, voice, faces, manners):
    there_and_back = [*range(-SILENT_FRAMES, -1), *range(-1, -SILENT_FRAMES, -1)]
    panels = [
        _pictures(face)[np.resize(there_and_back if manner == "silent" else range(len(_pictures(face))), FRAMES)]
        for face, manner in zip(faces, manners, strict=True)
    ]
    (clip,) = Recording(voice).clips(with_frames=False)
    unfinished = path.with_stem("unfinished")
    write_video(unfinished, np.concatenate(panels, axis=2), RATE, clip.sound)
    unfinished.replace(path)


@cache
def _pictures(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])
