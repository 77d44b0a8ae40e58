"""`search_node` and `search_clip`, on one ranking, with a reranker for a deep search."""

import re
from dataclasses import replace

import numpy as np

from seenit.arrays import unit
from seenit.dates import Period
from seenit.errors import UsageError
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.recall.index import Index
from seenit.recall.ranking import Ranking, topic
from seenit.recall.standing import Standing
from seenit.recall.timing import Timing
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store import Store
from seenit.store.memories import Scope

MAX_QUERY = 2000
CANDIDATES = 100
# On LoCoMo's first three conversations, reranking more found no more, and the reranker's full weight found less.
RERANKED, RERANKER_WEIGHT = 30, 0.5
_QUESTION = re.compile(r"[^.!?。！？]{1,200}[?？]")


class Searcher:
    def __init__(self, store: Store, models: Models, progress: Progress) -> None:
        self._store, self._models, self._progress = store, models, progress
        self._index: Index | None = None

    def search_node(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None
    ) -> list[Hit]:
        hits = self._distinct(view, query, max(k, RERANKED), people)
        if deep and hits:
            hits = hits[: max(k, RERANKED)]
            odds = self.relevance(query, self._in_context(view, hits))
            hits = [
                replace(hit, score=round((hit.score or 0) + RERANKER_WEIGHT * more, 4))
                for hit, more in zip(hits, odds, strict=True)
            ]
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

    def period(self, view: View, text: str) -> Period | None:
        """The first date in the text. One that recurs ("on Saturday") is the latest that has anything in view."""
        return next(iter(Timing(view, text).periods), None)

    def relevance(self, query: str, passages: list[str]) -> list[float]:
        """The reranker's log-odds that each passage answers the query."""
        with self._models.running("reranker"):
            return self._models["reranker"].score(query, passages) if passages else []

    def every_mention(self, view: View, query: str, k: int, *, people: set[int] | None = None) -> list[Hit]:
        """With no repeat folded away, for counting. A fact stands for an event that says no more."""
        hits = self._ranked(view, query, 2 * k, people)
        return Standing(view, query, hits).each_once()[:k]

    def _distinct(self, view: View, query: str, k: int, people: set[int] | None) -> list[Hit]:
        """Repeats may fill any number of the best places, so the search widens until it has enough else."""
        count = max(CANDIDATES, 2 * k)
        while True:
            hits = self._ranked(view, query, count, people)
            with self._store.reading():
                standing = Standing(view, query, hits)
                if len(folded := standing.folded()) >= k or len(hits) < count:
                    return folded if people else standing.with_causes(folded)
            count *= 8

    def _ranked(self, view: View, query: str, count: int, people: set[int] | None) -> list[Hit]:
        check_query(query)
        memories = self._store.memories
        if not memories.last_change():
            return []
        with self._models.running("text"):
            vector = unit(self._models["text"].embed([topic(view, query)], query=True))[0]
        with self._store.reading():
            index = self._fresh_index()
            wanted = index.within(view.scope)
            if people is not None:
                wanted &= index.within(Scope(view.roster.own_entities(people)))
            timing, places = Timing(view, query), np.flatnonzero(wanted)
            scores = Ranking(view, index, query, vector, timing).scores()
            best = {
                int(index.ids[p]): float(scores[p]) for p in places[np.argsort(-scores[places], kind="stable")[:count]]
            }
            # Terms that need a memory's text are added for the candidates alone.
            candidates = memories.get(best)
            for memory in candidates:
                best[memory.id] += timing.speaks_of_then(memory)
            return view.hits(sorted(candidates, key=lambda memory: -best[memory.id]), best)

    def _in_context(self, view: View, hits: list[Hit]) -> list[str]:
        """Each hit after the question that it may answer. The whole turn before costs twice as much and finds less."""
        with self._store.reading():
            before = self._fresh_index().asked_before([hit.id for hit in hits if hit.sense])
            turns = view.hits(self._store.memories.get(before.values(), replace(view.scope, entities=None)))
        asked = {
            turn.id: view.passage(replace(turn, text=questions[-1].strip())) + " "
            for turn in turns
            if (questions := _QUESTION.findall(turn.text[-MAX_QUERY:]))
        }
        return [asked.get(before.get(hit.id, 0), "") + view.passage(hit) for hit in hits]

    def _fresh_index(self) -> Index:
        first = self._index is None
        self._index = self._index or Index(self._store, self._models.serving("text").identity)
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
