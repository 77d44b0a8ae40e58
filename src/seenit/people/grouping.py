"""Sorting sightings of one kind into entities. The result depends on the sightings, not on their order."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from seenit.likeness import Scale, agglomerate
from seenit.store.sightings import Sample

# Shares of a model's doubt that each kind of evidence settles; docs/benchmarks.md says what they were chosen on.
VAGUE_LENIENCY = 1.0
"""Short turns score low even against their own speaker."""
LARGE_GROUP_LENIENCY = 0.5
"""The mean of many pairs is surer than one pair."""
COMPANION_LENIENCY, STRANGER_LENIENCY = 0.7, -0.5
"""For two voices that came from one face, or two faces that spoke with one voice; and for two that did not."""
SPEAKER_LENIENCY = 0.6
"""For turns that sounded like one speaker within their clip. Against long ones that did not."""
SAME_SOURCE_LENIENCY = 1.0
"""A short turn is far more often by someone in the room than by a newcomer."""
LEAST_LEAD = 0.2
"""With less over the next best, a poor sample is nobody's."""
MOST_VAGUENESS, LEAST_CERTAINTY = 0.25, 0.6
"""A group stands by itself with 4 s of noisy speech, 2 s of it at a stretch. Less must be unlike everyone."""
CROWD, CROWD_LENIENCY = 20, 0.6
"""Among this many clear turns of one source, it must be more unlike them still: newcomers are rare by then."""


def group(samples: Sequence[Sample], apart: np.ndarray, scale: Scale) -> list[list[int]]:
    """Indexes, entity by entity; a poor sample may be in none. `apart` marks the pairs that cannot be one."""
    evidence = _Evidence(samples, apart, scale)
    clear = np.flatnonzero([sample.clear for sample in samples])
    found = agglomerate(evidence.margins[np.ix_(clear, clear)], evidence.weights[clear], evidence.allowance)
    candidates = sorted((clear[members].tolist() for members in found), key=evidence.vagueness)
    groups = [members for members in candidates if evidence.stands(members)]
    weak = [members for members in candidates if not evidence.stands(members)]
    founders = [list(members) for members in groups]
    for members in weak + _poor_by_speaker(samples):
        scores = np.r_[evidence.towards(members, founders, groups), -np.inf, -np.inf]
        second, best = np.argsort(scores)[-2:]
        if scores[best] >= 0 and scores[best] - scores[second] >= scale.doubt * LEAST_LEAD:
            groups[best] += members
        elif samples[members[0]].clear and scores[best] < -evidence.wariness(members):
            groups.append(members)
            founders.append(list(members))
    return groups


class _Evidence:
    def __init__(self, samples: Sequence[Sample], apart: np.ndarray, scale: Scale) -> None:
        self._apart, self._doubt = apart, scale.doubt
        self.weights = np.array([sample.certainty for sample in samples]).clip(0.05, 1 - 1e-6)
        self._sources = np.array([sample.source for sample in samples])
        self._clear = np.array([sample.clear for sample in samples], bool)
        self._accompanied = np.array([sample.companion is not None for sample in samples], bool)
        same_clip = _agreement([sample.clip for sample in samples]) > 0
        speakers = same_clip * _agreement([sample.speaker for sample in samples])
        self._same_speaker = speakers > 0
        sure = np.outer(self.weights, self.weights) ** 2
        leniency = VAGUE_LENIENCY * (1 - np.add.outer(self.weights, self.weights) / 2)
        leniency += SPEAKER_LENIENCY * np.where(speakers < 0, -sure, speakers)
        companions = _agreement([sample.companion for sample in samples])
        trusted = np.array([sample.companion_trusted for sample in samples], bool)
        self._strangers = (companions < 0) & np.outer(trusted, trusted)
        leniency = np.where(
            self._strangers,
            np.minimum(leniency, STRANGER_LENIENCY * sure),
            leniency + COMPANION_LENIENCY * (companions > 0),
        )
        vectors = np.array([sample.vector for sample in samples])
        self.margins = np.where(apart, -np.inf, scale.margins(vectors @ vectors.T, leniency))

    def allowance(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return self._doubt * LARGE_GROUP_LENIENCY * np.maximum(0, 1 - (1 / one + 1 / other) / 2)

    def vagueness(self, members: list[int]) -> float:
        """One less the certainty that a single sample would have, if it were as long as these together."""
        weights = self.weights[members]
        return float(1 / (1 + (weights / (1 - weights)).sum()))

    def stands(self, members: list[int]) -> bool:
        return self.vagueness(members) <= MOST_VAGUENESS and bool(self.weights[members].max() >= LEAST_CERTAINTY)

    def wariness(self, members: list[int]) -> float:
        """A voice that was seen to come from a face is no stray."""
        beside = np.isin(self._sources[self._clear], self._sources[members]).sum() - len(members)
        return 0 if self._accompanied[members].any() else self._doubt * CROWD_LENIENCY * min(1, beside / CROWD)

    def towards(self, members: list[int], founders: list[list[int]], groups: list[list[int]]) -> np.ndarray:
        """The margin by which some weak samples belong to each group."""
        if not groups:
            return np.zeros(0)
        columns, starts = np.concatenate(founders), np.cumsum([0, *map(len, founders)])[:-1]
        weights = self.weights[columns]
        totals = np.add.reduceat(weights, starts)

        def mean(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values[columns] * weights, starts) / totals

        beside = mean(np.isin(self._sources, self._sources[members])) > 0
        # One turn by the same speaker in the same clip counts in full, however large the group.
        mates = mean(self._same_speaker[members].max(axis=0))
        leniency = SAME_SOURCE_LENIENCY * self.vagueness(members) * beside + SPEAKER_LENIENCY * ((mates > 0) - mates)
        leniency *= 1 - mean(self._strangers[members].max(axis=0))
        margins = mean(np.average(self.margins[members], axis=0, weights=self.weights[members]))
        ruled_out = set(np.flatnonzero(self._apart[members].any(axis=0)).tolist())
        margins[[not ruled_out.isdisjoint(others) for others in groups]] = -np.inf
        return margins + self.allowance(np.ones(1), totals) + self._doubt * leniency


def _agreement(labels: Sequence[Hashable | None]) -> np.ndarray:
    """1 for a pair with the same label, -1 with different ones, 0 where either has none."""
    numbers: dict[Hashable, int] = {None: 0}
    coded = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    return np.where(np.equal.outer(coded, coded), 1, -1) * np.outer(coded > 0, coded > 0)


def _poor_by_speaker(samples: Sequence[Sample]) -> list[list[int]]:
    bundles: dict[Hashable, list[int]] = defaultdict(list)
    for index, sample in enumerate(samples):
        if not sample.clear:
            bundles[index if sample.speaker is None else (sample.clip, sample.speaker)].append(index)
    return list(bundles.values())
