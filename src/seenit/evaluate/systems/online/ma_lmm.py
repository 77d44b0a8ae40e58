"""MA-LMM (He et al., CVPR 2024): a memory bank of fixed length, compressed at each place in the picture apart.

Its Q-Former, which is learned, attends to the bank and has a second bank of its own queries. Here the language model
attends to the visual bank itself.
"""

import numpy as np

from seenit.arrays import Floats, unit
from seenit.evaluate.systems.online.system import OnlineSystem, Slot


class MemoryBank:
    def __init__(self, length: int = 20) -> None:
        """The length is the authors' for long videos."""
        self._length = length
        self._tokens: Floats = np.empty(0, np.float32)
        """Slots by places by features. One more feature is the token's time, so that it is averaged with the rest."""
        self.weights: Floats = np.empty(0, np.float32)
        """Slots by places: how many frames each token stands for."""

    def add(self, frame: Slot) -> None:
        ones = np.ones((1, len(frame.grid)), np.float32)
        timed = np.hstack([frame.grid, frame.time * ones.T])[None]
        self._tokens = np.concatenate([self._tokens.reshape(-1, *timed.shape[1:]), timed])
        self.weights = np.concatenate([self.weights.reshape(-1, ones.size), ones])
        if len(self._tokens) > self._length:
            self._compress()

    def recall(self) -> list[Slot]:
        return [Slot(float(slot[:, -1].mean()), slot[:, :-1].copy()) for slot in self._tokens]

    def _compress(self) -> None:
        """At each place, the two most alike neighbours in time become their weighted mean."""
        tokens, weights = self._tokens, self.weights
        directions, places = unit(tokens[..., :-1]), np.arange(tokens.shape[1])
        at = np.einsum("tpf,tpf->tp", directions[:-1], directions[1:]).argmax(0)
        first, second = (at, places), (at + 1, places)
        weights[first] += weights[second]
        tokens[first] += (tokens[second] - tokens[first]) * (weights[second] / weights[first])[:, None]
        slots = np.arange(self._length)[:, None]
        kept = slots + (slots > at), places
        self._tokens, self.weights = tokens[kept], weights[kept]


class MaLmm(OnlineSystem):
    memory = MemoryBank
