"""Choosing what a summary tells: what says most and is most to the point, from all through, and nothing twice."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from seenit.arrays import Floats, unit
from seenit.meaning.grammar import stem
from seenit.meaning.substance import Gist, wordlist
from seenit.results import Hit

# Enough for nearly every point of a few dozen sentences, and four for each chapter of a long period.
MOST_HIGHLIGHTS = 48
MOST_SMALL_TALK = 3
# The rest were chosen by reading summaries of the conference video and of LoCoMo's first conversation.
WORTH = {None: 2.5, "note": 1.2, "speech": 1.0, "scene": 0.6, "screen": 0.4}
# A line with this many telling words is worth half as much as the longest.
HALF_WORDS = 4
VAGUE_WORD = 0.3
FRAGMENT_WORTH = 0.5
# What a line loses by meaning the same as one already chosen, and by being next to one.
LIKENESS_COST, NEARNESS_COST = 0.8, 0.4
NEAR_SHARE = 0.1
# A line repeats another if it has this share of its words. Captions of one view vary more than speech does.
SAID_REPEAT, SEEN_REPEAT = 0.9, 0.5
# Where people talk, what is seen is mostly them talking, so it gets one highlight for this many things said.
SAID_FOR_A_SIGHT = 6


@dataclass(frozen=True, slots=True)
class Line:
    hit: Hit
    gist: Gist
    vector: Floats
    """Of length 1, after taking away the mean of all in view; zero if another model embedded it."""

    @property
    def seen(self) -> bool:
        return self.hit.sense in ("scene", "screen")


def choose(chapters: Sequence[Sequence[Line]]) -> set[int]:
    """The ids of the highlights. Chapters pick in turn, so a busy one does not crowd out the others."""
    counts = Counter(word for line in chain(*chapters) for word in line.gist.words)
    total, vague = sum(map(len, chapters)), set(map(stem, wordlist("vague")))
    # From 0 to 1, and near 1 for any word that is not everywhere.
    rarity = {
        word: math.log(1 + total / count) / math.log(1 + total) * (VAGUE_WORD if word in vague else 1)
        for word, count in counts.items()
    }
    told: list[Line] = []
    pickers = [_picks([line for line in lines if line.gist.words], rarity, told) for lines in chapters]
    picked = (line for turn in zip_longest(*pickers) for line in turn if line)
    if chosen := {line.hit.id for line in islice(picked, MOST_HIGHLIGHTS)}:
        return chosen
    distinct = {line.hit.text: line.hit.id for line in chain(*chapters)}
    return {distinct[text] for text in sorted(distinct, key=len, reverse=True)[:MOST_SMALL_TALK]}


def _picks(lines: Sequence[Line], rarity: dict[str, float], told: list[Line]) -> Iterator[Line]:
    """The best first. `told` is what all chapters have picked so far, and each pick is added to it."""
    if not lines:
        return
    vectors, seen = np.stack([line.vector for line in lines]), np.array([line.seen for line in lines])
    worth = np.array([_worth(line, rarity) for line in lines]) * (1 + _cosines(vectors, unit(vectors.sum(axis=0))) / 2)
    said = int((~seen).sum())
    sights = max(1, said // SAID_FOR_A_SIGHT, len(lines) - 3 * said)
    places, likeness, nearness = np.linspace(0, 1, len(lines)), np.zeros(len(lines)), np.zeros(len(lines))
    checked = 0
    while True:
        for other in told[checked:]:
            worth[[index for index, line in enumerate(lines) if _repeats(line, other)]] = 0
            likeness = np.maximum(likeness, _cosines(vectors, other.vector))
        checked = len(told)
        if not worth.any():
            return
        best = int(np.argmax(worth * (1 - LIKENESS_COST * likeness) * (1 - NEARNESS_COST * nearness)))
        nearness = np.maximum(nearness, np.exp(-np.abs(places - places[best]) / NEAR_SHARE))
        if seen[best] and not (sights := sights - 1):
            worth[seen] = 0
        told.append(lines[best])
        yield lines[best]


def _cosines(vectors: Floats, vector: Floats) -> Floats:
    """Not `@`: on a busy machine, waking its threads for each of many small products took seconds."""
    return np.einsum("ij,j->i", vectors, vector)


def _worth(line: Line, rarity: dict[str, float]) -> float:
    words, text = math.fsum(rarity[word] for word in line.gist.words), line.hit.text
    broken_off = text.endswith(("...", "…")) or text[:1].islower()
    return WORTH[line.hit.sense] * words / (words + HALF_WORDS) * (FRAGMENT_WORTH if broken_off else 1)


def _repeats(line: Line, told: Line) -> bool:
    words, others = line.gist.words, told.gist.words
    if line.seen:
        return told.seen and len(words & others) >= SEEN_REPEAT * len(words | others)
    # "I am vegan" from two people is two things to know, and so are a statement and its denial.
    return (
        len(words & others) >= SAID_REPEAT * len(words)
        and not told.seen
        and (line.gist.negated, line.hit.current) == (told.gist.negated, told.hit.current)
        and (line.hit.speaker == told.hit.speaker or (line.hit.kind == "semantic" and words <= others))
    )
