"""Writes to the graph, a clip to a transaction. Every model call is made before the transaction opens."""

from dataclasses import replace

from seenit.config import Role
from seenit.media.clips import Clip
from seenit.memorize import ignoring
from seenit.memorize.embedding import vectors_of
from seenit.models.roles import Models
from seenit.observations import Event, Sighting
from seenit.people.anchors import moor
from seenit.people.matching import Matcher, reconsider
from seenit.people.name_votes import is_placeholder
from seenit.people.roster import Roster
from seenit.people.ties import tie_clip
from seenit.perceive.perceiver import Perceived
from seenit.senses import HEARING
from seenit.store import Store
from seenit.store.entities import RECENT
from seenit.store.markers import TEXT_KINDS, Stretch
from seenit.store.sightings import StoredSighting
from seenit.words import folded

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

    def matcher(self, kind: str) -> Matcher:
        role = SIGHTING_KINDS[kind][1]
        return Matcher(self._store, kind, self._models.serving(role).identity, self._models.scale(role))

    def write_clip(
        self, source_id: int, clip: Clip, senses: frozenset[str], found: Perceived, *, redo: bool
    ) -> tuple[int, int]:
        """Store what these senses found, in place of their earlier finds if `redo`. Returns the clip and its gain.

        Both are 0 if the source has been forgotten meanwhile.
        """
        store, models = self._store, self._models
        vectors = vectors_of(store, models, [(event.text, event.language) for event in found.events])
        matchers = {kind: self.matcher(kind) for kind in SIGHTING_KINDS if any(s.kind == kind for s in found.sightings)}
        with models.running("store"), store.writing():
            if store.markers.is_gone(source_id):
                return 0, 0
            source = store.sources.get(source_id)
            forgotten = [] if source.kind in TEXT_KINDS else store.markers.within(source_id, clip.start, clip.end)
            number = store.sources.next_clip_number(source_id) if clip.number is None else clip.number
            clip_id = store.sources.put_clip(source_id, number, clip.start, clip.end)
            already = store.sources.senses_run(clip_id)
            if not redo:
                senses -= already  # Another process may have got here first.
            elif forgotten:  # A second look might find what was forgotten at other times than the first did.
                senses, redo = senses - (already - {"facts"}), False
            wary = store.corrections.has_mark("ignored")
            found, unwanted = self._heeded(clip_id, senses, found, matchers.get("voice")) if wary else (found, [])
            orphaned = redo and self._erase(clip_id, senses)
            began_at = source.began_at
            kept = {name for sense in senses for name in EVENT_SENSES.get(sense, ())}
            events = [pair for pair in zip(found.events, vectors, strict=True) if pair[0].sense in kept]
            events = [pair for pair in events if is_outside(pair[0], forgotten) and pair[0] not in unwanted]
            for event, vector in events:
                store.embeddings.put(self._add_event(source_id, clip_id, event, began_at), vector)
            if found.footage is not None and (senses or redo) and not forgotten:
                store.backlog.set_footage(clip_id, found.footage)
            matchers = {kind: matcher for kind, matcher in matchers.items() if SIGHTING_KINDS[kind][0] in senses}
            for sighting in found.sightings:
                if sighting.kind in matchers and is_outside(sighting, forgotten):
                    store.sightings.add(clip_id, sighting, began_at + sighting.start, matchers[sighting.kind].model)
            if forgotten:  # A live clip that was still being recorded when its time was forgotten.
                store.kept.remove([clip_id])
            store.memories.chain(clip_id)
            tie_clip(store, clip_id)
            moor(store, source_id)
            for matcher in matchers.values():
                matcher.revise(clip_id)
            if matchers.keys() & {"face", "voice"}:
                reconsider(store, clip_id)
            if wary:
                store.sightings.thin_ignored(RECENT)
            for sense in senses - {"facts"}:
                store.sources.mark(clip_id, sense)
            if "facts" in senses or (("speech" in senses or orphaned) and "facts" in already):
                store.sources.mark(clip_id, "facts", done=False)
                store.backlog.propose(clip_id, None)
        return clip_id, len(events)

    def _heeded(
        self, clip_id: int, senses: frozenset[str], found: Perceived, voices: Matcher | None
    ) -> tuple[Perceived, list[Event]]:
        """With the turns of ignored voices flagged, and then their lines, which are never to reach the file."""
        if not senses & HEARING:
            return found, []
        ignored = Roster(self._store, self._models.config.links).marked("ignored")
        turns = self._store.sightings.in_clip(clip_id)
        if voices and "voices" in senses:
            found = replace(found, sightings=ignoring.flagged(found.sightings, voices, ignored))
            turns = [StoredSighting.standing_for(each, number) for number, each in enumerate(found.sightings)]
        turns = [each for each in turns if each.kind == "voice"]
        return found, [event for event in found.events if ignoring.is_ignored(event, turns, ignored)]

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
            entity = self._store.entities.labelled(kind, folded(named["name"]), source_id, local=local)
            sighting_id = self._store.sightings.add_name(kind, clip_id, event, at, named | {"event": memory_id})
            self._store.entities.assign([sighting_id], entity)
        return memory_id

    def _erase(self, clip_id: int, senses: frozenset[str]) -> bool:
        """True if facts went with the events that they rested on."""
        store = self._store
        # A large model's facts may cite what was seen, too.
        orphaned = bool(senses & EVENT_SENSES.keys()) and (
            "speech" in senses or any(each.written and not each.sense for each in store.memories.in_clip(clip_id))
        )
        if orphaned:
            store.memories.remove(clip_id, None)
        if "scenes" in senses:
            store.backlog.set_footage(clip_id, [])
        touched = store.entities.in_clips([clip_id])
        for sense in senses:
            for name in EVENT_SENSES.get(sense, ()):
                store.memories.remove(clip_id, name)
        if "speech" in senses:
            store.sightings.remove(clip_id, "tag")
            store.sightings.remove(clip_id, "mention")
        for kind, (sense, _) in SIGHTING_KINDS.items():
            if sense in senses:
                store.sightings.remove(clip_id, kind)
        store.entities.recount(touched)
        return orphaned


def is_outside(found: Event | Sighting, forgotten: list[Stretch]) -> bool:
    return not any(stretch.meets(found.start, found.end) for stretch in forgotten)
