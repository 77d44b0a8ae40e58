"""The text vectors of every memory, held in this process and kept up to date from the change log."""

import numpy as np

from seenit.arrays import Floats
from seenit.store import Store


class VectorIndex:
    def __init__(self, store: Store, model: str) -> None:
        self._store, self.model = store, model
        self._change: int | None = None
        self.ids = np.zeros(0, np.int64)
        """Ascending."""
        self.comparable = np.zeros(0, bool)
        """False for a memory that another model embedded."""
        self._vectors = np.zeros((0, 0), np.float32)

    def refresh(self) -> None:
        memories = self._store.memories
        if (change := memories.last_change()) == self._change:
            return
        changed = None if self._change is None else memories.changed_since(self._change)
        ours, vectors, others = memories.vectors(self.model, changed)
        kept = ~np.isin(self.ids, changed or [])
        width = max(vectors.shape[1], self._vectors.shape[1])
        ids = np.concatenate([self.ids[kept], ours, others]).astype(np.int64)
        order = np.argsort(ids)
        merged = np.zeros((len(ids), width), np.float32)
        places, count = np.argsort(order), int(kept.sum())
        merged[places[:count], : self._vectors.shape[1]] = self._vectors[kept]
        merged[places[count : count + len(ours)], : vectors.shape[1]] = vectors
        self.comparable = np.concatenate([self.comparable[kept], np.arange(len(ours) + len(others)) < len(ours)])[order]
        self.ids, self._vectors, self._change = ids[order], merged, change

    def cosines(self, query: Floats) -> Floats:
        return self._vectors @ query if self.comparable.any() else np.zeros(len(self.ids), np.float32)
