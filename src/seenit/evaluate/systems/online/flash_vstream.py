"""Flash-VStream (Zhang et al., 2024): spatial, temporal, abstract and retrieved memories, each of a fixed size.

The abstract memory's attention has learned projections for queries and keys. Here both only standardize a token's
length. Our language model was trained on whole grids, so pooled tokens are repeated to fill one.
"""

import math
from collections import deque

import numpy as np

from seenit.arrays import Floats, unit
from seenit.evaluate.systems.online.system import OnlineSystem, Slot

_POOLING = 2
"""An 8 by 8 grid is 4 by 4 in the temporal memory."""
_UPDATE_RATIO = 0.2


class StarMemory:
    def __init__(self, clusters: int = 25, abstract: int = 25, retrieved: int = 3, buffer: int = 300) -> None:
        """The sizes are the authors'. The spatial memory is the newest frame of the buffer."""
        self.temporal, self.abstract, self._retrieved_size = Clusters(clusters), Synopsis(abstract), retrieved
        self.buffer: deque[Slot] = deque(maxlen=buffer)

    def add(self, frame: Slot) -> None:
        self.buffer.append(frame)
        self.temporal.add(Slot(frame.time, _pooled(frame.grid)))
        self.abstract.add(frame.grid.mean(0))

    def recall(self) -> list[Slot]:
        spatial, abstract = self.buffer[-1], self.abstract.tokens()
        spread = abstract[np.arange(len(spatial.grid)) * len(abstract) // len(spatial.grid)]
        temporal = [Slot(time, _unpooled(grid)) for time, grid in self.temporal.centres]
        return [Slot(0, spread), *sorted(temporal, key=lambda slot: slot.time), *self.retrieved(), spatial]

    def retrieved(self) -> list[Slot]:
        """For each of the heaviest clusters, the buffer's nearest frame, in full."""
        pooled = np.stack([_pooled(frame.grid) for frame in self.buffer])
        heaviest = np.argsort(np.negative(self.temporal.weights), kind="stable")[: self._retrieved_size]
        nearest = (np.square(pooled - self.temporal.centres[cluster].grid).sum((1, 2)).argmin() for cluster in heaviest)
        return [self.buffer[at] for at in sorted(nearest)]


class Clusters:
    """Weighted k-means over the centres so far and one new frame."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.centres: list[Slot] = []
        self.weights: list[int] = []

    def add(self, frame: Slot) -> None:
        self.centres.append(frame)
        self.weights.append(1)
        if len(self.centres) > self._size:
            first, second = self._cheapest_pair()
            one, other, weight = self.centres[first], self.centres.pop(second), self.weights.pop(second)
            self.weights[first] += weight
            share = weight / self.weights[first]
            self.centres[first] = Slot(
                one.time + share * (other.time - one.time), one.grid + share * (other.grid - one.grid)
            )

    def _cheapest_pair(self) -> tuple[int, int]:
        """With one point more than clusters, the best clustering joins one pair, so it needs no random start."""
        points = np.stack([centre.grid.ravel() for centre in self.centres], dtype=np.float64)
        products, weights = np.einsum("if,jf->ij", points, points), np.array(self.weights)
        firsts, seconds = np.triu_indices(len(points), 1)
        distances = products[firsts, firsts] + products[seconds, seconds] - 2 * products[firsts, seconds]
        best = np.argmin(distances / (1 / weights[firsts] + 1 / weights[seconds]))
        return int(firsts[best]), int(seconds[best])


class Synopsis:
    """A token a frame. The first frames fill it, and it then attends to each further batch of as many."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._tokens: Floats | None = None
        self._batch: list[Floats] = []

    def add(self, token: Floats) -> None:
        if len(self._batch) == self._size:
            self._tokens, self._batch = self.tokens(), []
        self._batch.append(token)

    def tokens(self) -> Floats:
        new = np.stack(self._batch)
        if self._tokens is None:
            return new
        attention = np.exp(math.sqrt(new.shape[1]) * (unit(self._tokens) @ unit(new).T - 1), dtype=np.float64)
        attended = attention / attention.sum(1, keepdims=True) @ new
        return np.asarray(self._tokens + _UPDATE_RATIO * (attended - self._tokens), np.float32)


def _pooled(grid: Floats) -> Floats:
    side = math.isqrt(len(grid)) // _POOLING
    return np.asarray(grid.reshape(side, _POOLING, side, _POOLING, -1).mean((1, 3)).reshape(side * side, -1))


def _unpooled(grid: Floats) -> Floats:
    side = math.isqrt(len(grid))
    return grid.reshape(side, side, -1).repeat(_POOLING, 0).repeat(_POOLING, 1).reshape(-1, grid.shape[1])


class FlashVStream(OnlineSystem):
    memory = StarMemory
