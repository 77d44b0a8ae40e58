"""Drawing the facts of queued clips. A clip leaves the queue only once its facts are tied into the graph."""

from collections.abc import Sequence
from functools import cached_property, partial

from seenit.languages import ENGLISH
from seenit.meaning.judge import Judge
from seenit.memorize import drafts, facts
from seenit.memorize.embedding import vectors_of
from seenit.memorize.large import support
from seenit.memorize.relating import Relating
from seenit.memorize.worth import Worth
from seenit.memorize.writer import EVENT_SENSES
from seenit.models.roles import Models
from seenit.observations import Fact
from seenit.people.own_voice import said_by_the_agent
from seenit.people.roster import Roster
from seenit.people.ties import tie_clip
from seenit.recall.index import SILENCE_SECONDS
from seenit.recall.spaces import embed
from seenit.recall.view import Filters, View
from seenit.store import Store
from seenit.store.embeddings import Space
from seenit.store.facts import Edge
from seenit.store.memories import StoredMemory

Material = tuple[list[StoredMemory], list[Fact] | None]
"""What was said in a clip, and what a large model has proposed, if one has read it."""


class Conclusions:
    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models
        self._worth = Worth(partial(embed, models, "text"))
        self._reads = partial(models.reads, "facts")
        self.unsupported = 0

    def draw(self, clip_ids: Sequence[int]) -> int:
        """In one batch. Returns how many facts were added."""
        store = self._store
        with store.reading():
            material = {clip_id: self._material(clip_id) for clip_id in clip_ids}
            lines = [line for said, proposed in material.values() if proposed is None for line in self._lines(said)]
            tried = [
                case
                for clip_id, (_, proposed) in material.items()
                for case in support.cases(self._view(), clip_id, proposed or ())
            ]
        with self._models.running("facts"):
            drawn = support.borne_out(tried, self._judge, self._reads)
            self.unsupported += len(tried) - len(drawn)
            if lines:
                drawn += facts.draw(self._judge(), self._worth, lines)
        vectors = vectors_of(store, self._models, [(fact.text, fact.language) for fact in drawn])
        added = []
        with store.writing():
            ours = [clip for clip in material if self._is_ours(clip, material[clip])]
            events = {event.id: event for event in store.memories.get(each for fact in drawn for each in fact.cites)}
            for own in said_by_the_agent(store, self._roster, (fact.cites[-1] for fact in drawn)):
                del events[own]  # A large model proposes facts from every line.
            for clip_id in ours:
                store.memories.remove(clip_id, None)
                for fact, vector in zip(drawn, vectors, strict=True):
                    stated_in = events[fact.cites[-1]] if events.keys() >= set(fact.cites) else None
                    if stated_in and stated_in.clip_id == clip_id and not store.markers.bars_facts(stated_in):
                        added.append(store.memories.add_fact(fact, stated_in))
                        store.embeddings.put(added[-1], vector)
                tie_clip(store, clip_id)
        shared = [space for space in vectors[0] if all(space in each for each in vectors)] if added else []
        claims, edges = self._related(added, shared[0]) if shared else ({}, [])
        with store.writing():
            store.facts.relate(claims, edges)
            for clip_id in ours:
                if self._is_ours(clip_id, material[clip_id]):
                    store.sources.mark(clip_id, "facts")
                    if material[clip_id][1] is not None:
                        store.backlog.propose(clip_id, None)
        return len(added)

    def _related(self, facts: list[int], space: Space) -> tuple[dict[int, int], list[Edge]]:
        with self._store.reading():
            relating = Relating(self._view(), space, self._store.memories.get(facts), self._reads)
        with self._models.running("facts"):
            return relating.judged(self._judge)

    def _is_ours(self, clip_id: int, material: Material) -> bool:
        """While a model ran, another process may have drawn these, or replaced their events."""
        return self._store.sources.is_queued(clip_id) and self._material(clip_id) == material

    def _material(self, clip_id: int) -> Material:
        said = [memory for memory in self._store.memories.in_clip(clip_id) if memory.sense in EVENT_SENSES["speech"]]
        return said, self._store.backlog.proposed(clip_id)

    def _lines(self, events: list[StoredMemory]) -> list[drafts.Line]:
        """A clip's English sentences. Its first ones may point back into the clip before."""
        if not events:
            return []
        first = events[0]
        earlier = self._store.memories.said_around(first.id, drafts.SENTENCES_OF_CONTEXT, 0)[:-1]
        known = [*(event for event in earlier if first.at - event.at <= SILENCE_SECONDS), *events]
        known = [event for event in known if event.language == ENGLISH]
        mentions = self._store.sightings.mentioned(event.id for event in known)
        speakers = {m.memory_id: m.entity and self._roster.person_of(m.entity) for m in mentions if m.role == "speaker"}
        wanted = {event.id for event in events} - said_by_the_agent(self._store, self._roster, speakers)
        return [line for line in drafts.lines(known, speakers) if line.event.id in wanted]

    def _judge(self) -> Judge:
        return Judge(self._models["facts"])

    def _view(self) -> View:
        return View(self._store, self._roster, Filters())

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self._store, self._models.config.links)
