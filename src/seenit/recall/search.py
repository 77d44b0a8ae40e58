"""`search_node` and `search_clip`, on one ranking, with a reranker for a deep search."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from seenit.config import Role
from seenit.dates import Period
from seenit.errors import UsageError
from seenit.languages import ENGLISH, as_given, detect
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.recall.index import Index
from seenit.recall.ranking import Ranking, topic
from seenit.recall.spaces import Spaces, embed, role_for
from seenit.recall.standing import Standing
from seenit.recall.timing import Timing
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store import Store
from seenit.store.scope import Scope
from seenit.words import simplified, terms

MAX_QUERY = 2000
CANDIDATES = 100

# On LoCoMo's first three conversations, reranking more found no more, and the reranker's full weight found less.
RERANKED, RERANKER_WEIGHT = 30, 0.5
ALWAYS_RERANKED = 20
_QUESTION = re.compile(r"[^.!?。！？]{1,200}[?？]")


class Searcher:
    def __init__(self, store: Store, models: Models, progress: Progress) -> None:
        self._store, self._models = store, models
        self._index = Index(store)
        self._spaces = Spaces(store, models, progress, self._index)

    def search_node(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None
    ) -> list[Hit]:
        hits = self._distinct(view, query, max(k, RERANKED), people)[: max(k, RERANKED)]
        # The multilingual vectors are the weaker, so a query in another language is always reranked.
        best = hits if deep else hits[:ALWAYS_RERANKED] if hits and self.language(view, query) != ENGLISH else []
        if best:
            odds = self.relevance_in_context(view, query, best)
            odds += [min(odds)] * (len(hits) - len(best))
            hits = [
                replace(hit, score=round((hit.score or 0) + RERANKER_WEIGHT * more, 4))
                for hit, more in zip(hits, odds, strict=True)
            ]
        return sorted(hits, key=lambda hit: -(hit.score or 0))[:k]

    def search_clip(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None, past: int = 0
    ) -> list[Hit]:
        """The events and facts of the best clips after `past`. A hit's score is that of its clip's best node."""
        nodes = self.search_node(view, query, RERANKED * (past + k), deep=deep, people=people)
        best = {hit.id: hit.score or 0 for hit in nodes}
        clips: dict[int, float] = {}
        for memory in sorted(self._store.memories.get(best), key=lambda memory: -best[memory.id]):
            clips.setdefault(memory.clip_id, best[memory.id])
        hits = []
        for clip_id, score in list(clips.items())[past : past + k]:
            memories = self._store.memories.in_clip(clip_id, view.scope)
            hits += view.hits(memories, {memory.id: score for memory in memories})
        return hits

    def language(self, view: View, query: str) -> str:
        """That of a query. A word or two that could be either is taken for the language that most memories are in."""
        (index := self._index).refresh()
        usual = index.other_languages[0] if 2 * index.foreign.sum() > len(index.ids) else ENGLISH
        return (
            as_given(query, view.language) if view.language else detect(query, usual, {ENGLISH, *index.other_languages})
        )

    def languages(self, view: View) -> list[str]:
        """Those of the memories in view."""
        with self._store.reading():
            (index := self._index).refresh()
            inside = index.within(view.scope)
        return [each for each in (ENGLISH, *index.other_languages) if (inside & index.in_language(each)).any()]

    def period(self, view: View, text: str) -> Period | None:
        """The first date in the text. One that recurs ("on Saturday") is the latest that has anything in view."""
        return next(iter(Timing(view, text, self.language(view, text)).periods), None)

    def relevance(self, query: str, passages: list[str], languages: Iterable[str] = ()) -> list[float]:
        """A reranker's log-odds that each passage answers the query. `languages` are theirs, if not English."""
        models = self._models
        role: Role = (
            "reranker" if all(models.reads("reranker", each) for each in languages) else "multilingual_reranker"
        )
        if not passages or models.lack(role):
            return [0.0] * len(passages)
        with models.running("reranker"):
            return models[role].score(simplified(query), list(map(simplified, passages)))

    def likeness(self, query: str, passages: list[str], languages: Iterable[str]) -> list[float]:
        """Their cosines, by a text model that reads these languages, or with none the share of its words in each."""
        models, role = self._models, role_for(self._models, languages)
        if not passages or models.lack(role):
            asked = {term for term in terms(query) if len(term) > 1}
            return [len(asked.intersection(terms(passage))) / max(1, len(asked)) for passage in passages]
        return (embed(models, role, passages) @ embed(models, role, [query], query=True)[0]).tolist()

    def relevance_in_context(self, view: View, query: str, hits: Sequence[Hit]) -> list[float]:
        """Each hit is read after the question that it may answer. The whole turn before costs more and finds less."""
        with self._store.reading():
            self._index.refresh()
            before = self._index.asked_before([hit.id for hit in hits if hit.sense])
            turns = view.hits(self._store.memories.get(before.values(), replace(view.scope, entities=None)))
        asked = {
            turn.id: view.passage(replace(turn, text=questions[-1].strip())) + " "
            for turn in turns
            if (questions := _QUESTION.findall(turn.text[-MAX_QUERY:]))
        }
        passages = [asked.get(before.get(hit.id, 0), "") + view.passage(hit) for hit in hits]
        languages = {self.language(view, query), *map(view.language_of, [*hits, *turns])}
        return self.relevance(query, passages, languages)

    def every_mention(self, view: View, query: str, k: int, *, people: set[int] | None = None) -> list[Hit]:
        """With no repeat folded away, for counting. A fact stands for an event that says no more."""
        hits = self._ranked(view, query, people)(2 * k)
        return Standing(view, query, hits).each_once()[:k]

    def _distinct(self, view: View, query: str, k: int, people: set[int] | None) -> list[Hit]:
        """Repeats may fill any number of the best places, so the search widens until it has enough else."""
        best, count = self._ranked(view, query, people), max(CANDIDATES, 2 * k)
        while True:
            hits = best(count)
            with self._store.reading():
                standing = Standing(view, query, hits)
                if len(folded := standing.folded()) >= k or len(hits) < count:
                    return folded if people else standing.with_causes(folded)
            count *= 3

    def _ranked(self, view: View, query: str, people: set[int] | None) -> Callable[[int], list[Hit]]:
        """Scores every memory, and returns a way to get so many of the best."""
        check_query(query)
        memories = self._store.memories
        if not memories.last_change():
            return lambda count: []
        language = self.language(view, query)
        vectors = self._spaces.embed_query(topic(view, query), language, only_english=view.scope.language == ENGLISH)
        with self._store.reading():
            (index := self._index).refresh()
            cosines = [self._spaces.cosines(role, vector) for role, vector in vectors.items()]
            wanted = index.within(view.scope)
            if people is not None:
                wanted &= index.within(Scope(view.roster.own_entities(people)))
            timing = Timing(view, query, language)
            ids, scores = index.ids[wanted], Ranking(view, index, query, language, cosines, timing).scores()[wanted]

        def best(count: int) -> list[Hit]:
            places = _highest(scores, count)
            found = dict(zip(ids[places].tolist(), scores[places].tolist(), strict=True))
            with self._store.reading():
                # Terms that need a memory's text are added for the candidates alone.
                candidates = memories.get(found)
                for memory in candidates:
                    found[memory.id] += timing.speaks_of_then(memory)
                return view.hits(sorted(candidates, key=lambda memory: -found[memory.id]), found)

        return best


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    """Their places, the best first, and of equals the earlier."""
    places = np.flatnonzero(scores >= (np.partition(scores, -count)[-count] if count < len(scores) else -np.inf))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def check_query(query: str) -> None:
    if not query.strip():
        raise UsageError("the query is empty")
    if len(query) > MAX_QUERY:
        raise UsageError(f"the query is over the limit of {MAX_QUERY:,} characters")
    if not query.isprintable() and query != query.encode(errors="replace").decode():
        raise UsageError("the query is not valid Unicode")
