"""How a tracked face's mouth opens and closes, and how loud the sound is meanwhile."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from seenit.arrays import SAMPLE_RATE, Floats, Series, Sound, smoothed, unit
from seenit.media.clips import Clip, Glimpse
from seenit.observations import LIPS_MARGIN, LIPS_RATE, Lips
from seenit.perceive.tracking import Look

# Between these blurs lie syllables. What is slower, such as a sentence's start and end, any two talkers share.
FINE_SECONDS, COARSE_SECONDS = 0.02, 0.08
# The octaves, in hertz, that an open mouth lets out. Bands under 400 or over 4000 matched real speakers worse.
OCTAVE_EDGES = (400, 800, 1600, 3200)
# Under this share of an octave's loud moments lies noise, and so it does in an octave this far under the loudest.
QUIET_SHARE = 0.01
# Landmarks jitter from look to look, so their mean over the first is used. The patch returns to it over the second.
STEADYING_SECONDS, DRIFT_SECONDS = 0.3, 0.8

# The patch is a face set upright, with its mouth at a fixed place this many pixels under its eyes.
_PATCH, _MOUTH, _EYES_TO_MOUTH = 64, (32, 38), 28
# The nose, the upper lip, the lower lip and the chin, each followed by the window around it.
_POINTS = np.array([[32, 20], [32, 28], [32, 47], [32, 54]], np.float32)
_WINDOW = (25, 17)
# No lip moves further than this between two frames, so a point that does was lost.
_LONGEST_DROP = 6
_HEAD, _HEAD_WINDOW = _POINTS[:1], (33, 21)
_CAVITY = np.s_[:, 31:49, 22:42]
# Series are filtered at a multiple of the rate at which they are kept.
_OVERSAMPLING = 2
_RATE = LIPS_RATE * _OVERSAMPLING
_SPECTRUM_SAMPLES = SAMPLE_RATE // LIPS_RATE


def read_lips(track: Sequence[Look], clip: Clip) -> Lips | None:
    glimpses = [glimpse for glimpse in clip.glimpses if track[0].frame.time <= glimpse.time <= track[-1].frame.time]
    if len(glimpses) < 3 or clip.sound is None:
        return None
    times = np.array([glimpse.time for glimpse in glimpses])
    start, margin = round(float(times[0]), 3), LIPS_MARGIN * _OVERSAMPLING
    ticks = start + np.arange(-margin, math.floor((times[-1] - start) * _RATE) + 1 + margin) / _RATE
    loudness = _rounded(10 * _loudness(clip.sound, ticks - clip.start))
    if not any(loudness):
        return None
    opening = _rounded(1000 * _opening(_patches(track, glimpses), times, ticks[margin:-margin]))
    return Lips(start, opening, loudness) if any(opening) else None


def _patches(track: Sequence[Look], glimpses: Sequence[Glimpse]) -> NDArray[np.uint8]:
    apart = np.subtract.outer([glimpse.time for glimpse in glimpses], [look.frame.time for look in track])
    landmarks = np.array([look.face.landmarks for look in track])
    eyes, mouth = landmarks[:, :2].mean(axis=1), landmarks[:, 3:].mean(axis=1)
    centres = _near_mean(mouth, apart / STEADYING_SECONDS)
    # A face's size and tilt change more slowly than its place.
    downs = _near_mean(mouth - eyes, apart / (2 * STEADYING_SECONDS)) / _EYES_TO_MOUTH
    centre = centres[0]
    patches = [_patch(glimpses[0].grey, centre, _axes(downs[0]))]
    for (before, glimpse), found_at, axes in zip(pairwise(glimpses), centres[1:], map(_axes, downs[1:]), strict=True):
        # The patch keeps up with the head from frame to frame, and the landmarks only stop it from drifting.
        centre = centre + axes @ _moves(patches[-1], _patch(glimpse.grey, centre, axes), _HEAD, _HEAD_WINDOW)[0]
        centre += (found_at - centre) * min(1, (glimpse.time - before.time) / DRIFT_SECONDS)
        patches.append(_patch(glimpse.grey, centre, axes))
    return np.array(patches)


def _near_mean(points: NDArray[np.floating], apart: Series) -> Series:
    weights = np.exp(-0.5 * np.square(apart))
    return weights @ points / weights.sum(axis=1, keepdims=True)


def _axes(down: Series) -> Series:
    """Turns a step in the patch into a step in the frame."""
    return np.array([[down[1], down[0]], [-down[0], down[1]]])


def _patch(grey: NDArray[np.uint8], centre: Series, axes: Series) -> NDArray[np.uint8]:
    """Cut at twice the size and halved, as warping alone would alias a large face."""
    matrix = np.column_stack([axes / 2, centre - axes @ _MOUTH]) * len(grey)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpAffine(grey, matrix, (2 * _PATCH, 2 * _PATCH), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(large, (_PATCH, _PATCH), interpolation=cv2.INTER_AREA))


def _opening(patches: NDArray[np.uint8], times: Series, ticks: Series) -> Series:
    """Parted lips, a dropped chin and a dark cavity, with an equal say, scaled to how far the first two moved."""
    nose, upper_lip, lower_lip, chin = np.cumsum([np.zeros(len(_POINTS)), *map(_drops, patches, patches[1:])], axis=0).T
    cavity = patches[_CAVITY].reshape(len(patches), -1)
    darkness = (np.quantile(cavity, 0.25) - cavity).clip(0).mean(axis=1)
    signs = [_syllables(np.interp(ticks, times, sign)) for sign in (lower_lip - upper_lip, chin - nose, darkness)]
    opening = unit(unit(np.array(signs)).sum(axis=0)).astype(float)
    return opening * np.linalg.norm(signs[:2], axis=1).mean() / _EYES_TO_MOUTH


def _drops(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> Series:
    """How far each of the points moved down."""
    drops = _moves(before, after, _POINTS, _WINDOW)[:, 1]
    return np.where(np.abs(drops) <= _LONGEST_DROP, drops, 0)


def _moves(before: NDArray[np.uint8], after: NDArray[np.uint8], points: Floats, window: tuple[int, int]) -> Series:
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, points.copy(), winSize=window, maxLevel=1)
    return np.where(found & (np.abs(moved - points).max(axis=1, keepdims=True) < min(window)), moved - points, 0.0)


def _loudness(sound: Sound, times: Series) -> Series:
    """In decibels, as the mean over octaves, so that the loudest does not hide the rest."""
    starts = np.round(times * SAMPLE_RATE).astype(int) - _SPECTRUM_SAMPLES // 2
    windows = sound.take(starts[:, None] + np.arange(_SPECTRUM_SAMPLES), mode="clip") * np.hanning(_SPECTRUM_SAMPLES)
    power = np.square(np.abs(np.fft.rfft(windows)))
    edges = [hertz * _SPECTRUM_SAMPLES // SAMPLE_RATE for hertz in OCTAVE_EDGES]
    octaves = np.array([power[:, low:high].sum(axis=1) for low, high in pairwise(edges)])
    loud = np.quantile(octaves, 0.95, axis=1, keepdims=True)
    floors = QUIET_SHARE * np.maximum(loud, QUIET_SHARE * loud.max()) + 1e-9
    return _syllables(10 * np.log10(octaves + floors).mean(axis=0))


def _syllables(series: Series) -> Series:
    return smoothed(series, FINE_SECONDS * _RATE) - smoothed(series, COARSE_SECONDS * _RATE)


def _rounded(series: Series) -> list[int]:
    return series[::_OVERSAMPLING].round().astype(int).tolist()
