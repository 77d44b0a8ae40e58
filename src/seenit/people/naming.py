"""Electing each person's name from the votes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from seenit.words import folded

TAG_WEIGHT, INTRODUCTION_WEIGHT = 3.0, 2.0
# One clear address or introduction is enough, and a doubtful one is not.
LEAST_WEIGHT = 0.6
# To bear a name that someone else bears already takes more than one of those.
NAMESAKE_WEIGHT = 1.0

Vote = tuple[int, str, float, int | None]
"""Entity, name, weight and event."""


@dataclass(slots=True)
class Candidate:
    name: str
    votes: list[tuple[int | None, float]]
    """The event, if any, and its weight."""
    weight: float


@lru_cache(10_000)
def words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", folded(name)))


@lru_cache(10_000)
def fits(one: str, other: str) -> bool:
    """Whether the shorter name is the longer, or its first or last word."""
    short, full = sorted((words(one), words(other)), key=len)
    return short in (full, full[:1], full[-1:])


def elect(votes: Iterable[Vote], person_of: Callable[[int], int]) -> dict[int, Candidate]:
    """An event that could mean either of two people names only one of them."""
    elected: dict[int, Candidate] = {}
    spent: dict[int | None, list[str]] = {}
    borne: set[tuple[str, ...]] = set()
    for person, candidate in sorted(_candidates(votes, person_of), key=lambda pair: -pair[1].weight):
        if person in elected:
            continue
        left, weighted, events, parts = 0.0, False, [], words(candidate.name)
        for event, weight in candidate.votes:
            weighted |= bool(weight)
            if event:
                events.append(event)
            if weight < 0 or event not in spent or not any(fits(name, candidate.name) for name in spent[event]):
                left += weight
        # Votes with no weight, such as a tag "Speaker 2", name only someone who has no other name.
        if not weighted or left >= (NAMESAKE_WEIGHT if parts in borne else LEAST_WEIGHT):
            elected[person] = candidate
            if events:
                borne.update((parts, parts[:1], parts[-1:]))
            for event in events:
                spent.setdefault(event, []).append(candidate.name)
    return elected


def _candidates(votes: Iterable[Vote], person_of: Callable[[int], int]) -> list[tuple[int, Candidate]]:
    """A part of a name counts for the whole."""
    candidates: dict[int, list[Candidate]] = defaultdict(list)
    for entity, name, weight, event in sorted(votes, key=lambda vote: -len(words(vote[1]))):
        known = candidates[person_of(entity)]
        for candidate in known:
            if fits(candidate.name, name):
                if event is None and weight and words(name) != words(candidate.name):
                    candidate.name = name  # A speaker tag is the user's own spelling.
                candidate.votes.append((event, weight))
                candidate.weight += weight
                break
        else:
            known.append(Candidate(name, [(event, weight)], weight))
    return [(person, candidate) for person, known in candidates.items() for candidate in known]
