"""Writes to the graph, a clip to a transaction. Every model call is made before the transaction opens."""

from collections.abc import Sequence

from seenit.arrays import Floats, unit
from seenit.config import Role
from seenit.media.clips import Clip
from seenit.models.roles import Models
from seenit.observations import SPEAKER, Event
from seenit.people.anchors import moor
from seenit.people.matching import Matcher, reconsider
from seenit.people.name_votes import is_placeholder
from seenit.people.ties import tie_clip
from seenit.perceive.perceiver import Perceived
from seenit.store import Store

EVENT_SENSES = {"speech": ("speech", "note"), "scenes": ("scene",), "screen": ("screen",)}
# The sense that makes each kind of sighting, and the role that embeds it.
SIGHTING_KINDS: dict[str, tuple[str, Role]] = {
    "face": ("faces", "faces"),
    "voice": ("voices", "voices"),
    "place": ("scenes", "views"),
    "object": ("scenes", "views"),
}


class Writer:
    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models

    def embed(self, texts: Sequence[str]) -> list[tuple[str, Floats]]:
        """Each text's vector, after the identity of the model that made it."""
        if not texts:
            return []
        with self._models.running("text"):
            vectors = unit(self._models["text"].embed([text.replace(SPEAKER, "Someone") for text in texts]))
        return [(self._models.serving("text").identity, vector) for vector in vectors]

    def matcher(self, kind: str) -> Matcher:
        role = SIGHTING_KINDS[kind][1]
        return Matcher(self._store, kind, self._models.serving(role).identity, self._models.scale(role))

    def write_clip(self, source_id: int, clip: Clip, senses: frozenset[str], found: Perceived, *, redo: bool) -> int:
        """Store what these senses found, in place of what they found before if `redo`. Returns the events added."""
        store, models = self._store, self._models
        vectors = self.embed([event.text for event in found.events])
        matchers = {kind: self.matcher(kind) for kind in SIGHTING_KINDS if any(s.kind == kind for s in found.sightings)}
        with models.running("store"), store.writing():
            number = store.sources.next_clip_number(source_id) if clip.number is None else clip.number
            clip_id = store.sources.put_clip(source_id, number, clip.start, clip.end)
            already = store.sources.senses_run(clip_id)
            if redo:
                self._erase(clip_id, senses)
            else:
                senses -= already  # Another process may have got here first.
            began_at = store.sources.get(source_id).began_at
            kept = {name for sense in senses for name in EVENT_SENSES.get(sense, ())}
            events = [pair for pair in zip(found.events, vectors, strict=True) if pair[0].sense in kept]
            for event, (identity, vector) in events:
                store.memories.set_vector(self._add_event(source_id, clip_id, event, began_at), identity, vector)
            matchers = {kind: matcher for kind, matcher in matchers.items() if SIGHTING_KINDS[kind][0] in senses}
            for sighting in found.sightings:
                if sighting.kind in matchers:
                    store.sightings.add(clip_id, sighting, began_at + sighting.start, matchers[sighting.kind].model)
            store.memories.chain(clip_id)
            tie_clip(store, clip_id)
            moor(store, source_id)
            for matcher in matchers.values():
                matcher.revise(clip_id)
            if matchers.keys() & {"face", "voice"}:
                reconsider(store, clip_id)
            for sense in senses - {"facts"}:
                store.sources.mark(clip_id, sense)
            if "facts" in senses or ("speech" in senses and "facts" in already):
                store.sources.mark(clip_id, "facts", done=False)
        return len(events)

    def _add_event(self, source_id: int, clip_id: int, event: Event, began_at: float) -> int:
        at = began_at + event.start if event.at is None else event.at
        memory_id = self._store.memories.add_event(clip_id, event, at)
        names = [("tag", {"name": event.tag})] if event.tag else []
        names += [
            ("mention", named) for named in event.extra.get("names", ()) if named["use"] not in ("own", "caption")
        ]
        for kind, named in names:
            # "Speaker 2" means someone only within its own transcript, and which Tom is meant depends on where.
            local = kind == "mention" or is_placeholder(named["name"])
            entity = self._store.entities.labelled(kind, named["name"].casefold(), source_id, local=local)
            sighting_id = self._store.sightings.add_name(kind, clip_id, event, at, named | {"event": memory_id})
            self._store.entities.assign([sighting_id], entity)
        return memory_id

    def _erase(self, clip_id: int, senses: frozenset[str]) -> None:
        store = self._store
        touched = store.entities.in_clips([clip_id])
        for sense in senses:
            for name in EVENT_SENSES.get(sense, ()):
                store.memories.remove(clip_id, name)
        if "speech" in senses:
            store.memories.remove(clip_id, None)
            store.sightings.remove(clip_id, "tag")
            store.sightings.remove(clip_id, "mention")
        for kind, (sense, _) in SIGHTING_KINDS.items():
            if sense in senses:
                store.sightings.remove(clip_id, kind)
        store.entities.recount(touched)
