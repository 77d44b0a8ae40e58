"""The work on one source, from its first clip to its report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from seenit.errors import ModelError, SetupError
from seenit.media.clips import Clip
from seenit.media.sound import CLIP_SECONDS
from seenit.memorize.conclusions import Conclusions
from seenit.memorize.writer import Writer
from seenit.models.roles import Models
from seenit.observations import Event
from seenit.perceive.perceiver import Perceived, named
from seenit.progress import Progress
from seenit.results import Report
from seenit.store import Store

# Typed text often has no times to cut by.
MOST_EVENTS_IN_A_CLIP = 16
CLIPS_PER_CONCLUSION = 4


@dataclass
class Job:
    store: Store
    models: Models
    progress: Progress
    name: str
    source_id: int | None = None
    seconds: float = 0
    clips: int = 0
    memories: int = 0
    notes: list[str] = field(default_factory=list)

    def write(self, source_id: int, clip: Clip, senses: frozenset[str], found: Perceived, *, redo: bool) -> None:
        self.memories += Writer(self.store, self.models).write_clip(source_id, clip, senses, found, redo=redo)
        self.clips += 1

    def write_text(self, source_id: int, events: Sequence[Event], senses: frozenset[str]) -> None:
        """Add events that need no perceiving, after whatever the source holds."""
        with self.progress.task(self.name, len(events)) as advance:
            for group in _grouped(events):
                clip = Clip(None, group[0].start, max(event.end for event in group))
                self.write(source_id, clip, senses, Perceived(named(self.models, group)), redo=False)
                advance(len(group))

    def conclude(self, source_id: int | None) -> None:
        """Empty the queue, or that part of it. A language model that fails delays conclusions and loses none."""
        queued = self.store.sources.queued(source_id)
        if not queued:
            return
        waiting, conclusions = iter(queued), Conclusions(self.store, self.models)
        try:
            with self.progress.task("Drawing conclusions", len(queued)) as advance:
                while batch := list(islice(waiting, CLIPS_PER_CONCLUSION)):
                    self.memories += conclusions.draw(batch)
                    advance(len(batch))
        except (ModelError, SetupError) as error:
            self.notes.append(f"facts are still queued, for the next watch or `seenit reindex`: {error}")

    def report(self, error: str | None = None) -> Report:
        status = "failed" if error else "watched" if self.clips or self.memories else "unchanged"
        return Report(self.name, status, round(self.seconds, 3), self.clips, self.memories, self.notes, error)  # type: ignore[arg-type]


def remove_clips(store: Store, clip_ids: Iterable[int]) -> None:
    clip_ids = list(clip_ids)
    touched = store.entities.in_clips(clip_ids)
    store.sources.remove_clips(clip_ids)
    store.entities.recount(touched)


def _grouped(events: Sequence[Event]) -> list[list[Event]]:
    groups: list[list[Event]] = []
    for event in events:
        first = groups[-1][0] if groups and len(groups[-1]) < MOST_EVENTS_IN_A_CLIP else None
        if first and abs(event.start - first.start) < CLIP_SECONDS:
            groups[-1].append(event)
        else:
            groups.append([event])
    return groups
