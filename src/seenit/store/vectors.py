"""Vectors as the file holds them. NumPy is imported late, since listing people needs none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seenit.arrays import Floats


def pack(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(blobs: Sequence[bytes]) -> Floats:
    import numpy as np

    width = len(blobs[0]) // 2 if blobs else 0
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), width).astype(np.float32)
