"""Drawing the facts of queued clips. A clip leaves the queue only once its facts are tied into the graph."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from seenit.meaning.judge import Judge
from seenit.memorize import drafts, facts
from seenit.memorize.relating import Relating
from seenit.memorize.worth import Worth
from seenit.memorize.writer import EVENT_SENSES, Writer
from seenit.models.roles import Models
from seenit.people.roster import Roster
from seenit.people.ties import tie_clip
from seenit.recall.index import SILENCE_SECONDS
from seenit.recall.view import Filters, View
from seenit.store import Store
from seenit.store.facts import Edge
from seenit.store.memories import StoredMemory


class Conclusions:
    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models, self._writer = store, models, Writer(store, models)
        self._worth = Worth(lambda texts: np.stack([vector for _, vector in self._writer.embed(texts)]))

    def draw(self, clip_ids: Sequence[int]) -> int:
        """In one batch. Returns how many facts were added."""
        store = self._store
        with store.reading():
            said = {clip_id: self._said_in(clip_id) for clip_id in clip_ids}
            lines = [line for events in said.values() for line in self._lines(events)]
        with self._models.running("facts"):
            drawn = facts.draw(Judge(self._models["facts"]), self._worth, lines) if lines else []
        vectors = self._writer.embed([fact.text for fact in drawn])
        events, added = {line.event.id: line.event for line in lines}, []
        with store.writing():
            # While the model ran, another process may have drawn these, or replaced their events.
            ours = [clip for clip in said if store.sources.is_queued(clip) and self._said_in(clip) == said[clip]]
            for clip_id in ours:
                store.memories.remove(clip_id, None)
                for fact, (identity, vector) in zip(drawn, vectors, strict=True):
                    stated_in = events[fact.cites[-1]]
                    if stated_in.clip_id == clip_id and len(store.memories.get(fact.cites)) == len(fact.cites):
                        added.append(store.memories.add_fact(fact, stated_in))
                        store.memories.set_vector(added[-1], identity, vector)
                tie_clip(store, clip_id)
        claims, edges = self._related(added, vectors[0][0]) if added else ({}, [])
        with store.writing():
            store.facts.relate(claims, edges)
            for clip_id in ours:
                if store.sources.is_queued(clip_id) and self._said_in(clip_id) == said[clip_id]:
                    store.sources.mark(clip_id, "facts")
        return len(added)

    def _related(self, facts: list[int], text_model: str) -> tuple[dict[int, int], list[Edge]]:
        with self._store.reading():
            relating = Relating(View(self._store, self._roster, Filters()), text_model, self._store.memories.get(facts))
        with self._models.running("facts"):
            return relating.judged(Judge(self._models["facts"]))

    def _said_in(self, clip_id: int) -> list[StoredMemory]:
        return [memory for memory in self._store.memories.in_clip(clip_id) if memory.sense in EVENT_SENSES["speech"]]

    def _lines(self, events: list[StoredMemory]) -> list[drafts.Line]:
        """A clip's sentences. Its first ones may point back into the clip before."""
        if not events:
            return []
        first = events[0]
        earlier = self._store.memories.said_around(first.id, drafts.SENTENCES_OF_CONTEXT, 0)[:-1]
        known = [*(event for event in earlier if first.at - event.at <= SILENCE_SECONDS), *events]
        mentions = self._store.sightings.mentioned(event.id for event in known)
        speakers = {m.memory_id: m.entity and self._roster.person_of(m.entity) for m in mentions if m.role == "speaker"}
        return [line for line in drafts.lines(known, speakers) if line.event.clip_id == first.clip_id]

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self._store, self._models.config.links)
