"""What a hit's place among the facts does to its rank: repeats, decay, being outdated, polarity and causes."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from seenit.meaning.grammar import NEGATION, is_in_the_past, sentences
from seenit.recall.claims import Claim
from seenit.recall.view import View
from seenit.results import Hit
from seenit.words import terms

# In the units of `Ranking`, where a named speaker is worth 3. Set by hand, to settle near ties and no more.
REPEAT_BONUS, MOST_REPEATS = 0.3, 20  # For each e-fold of weight.
DECAY, HALF_LIFE_SECONDS = 1.0, 90 * 86_400  # Each repeat lengthens the half-life by as much again.
OUTDATED_PENALTY = 1.5
POLARITY_BONUS = 1.0
# A repeat this far behind the best lies outside the date that was asked for.
ON_ANOTHER_DAY = 1.9
# A cause or an effect of one of the best few hits comes this far behind it, by whether a cause is asked for.
LENDERS, CAUSE_GAP = 3, {True: 1.0, False: 2.5}

_ASKS_FOR_A_CAUSE = re.compile(r"\b(?:why|how come|because|cause[ds]?|reason|result|c[ao]me of|le[a]?d to)\b", re.I)


class Standing:
    def __init__(self, view: View, query: str, hits: Sequence[Hit]) -> None:
        self._view, self._query, self._hits = view, query, hits
        stated = view.store.facts.stated_in(hit.id for hit in hits if hit.sense and len(sentences(hit.text)) == 1)
        self._facts = dict(stated) | {hit.id: hit.id for hit in hits if not hit.sense}
        view.claims.look_up(self._facts.values())

    def folded(self) -> list[Hit]:
        """The best first. Whatever was said more than once takes one place, with its latest statement."""
        groups: dict[object, list[Hit]] = defaultdict(list)
        for hit in self._hits:
            groups[self._what_it_says(hit)].append(hit)
        now = self._view.store.memories.latest_time(replace(self._view.scope, entities=None, sources=None)) or 0
        best = []
        for group in groups.values():
            top = max(map(_score, group))
            shown = max(
                (hit for hit in group if _score(hit) > top - ON_ANOTHER_DAY), key=lambda hit: (not hit.sense, hit.at)
            )
            best.append(replace(shown, score=round(top + self._term(shown, now), 4)))
        return sorted(best, key=lambda hit: -_score(hit))

    def each_once(self) -> list[Hit]:
        once: dict[int, Hit] = {}
        for hit in self._hits:
            if (key := self._facts.get(hit.id, hit.id)) not in once or not hit.sense:
                once[key] = hit
        return list(once.values())

    def with_causes(self, ranked: list[Hit]) -> list[Hit]:
        """A cause may share no word with its effect, and so with the query."""
        view = self._view
        lenders = {self._facts[hit.id]: _score(hit) for hit in reversed(ranked[:LENDERS]) if hit.id in self._facts}
        lent = {
            other: lenders[one] - CAUSE_GAP[bool(_ASKS_FOR_A_CAUSE.search(self._query))]
            for edge in view.store.facts.edges(lenders, ["causes"], view.scope.before or math.inf)
            for one, other in (edge[:2], edge[1::-1])
            if one in lenders
        }
        linked = view.hits(view.store.memories.get(lent, view.scope), lent)
        kept = {hit.id: hit for hit in sorted([*ranked, *linked], key=_score)}
        return sorted(kept.values(), key=lambda hit: -_score(hit))

    def _what_it_says(self, hit: Hit) -> object:
        if (claim := self._claim(hit)) and len(claim.statements) > 1:
            return claim
        return hit.id if hit.sense == "scene" else (hit.sense, hit.speaker, *terms(hit.text))

    def _claim(self, hit: Hit) -> Claim | None:
        claim = self._view.claims[self._facts[hit.id]] if hit.id in self._facts else None
        return claim if claim and claim.statements else None

    def _term(self, hit: Hit, now: float) -> float:
        """An event shares in the standing of the fact that it states. A fresh one gains what a stale one loses."""
        if not (claim := self._claim(hit)):
            return 0
        weight = min(max(claim.weight, 1), MOST_REPEATS)
        term = REPEAT_BONUS * math.log(weight)
        if NEGATION.search(self._query) and not claim.statements[-1].affirmed:
            term += POLARITY_BONUS
        if is_in_the_past(self._query):
            return term - OUTDATED_PENALTY * claim.outvoted
        faded = 1 - 0.5 ** (max(0, now - claim.latest[0]) / (HALF_LIFE_SECONDS * weight))
        return term - OUTDATED_PENALTY * (not claim.current) + DECAY * (0.5 - faded)


def _score(hit: Hit) -> float:
    return hit.score or 0
