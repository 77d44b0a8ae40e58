"""Names for the arrays that pass between layers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Sound = NDArray[np.float32]
"""Mono, from -1 to 1, at SAMPLE_RATE."""
Picture = NDArray[np.uint8]
"""Upright; rows, columns and RGB."""

SAMPLE_RATE = 16_000


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Scale to length 1, so that a dot product is a cosine."""
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)).astype(np.float32)


def excerpt(sound: Sound, start: float, end: float) -> Sound:
    return sound[max(0, round(start * SAMPLE_RATE)) : max(0, round(end * SAMPLE_RATE))]
