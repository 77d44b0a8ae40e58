"""Putting a live clip on disk and in the queue, within the disk budget."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from seenit.media.clipper import Clipper, Take
from seenit.memorize.places import Changes, tell_places
from seenit.senses import HEARING, SIGHT
from seenit.store import Store

# A pause that nothing explains is a gap only if it is longer than this.
LONGEST_PAUSE_SECONDS = 10
# Clips that are yet to be perceived may take this much even when none are to be kept.
LEAST_QUEUE_BYTES = 10**9
SPARED_DISK_BYTES = 10**9
# About ten minutes of one camera. Past it the oldest clips are heard but never looked at.
MOST_TO_SEE = 100


@dataclass(frozen=True)
class Keeper:
    """For one source, from any thread."""

    memory: Path
    budget: int
    name: str
    senses: frozenset[str]
    language: str | None

    def clipper(self) -> Clipper:
        """With no sense of sight on, no picture is kept; and so for sound."""
        return Clipper(sound=bool(self.senses & HEARING), picture=bool(self.senses & SIGHT))

    def keep(self, take: Take, *, missed: str | None = None, places: Changes = ()) -> None:
        """`missed` is why nothing was recorded since the clip before."""
        to_hear = self.senses & HEARING if take.has_sound else frozenset()
        to_see = self.senses & SIGHT if take.frames else frozenset()
        facts = self.senses & {"facts"}
        with closing(Store(self.memory)) as store, store.writing():
            streams = store.sources.named(self.name, "stream")
            # Offsets are never negative, so a clip from before every beginning starts another source of this name.
            source = max((s for s in streams if s.began_at <= take.at), key=lambda s: s.began_at, default=None)
            source = source or store.sources.get(store.sources.add(self.name, "stream", take.at))
            start, end = (round(take.at + seconds - source.began_at, 3) for seconds in (0, take.seconds))
            if source.seconds and start - source.seconds > (0 if missed else LONGEST_PAUSE_SECONDS):
                store.kept.add_gap(source.id, source.seconds, start, missed or "nothing was being recorded")
            number = store.sources.next_clip_number(source.id)
            clip_id = store.sources.put_clip(source.id, number, start, end)
            tell_places(store, source, clip_id, start, end, places)
            store.sources.finish(source.id, to_hear | to_see | facts)
            queues = (to_hear | facts, to_see) if to_hear else (to_hear, to_see | facts)
            store.kept.add(clip_id, take.mp4, *queues, self.language, [start + time for time in take.frames])
            for unseen in store.kept.waiting("to_see")[:-MOST_TO_SEE]:
                store.kept.leave(unseen.clip_id, "to_see", ())
            trim(store, self.budget)


def trim(store: Store, budget: int) -> None:
    """Within a write, drop the oldest recordings, first of all those that have been perceived."""
    kept, used = store.kept, store.kept.size()
    room = used + shutil.disk_usage(store.database.path.parent).free - SPARED_DISK_BYTES
    kept.remove(kept.oldest(used - min(budget, room), done=True))
    if lost := kept.oldest(kept.size() - max(LEAST_QUEUE_BYTES, min(budget, room)), done=False):
        for clip in kept.waiting("to_hear"):
            if clip.clip_id in lost:
                kept.add_gap(clip.source_id, clip.start, clip.end, "the queue was full")
        kept.remove(lost)
