"""What a call to `forget` takes. Working it out writes nothing, so a preview and the erasure agree."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from seenit.memorize.forgetting.names import Names
from seenit.paths import uploads_folder
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.forgetting import Trace
from seenit.store.markers import TEXT_KINDS, Stretch
from seenit.store.scope import EVERYTHING, Scope
from seenit.store.sources import StoredSource

# A stream whose last clip ended this lately may be holding the next.
UNRECORDED_SECONDS = 60


class Plan:
    def __init__(self, store: Store, roster: Roster, scope: Scope, person: int | None, ids: set[int] | None) -> None:
        self._store, self.roster, self.scope, self.person = store, roster, scope, person
        self.sources = {source.id: source for source in store.sources.all()}
        self.is_blanket = person is None and ids is None
        """All of a source or a period goes, whether or not anything was perceived in it."""
        picked, met = self._selected(ids)
        self.events = [memory for memory in picked if memory.kind != "fact"]
        event_ids = {event.id for event in self.events}
        facts = {memory.id for memory in picked} - event_ids
        self.facts = store.forgetting.memories(EVERYTHING, facts.union(store.forgetting.resting_on(event_ids)))
        self.barred = {fact.event for fact in self.facts if fact.id in facts and fact.event} - event_ids
        """The events that stay, though a fact that they state was picked."""
        self.periods = dict(self._periods())
        self.clips = {trace.clip for trace in (*self.events, *met)}
        self.clips.update(c for each, span in self.periods.items() for c in store.forgetting.clips_during(each, *span))
        # One that began before the period is kept for what it ties together there, and loses only its sample.
        self.sightings = [each for each in met if scope.after is None or each.at >= scope.after]
        self.samples = {each.id for each in met}
        self.frames: set[int] = set()
        self._add_copies(met, event_ids)
        self.heirs = store.forgetting.heirs([each.id for each in self.sightings])
        self.whole = self._wholly_forgotten()
        self.clips.update(clip for source in self.whole for clip in store.sources.clip_ids(source.id))
        self.kept = sorted({*store.forgetting.kept(self.clips), *self._leading_in(met)})

    @cached_property
    def gone(self) -> list[int]:
        """The people of whom nothing is left."""
        emptied = {entity for entity, heir in self.heirs.items() if heir is None}
        return sorted(p for p in self.roster.people_of(emptied) if self.roster.entities_of([p]) <= emptied)

    @cached_property
    def losing(self) -> list[StoredSource]:
        ids = {trace.source for trace in (*self.events, *self.facts, *self.sightings)}
        ids.update(source.id for source in self.whole)
        ids.update(each for each, period in self.periods.items() if self._is_being_recorded(each, period))
        ids.update(clip.source_id for clip in map(self._store.sources.clip, self.kept) if clip)
        return [self.sources[each] for each in sorted(ids)]

    @cached_property
    def uploads(self) -> list[Path]:
        """Those of the sources that go, with any second upload of the same content."""
        from seenit.sources.files import fingerprint, printable

        names = {source.name for source in self.whole}
        contents = {(source.size, source.fingerprint) for source in self.whole}
        sizes = {size for size, _ in contents}
        files = uploads_folder(self._store.database.path).glob("*/*") if self.whole else ()
        return [
            file
            for file, size in ((file, file.stat().st_size) for file in files if file.is_file())
            if printable(file) in names or (size in sizes and (size, fingerprint(file, size)) in contents)
        ]

    def stretches(self) -> dict[int, list[Stretch]]:
        """For each source that stays and could be watched again, what it is never to give again."""
        found = defaultdict(list, {source: [period] for source, period in self.periods.items()})
        for trace in (*self.events, *self.sightings):
            found[trace.source].append(Stretch(trace.start, trace.end))
        whole = {source.id for source in self.whole}
        return {
            each: spans for each, spans in found.items() if each not in whole and self.sources[each].kind != "notes"
        }

    def _selected(self, ids: set[int] | None) -> tuple[list[Trace], list[Trace]]:
        """Memories, and sightings other than tags and mentions, which go with their events."""
        forgetting, theirs = self._store.forgetting, None
        by_id = ids is not None
        if self.person is not None:
            theirs = [member.id for member in self._store.entities.members(self.roster.entities_of([self.person]))]
            theirs += forgetting.strays(theirs)
            about = self._about(self.person, forgetting.sightings(EVERYTHING, theirs))
            ids = about if ids is None else ids & about
        met = [] if by_id else forgetting.sightings(self.scope, theirs)
        return forgetting.memories(self.scope, ids), [each for each in met if each.event is None]

    def _about(self, person: int, sightings: list[Trace]) -> set[int]:
        store = self._store
        ids = {
            *store.forgetting.tied_to(each.id for each in sightings),
            *Names(store, self.roster, {person}).memories(),
        }
        ids.update(each.event for each in sightings if each.event)
        faces, voices = (_Moments(each for each in sightings if each.kind == kind) for kind in ("face", "voice"))
        around = store.forgetting.memories_in({each.clip for each in sightings if each.event is None})
        attributed = store.sightings.speakers(memory.id for memory in around)
        ids.update(memory.id for memory in around if memory.frame_time is not None and faces.meet(_frame(memory)))
        ids.update(m.id for m in around if m.kind == "speech" and m.id not in attributed and voices.meet(m))
        return ids

    def _add_copies(self, met: list[Trace], event_ids: set[int]) -> None:
        """A voice's sample holds the words, and the samples of places and objects are cut from the frames."""
        frames = [_frame(event) for event in self.events if event.frame_time is not None]
        shown = _Moments([*frames, *(each for each in met if each.kind == "face" and not self.is_blanket)])
        said = _Moments(event for event in self.events if event.kind == "speech")
        going = {each.id for each in self.sightings}
        for sighting in self._store.forgetting.sightings_in(self.clips):
            pictured = sighting.kind in ("place", "object") and shown.meet(sighting)
            if sighting.id not in going and (sighting.event in event_ids or pictured):
                self.sightings.append(sighting)
            elif sighting.kind == "voice" and said.meet(sighting):
                self.samples.add(sighting.id)
        for memory in self._store.forgetting.memories_in({frame.clip for frame in frames}):
            if memory.frame_time is not None and shown.meet(_frame(memory)):
                self.frames.add(memory.id)

    def _is_being_recorded(self, source_id: int, period: Stretch) -> bool:
        """A stream's last seconds are in no clip yet, and are dropped when they come."""
        source = self.sources[source_id]
        recent = time.time() - source.began_at - source.seconds < UNRECORDED_SECONDS
        return source.kind == "stream" and recent and period.end > source.seconds

    def _leading_in(self, met: list[Trace]) -> Iterator[int]:
        """A kept clip's file begins at a keyframe, so it may hide the last frames of the clip before it."""
        pictured = (
            *(each for each in met if each.kind == "face"),
            *(_frame(e) for e in self.events if e.frame_time is not None),
        )
        seen = () if self.is_blanket else ((each.source, Stretch(each.start, each.end)) for each in pictured)
        for source_id, stretch in (*self.periods.items(), *seen):
            if self.sources[source_id].kind == "stream":
                yield from self._store.kept.showing(source_id, *stretch)

    def _periods(self) -> Iterator[tuple[int, Stretch]]:
        """The period as offsets into each recording that has, or may be about to have, any of it."""
        after, before = self._period
        for source in self._in_scope if self.is_blanket else ():
            if source.kind == "stream":
                length = max(source.seconds, time.time() - source.began_at)
            else:
                length = source.seconds if source.finished else math.inf
            start, end = max(0, after - source.began_at), min(length, before - source.began_at)
            if source.kind not in (*TEXT_KINDS, "enrolment") and start < end:
                yield source.id, Stretch(start, end)

    def _wholly_forgotten(self) -> list[StoredSource]:
        if self.is_blanket and self._period == (-math.inf, math.inf):
            return self._in_scope
        after, before = self._period
        losses = Counter(trace.source for trace in (*self.events, *self.facts, *self.sightings))

        def goes(source: StoredSource) -> bool:
            if source.kind in (*TEXT_KINDS, "enrolment"):
                return source.id in losses and losses[source.id] == self._store.forgetting.size(source.id)
            inside = after <= source.began_at and source.began_at + source.seconds < before
            return self.is_blanket and inside and source.kind != "stream"

        return [source for source in self._in_scope if source.finished and goes(source)]

    @property
    def _period(self) -> tuple[float, float]:
        after, before = self.scope.after, self.scope.before
        return -math.inf if after is None else after, math.inf if before is None else before

    @property
    def _in_scope(self) -> list[StoredSource]:
        return [self.sources[each] for each in sorted(self.scope.sources or self.sources)]


class _Moments:
    def __init__(self, traces: Iterable[Trace]) -> None:
        self._by_clip: dict[int, list[Stretch]] = defaultdict(list)
        for trace in traces:
            self._by_clip[trace.clip].append(Stretch(trace.start, trace.end))

    def meet(self, trace: Trace) -> bool:
        return any(stretch.meets(trace.start, trace.end) for stretch in self._by_clip.get(trace.clip, ()))


def _frame(event: Trace) -> Trace:
    return event._replace(start=event.frame_time or 0, end=event.frame_time or 0)
