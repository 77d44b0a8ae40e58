"""How well every memory suits a query, as a sum of terms. To add one, write a method and list it in `scores`."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from seenit.languages import ENGLISH
from seenit.recall.index import Index
from seenit.recall.timing import Timing
from seenit.recall.view import View
from seenit.store.scope import Scope
from seenit.words import simplified, terms, whole


@dataclass(frozen=True)
class Weights:
    """Scores are in standard deviations of the cosines in view."""

    own_words: float
    nearby_words: float
    """Both for each nat of a word's rarity, which unlike a z-score holds at any size."""
    person: float
    question: float
    """A penalty."""
    reply: float = 0
    """These four are shares of the match of a question just before, of the two turns before, and of the next."""
    earlier: tuple[float, float] = (0, 0)
    lead_in: float = 0
    conversation: float = 0
    length: float = 0
    """For each e-fold of it, within LENGTHS."""
    same_language: float = 0
    all_words: float = 0
    """For holding every word of the query."""


# Round numbers from the middle of a flat stretch of recall on LoCoMo's first three conversations.
FOR_ENGLISH = Weights(
    own_words=0.1, nearby_words=0.25, person=3, question=0.5, reply=0.5, lead_in=0.25, conversation=0.25
)
# The same, on those in `benchmarks/conversations/languages` that are not called unseen. The multilingual model was
# taught likeness, not answering: it favours short lines and questions, and finds where a subject is raised rather than
# where it is settled.
FOR_OTHERS = Weights(
    own_words=0.02,
    nearby_words=0.1,
    person=1.2,
    question=2,
    reply=0.8,
    earlier=(0.5, 0.5),
    lead_in=0.25,
    conversation=0.25,
    length=2,
    same_language=2,
    all_words=6,
)
LENGTHS = (-1.5, 0.7)
LENGTH_DISCOUNT = 0.2  # BM25's b.
LEAST_SPREAD = 1e-4
# Rare in statements, so they would count for much, yet they only find other questions.
_ASKING = frozenset(
    re.findall(
        r"\w+",
        """what which who whom whose when where why how kind type do does did is are was were be been has have had would
        a an the of to in on at for with from by about as and or s he she they it his her their its that this""",
    )
)


class Ranking:
    def __init__(
        self, view: View, index: Index, query: str, language: str, cosines: list[np.ndarray], timing: Timing
    ) -> None:
        """`cosines` has an array for each text model. A memory goes by the first that has embedded it."""
        self._view, self._index, self._query, self._timing = view, index, query, timing
        self._weights = FOR_ENGLISH if language == ENGLISH else FOR_OTHERS
        # A filter by person picks the hits, but what others said around them is still their context.
        self._seen = index.within(replace(view.scope, entities=None))
        # Or a sentence said often enough would seem usual, and its words common.
        self._distinct = index.without_repeats(self._seen)
        self._in_language = index.in_language(language)
        own_words, self._nearby_words, self._has_all_words = self._words()
        self._match = self._meaning(cosines) + self._weights.own_words * own_words

    def scores(self) -> np.ndarray:
        """By place in the index. They mean nothing for memories out of view."""
        return (
            self._match
            + self._weights.nearby_words * self._nearby_words
            + self._weights.all_words * self._has_all_words
            + self._neighbours()
            + self._conversation()
            + self._person()
            + self._length()
            + self._weights.same_language * self._in_language
            + self._timing.said_then(self._index.at)
            - self._weights.question * self._index.ends_asking
        )

    def _meaning(self, by_model: list[np.ndarray]) -> np.ndarray:
        scores = np.zeros(len(self._seen))
        for cosines in reversed(by_model):
            if (counted := self._seen & ~np.isnan(cosines)).any():
                usual = cosines[distinct if (distinct := counted & self._distinct).any() else counted]
                scores[counted] = (cosines[counted] - usual.mean()) / (usual.std() + LEAST_SPREAD)
        return scores

    def _words(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rarity of the query's words in each memory and within two turns of it, and whether it has them all.

        It is counted here, since SQLite's BM25 would count memories that are out of view, or in other languages.
        """
        index = self._index
        peers = alike if (alike := self._distinct & self._in_language).any() else self._distinct
        (own, nearby), has_all = np.zeros((2, len(self._seen))), self._seen
        usual = max(1, index.lengths[peers].sum() / max(1, peers.sum()))
        discount = self._seen / (1 + LENGTH_DISCOUNT * (index.lengths / usual - 1))
        words = list(dict.fromkeys(terms(self._query)))
        for word in [word for word in words if word not in _ASKING] or words:
            holders = index.among(self._view.store.memories.holding(word)) & self._seen
            has_all = has_all & holders
            if found := int((holders & self._distinct).sum()):
                weights = math.log(((peers | holders & self._distinct).sum() + 1) / (found + 0.5)) * holders * discount
                before, after = _of(weights, index.previous), _of(weights, index.next)
                own += weights
                nearby += np.max([weights, before, after, _of(before, index.previous), _of(after, index.next)], axis=0)
        return own, nearby, has_all & bool(words)

    def _neighbours(self) -> np.ndarray:
        """A reply often shares no word with its question, and the next turn often names what this one was about."""
        index, weights, lent = self._index, self._weights, np.maximum(self._match, 0)
        earlier = lent * (weights.reply * index.asks + weights.earlier[0]) + weights.earlier[1] * _of(
            lent, index.previous
        )
        return _of(earlier, index.previous) + weights.lead_in * _of(lent, index.next)

    def _conversation(self) -> np.ndarray:
        best = np.zeros(len(self._seen))
        np.maximum.at(best, self._index.conversation, self._match)
        return self._weights.conversation * best[self._index.conversation]

    def _person(self) -> np.ndarray | float:
        """What those named said or appeared in, and what others said of them."""
        roster = self._view.roster
        if not (named := roster.named_in(self._query, unmet=True)):
            return 0
        theirs = self._index.within(Scope(roster.own_entities(named)))
        theirs |= self._index.telling_of(roster.entities_of(named))
        # Of someone known only in another language, nothing shares the query's words or its bonus.
        abroad = not (theirs & self._seen & self._in_language).any()
        return (self._weights.person + 2 * self._weights.same_language * abroad) * theirs

    def _length(self) -> np.ndarray | float:
        """Against what is usual in its language, since a Chinese character says more than a letter."""
        index, usual = self._index, np.ones(len(self._seen))
        if not self._weights.length:
            return 0
        for language in (ENGLISH, *index.other_languages):
            if (theirs := index.in_language(language) & self._seen).any():
                usual[theirs] = np.median(index.lengths[theirs])
        return self._weights.length * np.clip(np.log((index.lengths + 1) / (usual + 1)), *LENGTHS)


def topic(view: View, query: str) -> str:
    """The query as it is embedded: without the names of those present, since a turn's vector lacks its speaker."""
    query = simplified(query)
    names = [simplified(word) for person in view.roster.named_in(query) for word in view.roster.label(person).split()]
    if not names:
        return query
    rest = " ".join(re.sub(rf"(?:{whole(names)})(?:['’]s|的)?", "", query, flags=re.I).split())
    return rest if set(terms(rest)) - _ASKING else query


def _of(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Zero for NOWHERE."""
    return np.append(values, 0)[places]
