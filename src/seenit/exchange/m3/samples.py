"""A face's or a voice's sightings: one in each clip that speaks of it, and a few of them with its samples."""

import base64
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE, Picture, Sound
from seenit.exchange.m3.graph import CLIP_SECONDS, Feature
from seenit.media.embedded import MOST_BYTES, picture_in, sound_in
from seenit.media.encode import to_jpeg, to_opus
from seenit.models.protocols import FACE_CROP
from seenit.models.roles import Models
from seenit.observations import Pose, Sighting
from seenit.perceive import probe, voices

MOST_SAMPLES, TRIES_A_SAMPLE = 4, 3
POOR_FACE_CERTAINTY = 0.5
# Small and averted, so that any face that was found makes a better portrait.
_UNKNOWN_POSE = Pose(0, 0.01, 0)
_NO_VECTOR = np.zeros(0, np.float32)
# What the samples of a voice start with in base64. Published graphs have none: their voices hold transcripts.
_WAV = ("UklGR", "data:audio")


def sightings(models: Models, feature: Feature, lost: Counter[str]) -> dict[int, Sighting]:
    """By clip. Samples carry no time but are in order, so they are dealt out evenly."""
    contents = [each for each in feature.contents if isinstance(each, str | bytes) and each]
    lost["sample"] += len(feature.contents) - len(contents)
    if feature.kind == "voice":
        heard = [each for each in contents if _as_text(each[:20]).startswith(_WAV)]
        lost["transcript"] += len(contents) - len(heard)
        contents = heard
    clips = sorted(feature.clips)
    count = min(MOST_SAMPLES, len(clips), len(contents))
    found = {}
    for number in range(count):
        share = contents[number * len(contents) // count : (number + 1) * len(contents) // count]
        found[clips[number * (len(clips) - 1) // max(1, count - 1)]] = _best(models, feature.kind, share, lost)
    return {clip: _during(clip, found.get(clip) or _unembedded(feature.kind)) for clip in clips}


def _as_text(content: str | bytes) -> str:
    return content.decode("latin-1") if isinstance(content, bytes) else content


def _best(models: Models, kind: str, samples: Sequence[str | bytes], lost: Counter[str]) -> Sighting | None:
    """The first that can be embedded, or else one that can at least be shown."""
    shown = None
    for sample in samples[:TRIES_A_SAMPLE]:
        try:
            data = base64.b64decode(_as_text(sample[: 2 * MOST_BYTES]).rpartition(",")[2])
        except ValueError:
            data = b""
        if (decoded := picture_in(data) if kind == "face" else sound_in(data)) is None:
            lost["sample"] += 1
            continue
        sighting = (_face if kind == "face" else _voice)(models, decoded)  # type: ignore[arg-type]
        if sighting.vector.size:
            return sighting
        shown = shown or sighting
    return shown


def _face(models: Models, crop: Picture) -> Sighting:
    """A crop is cut close to the face, which a finder knows only with room around it."""
    margin = max(crop.shape[:2]) // 2
    framed = cv2.copyMakeBorder(crop, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    if faces := probe.sightings(models, probe.still(framed), "faces"):
        face = max(faces, key=lambda each: probe.prominence([each]))
        return replace(face, certainty=1 if face.clear else POOR_FACE_CERTAINTY)
    return _unembedded("face", to_jpeg(np.asarray(cv2.resize(crop, (FACE_CROP, FACE_CROP)))))


def _voice(models: Models, sound: Sound) -> Sighting:
    sound = sound[: voices.SAMPLE_SECONDS * SAMPLE_RATE]
    if (seconds := len(sound) / SAMPLE_RATE) < voices.CLEAR_TURN_SECONDS or not sound.any():
        return _unembedded("voice", to_opus(sound))
    models.prepare(["voices"])
    with models.running("voices"):
        vector = voices.embed(models["voices"], sound)
    return Sighting("voice", 0, 0, vector, True, to_opus(sound), {}, seconds / (seconds + voices.NOISY_UNIT_SECONDS))


def _unembedded(kind: str, sample: bytes = b"") -> Sighting:
    poses = {"poses": [_UNKNOWN_POSE]} if kind == "face" else {}
    return Sighting(kind, 0, 0, _NO_VECTOR, True, sample, poses)


def _during(clip: int, sighting: Sighting) -> Sighting:
    """It is clear, however poor its sample: the graph vouches for the person."""
    start = clip * CLIP_SECONDS
    extra = {"poses": [pose._replace(time=start) for pose in poses]} if (poses := sighting.extra.get("poses")) else {}
    return replace(sighting, start=start, end=start + CLIP_SECONDS, clear=True, extra=extra)
