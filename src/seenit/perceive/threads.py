"""Threads of speech: the speakers of overlapping windows, followed through a clip as faces are through a shot."""

import math

import numpy as np

from seenit.arrays import SAMPLE_RATE, Floats, Sound
from seenit.models.protocols import Segmenter

STEPS_PER_SECOND = 50
# pyannote's model was trained on this length, and tells up to three speakers apart within it.
WINDOW_SECONDS, HOP_SECONDS = 10, 2.5
# A window's speaker carries a thread on if they share this much of the time in which either speaks.
SAME_THREAD = 0.5

_STEP = SAMPLE_RATE // STEPS_PER_SECOND


def follow(segmenter: Segmenter, sound: Sound) -> np.ndarray:
    """Whether each thread (columns) is speaking at each step (rows)."""
    steps = len(sound) // _STEP
    size = min(steps, WINDOW_SECONDS * STEPS_PER_SECOND)
    count = 1 + math.ceil((steps - size) / (HOP_SECONDS * STEPS_PER_SECOND))
    totals, covered = np.zeros((steps, 0)), np.zeros(steps)
    for first in np.linspace(0, steps - size, count).round().astype(int):
        window = slice(first, first + size)
        heard = segmenter.speakers(sound[first * _STEP : (first + size) * _STEP])
        heard = heard[np.linspace(0, len(heard) - 1, size).round().astype(int)]
        known = covered[window] > 0
        pairs = _paired(heard[known], totals[window][known] / covered[window][known, None])
        trust = np.hamming(size)  # A window is least sure at its ends.
        for speaker in np.flatnonzero(heard.max(axis=0) > 0.5).tolist():
            if speaker not in pairs:
                pairs[speaker], totals = totals.shape[1], np.pad(totals, ((0, 0), (0, 1)))
            totals[window, pairs[speaker]] += trust * heard[:, speaker]
        covered[window] += trust
    chances = totals / covered[:, None]
    ranks = np.argsort(np.argsort(-chances, axis=1), axis=1)
    return ranks < chances.sum(axis=1, keepdims=True).round()


def _paired(speakers: Floats, threads: np.ndarray) -> dict[int, int]:
    shared = np.minimum(speakers[:, :, None], threads[:, None, :]).sum(axis=0)
    either = np.maximum(speakers[:, :, None], threads[:, None, :]).sum(axis=0)
    agreement = shared / (either + 1e-9)
    return {int(s): int(t) for s, t in zip(*np.nonzero(agreement > SAME_THREAD), strict=True)}
