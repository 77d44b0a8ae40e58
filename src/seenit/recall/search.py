"""`search_node` and `search_clip`, on one ranking: dense and keyword scores fused, then the graph."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from seenit.arrays import unit
from seenit.errors import UsageError
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.recall.index import VectorIndex
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store import Store
from seenit.store.memories import Scope

MAX_QUERY = 2000
# Scores are in standard deviations of the memories in view. Chosen on LoCoMo's first two conversations.
KEYWORD_WEIGHT = 0.6
PERSON_BONUS = 2.0
NEIGHBOUR_SHARE = 0.6
CANDIDATES = 100
RERANKED = 30


class Searcher:
    def __init__(self, store: Store, models: Models, progress: Progress) -> None:
        self._store, self._models, self._progress = store, models, progress
        self._index: VectorIndex | None = None

    def search_node(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None
    ) -> list[Hit]:
        hits = _without_repeats(self._ranked(view, query, max(CANDIDATES, 2 * k), people))
        if deep and hits:
            hits = hits[: max(k, RERANKED)]
            odds = self.relevance(query, [view.passage(hit) for hit in hits])
            hits = [replace(hit, score=round((hit.score or 0) + more, 4)) for hit, more in zip(hits, odds, strict=True)]
        return sorted(hits, key=lambda hit: -(hit.score or 0))[:k]

    def search_clip(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None
    ) -> list[Hit]:
        """The events and facts of the best clips, clip by clip. A hit's score is that of its clip's best node."""
        best = {hit.id: hit.score or 0 for hit in self.search_node(view, query, RERANKED * k, deep=deep, people=people)}
        clips: dict[int, float] = {}
        for memory in sorted(self._store.memories.get(best), key=lambda memory: -best[memory.id]):
            clips.setdefault(memory.clip_id, best[memory.id])
        hits = []
        for clip_id, score in list(clips.items())[:k]:
            memories = self._store.memories.in_clip(clip_id, view.scope)
            hits += view.hits(memories, {memory.id: score for memory in memories})
        return hits

    def cited_by(self, view: View, fact: Hit) -> list[Hit]:
        return view.hits(self._store.memories.get(self._store.memories.cited_by(fact.id), view.scope))

    def following(self, view: View, event: Hit) -> list[Hit]:
        """What was said next, if anything."""
        return view.hits(self._store.memories.get(self._store.memories.next_after(event.id), view.scope))[:1]

    def relevance(self, query: str, passages: list[str]) -> list[float]:
        """The reranker's log-odds that each passage answers the query."""
        with self._models.running("reranker"):
            return self._models["reranker"].score(query, passages) if passages else []

    def _ranked(self, view: View, query: str, count: int, people: set[int] | None) -> list[Hit]:
        check_query(query)
        memories = self._store.memories
        if not memories.last_change():
            return []
        with self._models.running("text"):
            vector = unit(self._models["text"].embed([query], query=True))[0]
        with self._store.reading():
            index = self._fresh_index()
            seen = (
                np.ones(len(index.ids), bool) if view.scope == Scope() else np.isin(index.ids, memories.ids(view.scope))
            )
            if people is not None:
                seen &= self._about(view, index, people)
            ids, comparable = index.ids[seen], index.comparable[seen]
            if not len(ids):
                return []
            scores = np.zeros(len(ids))
            scores[comparable] = _standardized(index.cosines(vector)[seen][comparable])
            scores += KEYWORD_WEIGHT * _standardized(_spread(ids, memories.keyword_scores(query)))
            # A reply often shares no word with the question that it answers.
            top = {int(ids[place]): scores[place] for place in np.argsort(-scores)[:count] if scores[place] > 0}
            lent: dict[int, float] = defaultdict(float)
            for lender, neighbour in memories.neighbours(top):
                lent[neighbour] = max(lent[neighbour], top[lender])
            scores += NEIGHBOUR_SHARE * np.maximum(0, _spread(ids, list(lent.items())) - np.maximum(scores, 0))
            if named := view.roster.named_in(query, unmet=True):
                scores += PERSON_BONUS * self._about(view, index, named)[seen]
            best = {int(ids[place]): float(scores[place]) for place in np.argsort(-scores, kind="stable")[:count]}
            return view.hits(sorted(memories.get(best), key=lambda memory: -best[memory.id]), best)

    def _about(self, view: View, index: VectorIndex, people: set[int]) -> np.ndarray:
        return np.isin(index.ids, self._store.memories.ids(Scope(view.roster.own_entities(people))))

    def _fresh_index(self) -> VectorIndex:
        first = self._index is None
        self._index = self._index or VectorIndex(self._store, self._models.serving("text").identity)
        self._index.refresh()
        if first and (others := int((~self._index.comparable).sum())):
            self._progress.note(
                f"{others:,} memories were embedded by another model and match by keyword only until `seenit reindex`."
            )
        return self._index


def check_query(query: str) -> None:
    if not query.strip():
        raise UsageError("the query is empty")
    if len(query) > MAX_QUERY:
        raise UsageError(f"the query is over the limit of {MAX_QUERY:,} characters")
    if not query.isprintable() and query != query.encode(errors="replace").decode():
        raise UsageError("the query is not valid Unicode")


def _standardized(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / (scores.std() + 1e-9) if len(scores) else scores


def _spread(ids: np.ndarray, pairs: list[tuple[int, float]]) -> np.ndarray:
    """The values of (id, value) pairs in the order of `ids`, and zero for the rest."""
    values = np.zeros(len(ids))
    if pairs:
        wanted, given = np.array(pairs).T
        places = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
        present = ids[places] == wanted
        values[places[present]] = given[present]
    return values


def _without_repeats(hits: list[Hit]) -> list[Hit]:
    """A fact drawn again adds weight to its latest statement instead of taking another place."""
    groups: dict[object, list[Hit]] = defaultdict(list)
    for hit in hits:
        groups[hit.id if hit.sense else hit.text.casefold()].append(hit)
    return [
        replace(max(group, key=lambda hit: hit.at), score=round((group[0].score or 0) + math.log(len(group)) / 4, 4))
        for group in groups.values()
    ]
