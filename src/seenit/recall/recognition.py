"""Who is in a picture or a sound, or failing that, which place or object a picture shows."""

import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seenit.arrays import SAMPLE_RATE, Picture, unit
from seenit.config import Role
from seenit.errors import InputError
from seenit.media.clips import Frame
from seenit.models.roles import Models
from seenit.observations import Sighting
from seenit.paths import StrPath, absolute
from seenit.people.matching import Matcher
from seenit.perceive import probe, surroundings, things
from seenit.progress import Progress
from seenit.store import Store

Shown = StrPath | ArrayLike | None
"""A file, or an array as `media.raw` takes it."""


@dataclass(frozen=True)
class Recognition:
    entities: list[int]
    """Those that matched, the most prominent first."""
    cosines: dict[int, float]
    """How near every entity that could be compared came, whether or not it matched."""


class _Stranger(NamedTuple):
    kind: str
    role: Role
    sightings: list[Sighting]


class _Met(NamedTuple):
    strangers: list[_Stranger]
    faceless: Frame | None
    """The picture, if it has no clear face."""


class Recognizer:
    """Keeps whom it met in the last files, since `identify` and `search` are often called in turn on one."""

    def __init__(self, store: Store, models: Models, progress: Progress) -> None:
        self._store, self._models, self._progress = store, models, progress
        self._last: tuple[object, _Met] | None = None

    def identify(self, image: Shown, audio: Shown, rate: int) -> list[int]:
        """The faces and voices that match. No time goes on places or objects, nor on what does not match."""
        return self._matched(self._met(image, audio, rate).strangers)

    def recognize(self, image: Shown, audio: Shown) -> Recognition:
        strangers, faceless = self._met(image, audio, SAMPLE_RATE)
        if faceless and self._store.entities.models("place"):
            strangers = [*self._surroundings(faceless.picture()), *strangers]
        cosines: dict[int, float] = {}
        for kind, role, own in strangers:
            ids, means = self._store.entities.means(kind, self._models.serving(role).identity)
            sample = unit(np.mean([sighting.vector for sighting in own], axis=0))
            for entity, mean in zip(ids, unit(means), strict=True):
                cosines[entity] = max(cosines.get(entity, -1), float(mean @ sample))
        return Recognition(self._matched(strangers), cosines)

    def _met(self, image: Shown, audio: Shown, rate: int) -> _Met:
        key = _stamp(image), _stamp(audio), self._store.database.version
        if self._last is None or self._last[0] != key:
            faces, faceless = _Met([], None) if image is None else self._faces(image)
            self._last = key, _Met(faces + ([] if audio is None else self._voices(audio, rate)), faceless)
        return self._last[1]

    def _faces(self, image: StrPath | ArrayLike) -> _Met:
        if isinstance(image, str | os.PathLike):
            clip = probe.first_clip(path := absolute(image), with_frames=True, with_lips=False)
            if not clip.frames:
                raise InputError(f"{path}: it has no picture")
        else:
            clip = probe.still(image)
        faces = sorted(probe.sightings(self._models, clip, "faces"), key=lambda face: -probe.prominence([face]))
        faceless = None if any(face.clear for face in faces) else clip.frames[len(clip.frames) // 2]
        return _Met([_Stranger("face", "faces", [face]) for face in faces], faceless)

    def _voices(self, audio: StrPath | ArrayLike, rate: int) -> list[_Stranger]:
        if isinstance(audio, str | os.PathLike):
            if (sound := probe.first_clip(path := absolute(audio), with_frames=False).sound) is None:
                raise InputError(f"{path}: it has no sound")
            speakers = probe.all_speakers(self._models, sound)
        else:
            speakers = probe.latest_speakers(self._models, audio, rate)
        return [_Stranger("voice", "voices", turns) for turns in speakers]

    def _surroundings(self, picture: Picture) -> list[_Stranger]:
        models = self._models
        found = [] if models.lack("objects") else things.placed(picture, models["objects"].find(picture))
        return [
            _Stranger(kind, "views", [surroundings.sighting(models["views"], kind, shown, 0)])
            for kind, shown in (("place", picture), *(("object", thing.crop) for thing in found[:1]))
        ]

    def _matched(self, strangers: list[_Stranger]) -> list[int]:
        store, models = self._store, self._models
        matchers = {}
        for kind, role in dict.fromkeys((each.kind, each.role) for each in strangers):
            matchers[kind] = Matcher(store, kind, models.serving(role).identity, models.scale(role))
            note_other_models(store, models, self._progress, kind, role)
        with store.reading():
            return list(dict.fromkeys(filter(None, (matchers[kind].recognize(own) for kind, _, own in strangers))))


def _stamp(shown: Shown) -> object:
    """An array may have been filled anew, so its stamp equals no other."""
    if isinstance(shown, str | os.PathLike) and (file := absolute(shown)).is_file():
        return file, file.stat().st_mtime_ns, file.stat().st_size
    return None if shown is None else object()


def note_other_models(store: Store, models: Models, progress: Progress, kind: str, role: Role) -> None:
    known = store.entities.models(kind)
    if known and not models.lack(role) and known - {models.serving(role).identity}:
        progress.note(f"Earlier {role} were embedded by another model, and match none of these until `seenit reindex`.")
