"""Deciding which samples are of one person, from a model's cosines and whatever else is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scale:
    """How to read one model's cosines."""

    threshold: float
    """From here two good samples are one person, with nothing else known."""
    doubt: float = 0
    """How far under the threshold a cosine may still be one person. Other evidence decides within that."""

    def margins(self, cosines: np.ndarray, leniency: np.ndarray | float = 0) -> np.ndarray:
        """Zero or more means one person. A leniency of 1 gives the whole benefit of the doubt."""
        return cosines - self.threshold + self.doubt * leniency


Allowance = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""How far under zero the mean margin between two groups may be, given their weights."""


def agglomerate(margins: np.ndarray, weights: np.ndarray, allowance: Allowance) -> list[list[int]]:
    """Join the two groups with the best mean margin, for as long as it is allowed. A margin of -inf forbids a join."""
    groups = [[index] for index in range(len(weights))]
    if len(groups) < 2:
        return groups
    means, weights, rows = margins.astype(np.float32), weights.astype(np.float32), np.arange(len(groups))
    np.fill_diagonal(means, -np.inf)
    scores = np.where(means >= -allowance(weights[:, None], weights), means, -np.inf)
    best = scores.argmax(axis=1)
    while scores[kept := int(scores[rows, best].argmax()), best[kept]] > -np.inf:
        gone = best[kept]
        groups[kept], groups[gone] = groups[kept] + groups[gone], []
        joined = (weights[kept] * means[kept] + weights[gone] * means[gone]) / (weights[kept] + weights[gone])
        weights[kept] += weights[gone]
        means[kept] = means[:, kept] = joined
        scores[kept] = scores[:, kept] = np.where(joined >= -allowance(weights[kept], weights), joined, -np.inf)
        means[gone] = means[:, gone] = scores[gone] = scores[:, gone] = -np.inf
        # Each pair is in two rows, and it is enough that one of them knows its best.
        stale = np.flatnonzero((best == kept) | (best == gone) | (rows == kept))
        best[stale] = scores[stale].argmax(axis=1)
    return [sorted(group) for group in groups if group]
