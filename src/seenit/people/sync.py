"""Whether a mouth moved in step with the sound.

Evidence is the logarithm of how much likelier a correlation is for the speaker than for another moving mouth.
It is 0 for none, and grows with the strength of the correlation and with its length.
"""

import numpy as np
from numpy.typing import NDArray

from seenit.arrays import Series, smoothed, unit
from seenit.observations import LIPS_MARGIN, LIPS_RATE, Lips

# How much later than the picture the sound may be, in seconds.
LAGS = np.arange(-2 * LIPS_MARGIN, 2 * LIPS_MARGIN + 1) / (2 * LIPS_RATE)
# In less than a few syllables any mouth may match.
SHORTEST_SECONDS = 0.6
# The least deviation of `Lips.opening`. Speakers measured 5 to 36, and most silent faces under 1.5.
STILL_OPENING = 3
# Swings are measured against those within this time, so that one wide vowel or one jolt does not decide.
LEVELLING_SECONDS = 0.3
# A value says nothing about those that are further from it than a syllable or two.
_ALIKE_VALUES = 8
# Keeps the evidence finite for a drawn mouth that follows the sound exactly.
_HIGHEST_CORRELATION = 0.95


class Sync:
    """One face's lips beside the sound at each of the lags."""

    def __init__(self, lips: Lips) -> None:
        steps = np.arange(len(lips.opening))
        self.times = lips.start + steps / LIPS_RATE
        self._opening = np.array(lips.opening, float)
        self._seen = _levelled(self._opening)
        loudness = _levelled(np.array(lips.loudness, float))
        self._heard = np.interp(steps + LIPS_MARGIN + LAGS[:, None] * LIPS_RATE, np.arange(len(loudness)), loudness)

    def during(self, start: float, end: float) -> NDArray[np.bool_]:
        return (start <= self.times) & (self.times <= end)

    def evidence(self, chosen: NDArray[np.bool_]) -> Series:
        """At each of the lags, from the chosen times."""
        if chosen.sum() < SHORTEST_SECONDS * LIPS_RATE or self._opening[chosen].std() < STILL_OPENING:
            return np.zeros(len(LAGS))
        seen, heard = _standardised(self._seen[chosen]), _standardised(self._heard[:, chosen])
        # Bartlett's formula: slow or rhythmic series match by chance more easily, so they count for fewer values.
        alike = max(1, _autocorrelation(seen) @ _autocorrelation(heard[len(LAGS) // 2]))
        fisher = np.arctanh((heard @ seen).clip(0, _HIGHEST_CORRELATION))
        return np.square(fisher) * len(seen) / alike / 2


def _levelled(series: Series) -> Series:
    power = np.square(series)
    # Part of the overall power keeps a pause from being blown up into noise.
    return series / np.sqrt(smoothed(power, LEVELLING_SECONDS * LIPS_RATE) + power.mean() / 3 + 1e-9)


def _standardised(series: Series) -> Series:
    return unit(series - series.mean(axis=-1, keepdims=True)).astype(float)


def _autocorrelation(series: Series) -> Series:
    return np.correlate(np.pad(series, _ALIKE_VALUES), series, "valid")
