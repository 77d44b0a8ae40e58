"""A source that both the export and the memory know of: which rows are there already, which are forgotten, which new.

The rules are those of watching it again. A clip gains only the senses that have not run on it, and text only new lines.
"""

import json
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import replace

from seenit.exchange.renumbering import Ids
from seenit.memorize.job import remove_clips
from seenit.memorize.writer import EVENT_SENSES, SIGHTING_KINDS
from seenit.people.anchors import found_again, moment_of
from seenit.sources.files import JSON_LINES_SUFFIXES
from seenit.store import Store
from seenit.store.markers import TEXT_KINDS
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting
from seenit.store.sources import StoredClip, StoredSource

_SENSE_OF = {name: sense for sense, names in EVENT_SENSES.items() for name in names}
_SENSE_OF |= {kind: sense for kind, (sense, _) in SIGHTING_KINDS.items()}


class Overlap:
    """`theirs` is in the `export`, and `ours` in the `memory`, unless all that it has of it is a marker."""

    def __init__(
        self, export: Store, memory: Store, ids: Ids, theirs: StoredSource, ours: StoredSource | None, *, later: bool
    ) -> None:
        """`later` says that their file has grown from ours."""
        self._export, self._memory, self._ids = export, memory, ids
        self.theirs, self.ours, self.later = theirs, ours, later
        self._is_text = theirs.kind in TEXT_KINDS
        self.forgotten = (
            memory.markers.within(ours.id) if ours else memory.markers.of_stream(theirs.name, theirs.began_at)
        )
        self.numbers: dict[int, int] = {}
        """Of the clips that are added after ours."""
        self.gained: dict[int, dict[str, bool]] = defaultdict(dict)
        """The senses that our clips gain, and whether each is done."""
        self.homes: dict[int, int] = {}
        """Our clip for each new fact that one of our events states."""
        self.entities: dict[int, int] = {}
        """Theirs, with the one of ours that has the same sightings."""
        self.marred: set[int] = set()
        """Their clips whose recordings and footage would show what was forgotten."""
        self._pool: dict[Hashable, deque[StoredMemory | StoredSighting]] = defaultdict(deque)
        self._twins: dict[int, StoredMemory] = {}
        self._lines, self._free = 0, 0.0

    def settle(self) -> None:
        export, memory, ours = self._export, self._memory, self.ours
        clips = [clip for clip in map(export.sources.clip, export.sources.clip_ids(self.theirs.id)) if clip]
        is_self_dated = self.theirs.kind == "notes" or self.theirs.name.lower().endswith(JSON_LINES_SUFFIXES)
        if ours and ours.began_at != self.theirs.began_at and not is_self_dated:
            export.sources.set_beginning(self.theirs.id, ours.began_at)
        held = self._take_stock(ours, clips) if ours else {}
        for clip in clips:
            self._settle_events(clip, None if self._is_text else held.get((clip.start, clip.end)))
        for clip in clips:
            self._settle_facts(clip)
            self._settle_sightings(clip)
        if ours and (self._is_text or ours.kind == "stream"):
            added = (clip.id for clip in clips if self._ids.is_new("clips", clip.id))
            self.numbers = {clip: n for n, clip in enumerate(added, memory.sources.next_clip_number(ours.id))}
        self.marred = {clip.id for clip in clips if self._is_forgotten(clip)}
        self.marred.update(clip for each in self.forgotten for clip in export.kept.showing(self.theirs.id, *each))
        self._pool.clear()
        self._twins.clear()

    def _take_stock(self, ours: StoredSource, theirs: list[StoredClip]) -> dict[tuple[float, float], int]:
        """Returns our clips by their bounds."""
        memory = self._memory
        held = [clip for clip in map(memory.sources.clip, memory.sources.clip_ids(ours.id)) if clip]
        last = held[-1] if held and self.later and not self._is_text else None
        if last and any(clip.start == last.start and clip.end != last.end for clip in theirs):
            remove_clips(memory, [held.pop().id])  # It ended where the file did, not at a pause.
        self._free = held[-1].end if held else 0.0
        for clip in held:
            for stored in memory.memories.in_clip(clip.id):
                self._pool[self._key(stored)].append(stored)
            for sighting in memory.sightings.in_clip(clip.id):
                self._pool[self._key(sighting)].append(sighting)
        return {(clip.start, clip.end): clip.id for clip in held}

    def _settle_events(self, clip: StoredClip, shared: int | None) -> None:
        export, settled = self._export, self._ids.settled
        is_file = self.ours is not None and not self._is_text and self.theirs.kind != "stream"
        erased = any(each.start < 0 and clip.end <= each.end for each in self.forgotten)
        is_open = not (shared or erased or (is_file and clip.start < self._free))
        if shared:
            senses = export.sources.senses_run(clip.id) - self._memory.sources.senses_run(shared)
            if senses:
                self.gained[shared] = {s: s != "facts" or not export.sources.is_queued(clip.id) for s in senses}
        events = sorted((each for each in export.memories.in_clip(clip.id) if each.sense), key=lambda each: each.id)
        for event in events:
            self._lines += 1
            if isinstance(twin := self._twin(event), StoredMemory):
                settled["memories"][event.id], self._twins[event.id] = twin.id, twin
            elif not (is_open or self._gains(shared, event.sense)) or self._is_forgotten_event(event):
                settled["memories"][event.id] = None
        if self._is_text and self.ours and not any(self._ids.is_new("memories", event.id) for event in events):
            shared, is_open = next((self._twins[e.id].clip_id for e in events if e.id in self._twins), None), False
        if not is_open:
            settled["clips"][clip.id] = shared

    def _settle_facts(self, clip: StoredClip) -> None:
        memory, ids = self._memory, self._ids
        for fact in (each for each in self._export.memories.in_clip(clip.id) if not each.sense):
            event = self._twins.get(fact.extra["stated_in"])
            cited = (fact.extra["stated_in"], *fact.extra.get("cites", ()))
            if twin := self._twin(fact):
                ids.settled["memories"][fact.id] = twin.id
            elif any(ids.is_left_out("memories", each) for each in cited):
                ids.settled["memories"][fact.id] = None
                if self._gains(shared := ids.settled["clips"].get(clip.id), "facts") and shared:
                    self.gained[shared]["facts"] = False  # Our own words have had none drawn from them.
            elif event and ("facts" in memory.sources.senses_run(event.clip_id) or memory.markers.bars_facts(event)):
                ids.settled["memories"][fact.id] = None
            elif event:
                self.homes[fact.id] = event.clip_id
                self.gained[event.clip_id].setdefault("facts", True)
            elif fact.extra["stated_in"] == fact.id and not ids.is_new("clips", clip.id):
                ids.settled["memories"][fact.id] = None

    def _settle_sightings(self, clip: StoredClip) -> None:
        ids, shared = self._ids, self._ids.settled["clips"].get(clip.id)
        for sighting in self._export.sightings.in_clip(clip.id):
            if "event" in sighting.extra:
                is_new = ids.is_new("memories", sighting.extra["event"])
            else:
                is_open = ids.is_new("clips", clip.id) or self._gains(shared, sighting.kind)
                is_new = is_open and not self._is_forgotten(sighting)
            twin = self._twin(replace(sighting, extra=ids.within(sighting.extra)))
            if not (twin or is_new or self._is_forgotten(sighting)) and shared and sighting.kind in ("face", "voice"):
                twin = found_again(moment_of(replace(sighting, id=0)), self._memory.sightings.in_clip(shared))
            if twin or not is_new:
                ids.settled["sightings"][sighting.id] = twin.id if twin else None
            if isinstance(twin, StoredSighting) and twin.entity_id and sighting.entity_id:
                self.entities.setdefault(sighting.entity_id, twin.entity_id)

    def _gains(self, shared: int | None, what: str | None) -> bool:
        """`what` is a sense, or something that one finds."""
        return _SENSE_OF.get(what or "", what) in self.gained.get(shared or 0, ())

    def _twin(self, theirs: StoredMemory | StoredSighting) -> StoredMemory | StoredSighting | None:
        if isinstance(theirs, StoredMemory) and not theirs.sense:
            theirs = replace(theirs, extra=self._ids.within(theirs.extra))
        same = self._pool.get(self._key(theirs))
        return same.popleft() if same else None

    def _key(self, row: StoredMemory | StoredSighting) -> Hashable:
        if isinstance(row, StoredSighting):
            return row.kind, row.start, row.end, hash(json.dumps(row.extra, sort_keys=True))
        told = (row.at, json.dumps(row.ref)) if self.theirs.kind == "notes" else None
        stated_in = None if self.theirs.kind == "graph" else row.extra.get("stated_in")  # Its facts state themselves.
        return row.sense, row.text, row.start, told, stated_in

    def _is_forgotten(self, span: StoredClip | StoredMemory | StoredSighting) -> bool:
        return any(stretch.meets(span.start, span.end) for stretch in self.forgotten)

    def _is_forgotten_event(self, event: StoredMemory) -> bool:
        memory, ours = self._memory, self.ours
        if ours and ours.kind == "notes":
            # Notes leave no marker. But where the export is a copy of this memory, its id shows what was erased.
            clip = memory.sources.clip(event.clip_id)
            is_copy = ours.began_at == self.theirs.began_at and clip is not None and clip.source_id == ours.id
            return is_copy and event.id <= self._ids.offsets["memories"] and not memory.memories.get([event.id])
        if ours and self._is_text and self.forgotten:
            read = memory.markers.lines(ours.id)
            is_added = self.later and read is not None and self._lines > read
            return not is_added and (not event.end or self._is_forgotten(event))
        shown = event.extra.get("frame_time")
        in_frame = shown is not None and any(each.meets(shown, shown) for each in self.forgotten)
        return in_frame or self._is_forgotten(event)
