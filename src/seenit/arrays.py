"""Names for the arrays that pass between layers."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Sound = NDArray[np.float32]
"""Mono, from -1 to 1, at SAMPLE_RATE."""
Picture = NDArray[np.uint8]
"""Upright; rows, columns and RGB."""

Series = NDArray[np.float64]
"""Measurements in order."""

SAMPLE_RATE = 16_000


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Scale to length 1, so that a dot product is a cosine."""
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)).astype(np.float32)


def smoothed(series: NDArray[np.floating], deviation: float) -> Series:
    """Blur with a Gaussian of this many values. The ends are held."""
    reach = math.ceil(3 * deviation)
    weights = np.exp(-0.5 * np.square(np.arange(-reach, reach + 1) / deviation))
    return np.convolve(np.pad(series, reach, mode="edge"), weights / weights.sum(), "valid")


def excerpt(sound: Sound, start: float, end: float) -> Sound:
    return sound[max(0, round(start * SAMPLE_RATE)) : max(0, round(end * SAMPLE_RATE))]
