"""The faces and voices in a photo, a short recording or an array that the user holds up, to enrol or to look for."""

import math
from collections import defaultdict
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from seenit.arrays import SAMPLE_RATE, Sound
from seenit.errors import InputError, UsageError
from seenit.media.clips import LONGEST_SIDE, Clip, Frame, shrink
from seenit.media.encode import resampled
from seenit.media.photo import open_photo
from seenit.media.raw import as_picture, as_sound
from seenit.media.recording import Recording
from seenit.models.roles import Models
from seenit.observations import Sighting
from seenit.perceive import voices
from seenit.perceive.perceiver import ROLES, Perceiver
from seenit.perceive.threads import WINDOW_SECONDS

# A voiceprint costs by the second. This much speech knows as many LibriSpeech voices as whole files do.
ENOUGH_SECONDS = 6
SPOT_CHECKS = 4
# How far back the latest speech is sought: first a little, which is cheap and mostly enough.
LOOKING_BACK_SECONDS = (10, 60)
LOWEST_RATE, HIGHEST_RATE = 4_000, 384_000
_PAUSE_SECONDS = 0.1
# Of a window. A speaker with less is too brief for a voiceprint.
_LEAST_SHARE = 0.05


def first_clip(path: Path, *, with_frames: bool, with_lips: bool = True) -> Clip:
    """Half a minute is plenty to know someone by."""
    try:
        if not path.is_file():
            raise InputError("not a file" if path.exists() else "no such file")
        media = open_photo(path) or Recording(path)
        (clip,) = islice(media.clips(with_frames=with_frames, with_glimpses=with_frames and with_lips), 1)
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return clip


def still(frame: ArrayLike) -> Clip:
    """As a photo of it would be read."""
    return Clip(0, 0, 0, frames=[Frame(0, partial(shrink, shrink(as_picture(frame), LONGEST_SIDE)))])


def sightings(models: Models, clip: Clip, sense: str) -> list[Sighting]:
    if not (clip.frames if sense == "faces" else clip.sound is not None):
        return []
    models.prepare(ROLES[sense])
    return Perceiver(models).perceive(clip, frozenset({sense})).sightings


def latest_speakers(models: Models, audio: ArrayLike | bytes, rate: int) -> list[list[Sighting]]:
    """Those in the last few seconds of speech, since a buffer is held up to learn who speaks now."""
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise UsageError(f"rate must be from {LOWEST_RATE:,} to {HIGHEST_RATE:,} samples a second")
    sound, rate = as_sound(audio), int(rate)
    for reach in LOOKING_BACK_SECONDS:
        recent = sound[-reach * rate :]
        speech = _speech(models, resampled(recent, rate) if rate != SAMPLE_RATE and recent.size else recent)
        if len(speech) >= ENOUGH_SECONDS * SAMPLE_RATE or len(recent) == len(sound):
            break
    return _speakers(models, speech[-ENOUGH_SECONDS * SAMPLE_RATE :])


def all_speakers(models: Models, sound: Sound) -> list[list[Sighting]]:
    """Long speech is gone through in full only if the segmenter or a spot check finds more than one voice in it."""
    speech = _speech(models, sound)
    if len(speech) > ENOUGH_SECONDS * SAMPLE_RATE and not _changes_speaker(models, speech):
        length = ENOUGH_SECONDS * SAMPLE_RATE // SPOT_CHECKS
        starts = np.linspace(0, len(speech) - length, SPOT_CHECKS).astype(int)
        if len(found := _speakers(models, np.concatenate([speech[start : start + length] for start in starts]))) == 1:
            return found
    return _speakers(models, speech)


def _changes_speaker(models: Models, speech: Sound) -> bool:
    windows = np.array_split(speech, math.ceil(len(speech) / (WINDOW_SECONDS * SAMPLE_RATE)))
    with models.running("voices"):
        return any(
            ((models["turns"].speakers(window) > 0.5).mean(axis=0) > _LEAST_SHARE).sum() > 1 for window in windows
        )


def _speech(models: Models, sound: Sound) -> Sound:
    """With the pauses cut short."""
    kept = np.zeros(len(sound), bool)
    if sound.any():
        models.prepare(ROLES["voices"])
        with models.running("speech"):
            for start, end in models["activity"].spans(sound):
                kept[
                    max(0, round((start - _PAUSE_SECONDS) * SAMPLE_RATE)) : round((end + _PAUSE_SECONDS) * SAMPLE_RATE)
                ] = True
    return sound[kept]


def _speakers(models: Models, speech: Sound) -> list[list[Sighting]]:
    """Each speaker's turns, with whoever spoke longest first."""
    if not speech.size:
        return []
    with models.running("voices"):
        throughout = [(0.0, len(speech) / SAMPLE_RATE)]
        turns = voices.turns(
            models["turns"], models["voices"], models.scale("voices"), speech, throughout, 0, with_samples=False
        )
    found = defaultdict(list)
    for turn in turns:
        found[turn.extra["speaker"]].append(turn)
    return sorted(found.values(), key=lambda own: -seconds(own))


def seconds(own: list[Sighting]) -> float:
    return sum(sighting.end - sighting.start for sighting in own)


def prominence(tracks: list[Sighting]) -> float:
    """Whoever a picture is of is large, near its middle, and there for long."""
    return sum(pose.size * (1 - 1.5 * abs(pose.x - 0.5)) for track in tracks for pose in track.extra["poses"])
