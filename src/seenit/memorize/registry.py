"""Which stored source a file is, and when it began."""

from dataclasses import dataclass
from pathlib import Path

from seenit.memorize.job import Job, remove_clips
from seenit.people.anchors import moor
from seenit.sources import files
from seenit.store import Store
from seenit.store.markers import Forebear
from seenit.store.sources import StoredSource

# A file whose timestamps go on from a neighbour's, to within this, is the next part of the same recording.
CONTINUATION_SECONDS = 0.25
# Many files start their timestamps a little after zero, which says nothing.
ORDINARY_FIRST_TIMESTAMP = 2


class ForgottenError(Exception):
    """The whole of this file was forgotten, perhaps while it was being watched."""


@dataclass(frozen=True)
class Content:
    path: Path
    size: int
    fingerprint: str

    @classmethod
    def of(cls, path: Path) -> "Content":
        size = files.size_of(path)
        return cls(path, size, files.fingerprint(path, size))

    def grew_from(self, earlier: StoredSource | Forebear) -> bool:
        size = earlier.size or 0
        return 0 < size < self.size and files.fingerprint(self.path, size) == earlier.fingerprint


class Registry:
    """For one call to `watch`."""

    def __init__(self, store: Store, at: float | None) -> None:
        self._store, self._sources, self._at = store, store.sources, at
        self.met: set[int] = set()

    def refuse_forgotten(self, source_id: int | None, content: Content | None = None) -> None:
        markers = self._store.markers
        if (source_id and markers.is_gone(source_id)) or (content and markers.is_buried(content.fingerprint)):
            raise ForgottenError

    def meet_again(self, job: Job, known: StoredSource, path: Path) -> None:
        """Follow a file that has moved, and correct its time if the user gives another."""
        job.source_id, job.seconds = known.id, known.seconds
        if known.name != job.name and Path(known.name).exists():
            job.notes.append(f"the same as {known.name}")
        elif known.name != job.name:
            with self._store.writing():
                self._sources.rename(known.id, job.name)
            job.notes.append(f"moved from {known.name}")
        lines_carry_times = path.suffix.lower() in files.JSON_LINES_SUFFIXES
        if self._at is not None and known.id not in self.met and not lines_carry_times:
            began_at = self._beginning(path, known.first_timestamp, None)
            if began_at != known.began_at:
                with self._store.writing():
                    self.refuse_forgotten(known.id)
                    self._sources.set_beginning(known.id, began_at)
                job.notes.append("its time is corrected")
        self.met.add(known.id)

    def enter(
        self,
        job: Job,
        content: Content,
        kind: str,
        *,
        redo: bool,
        first_timestamp: float = 0,
        recorded_at: float | None = None,
    ) -> int:
        """The source that this content belongs to: itself, the one that it has grown from, or a new one."""
        earlier = next((source for source in reversed(self._sources.named(job.name)) if source.kind == kind), None)
        grown = earlier is not None and content.grew_from(earlier)
        began_at = self._beginning(content.path, first_timestamp, recorded_at)
        markers = self._store.markers
        forebears = () if grown or job.source_id else markers.forebears(job.name, kind, content.size)
        forebear = next(filter(content.grew_from, forebears), None)
        with self._store.writing():
            self.refuse_forgotten(earlier.id if earlier and grown else None, content)
            earlier = None if earlier is None or markers.is_gone(earlier.id) else earlier
            known = self._sources.with_fingerprint(content.fingerprint)
            current = known if known and known.fingerprint == content.fingerprint else None
            if current:
                job.source_id = current.id
            elif earlier and (grown or (kind == "transcript" and (not redo or markers.count(earlier.id)))):
                job.source_id = earlier.id
                if not grown:
                    markers.set_lines(earlier.id, None)
                    advice = "" if markers.count(earlier.id) else "; --redo replaces the old ones"
                    job.notes.append(f"it has changed, and only new lines are added{advice}")
                elif kind != "transcript":  # Its last clip ended where the file did, not at a pause.
                    remove_clips(self._store, self._sources.clip_ids(earlier.id)[-1:])
            else:
                job.source_id = self._sources.add(job.name, kind, began_at, first_timestamp)
                if forebear:
                    markers.inherit(job.source_id, forebear)
                if earlier and not redo:
                    job.notes.append("another recording had this path; its memories are kept, unless you --redo")
            if not current:
                self._sources.set_content(job.source_id, content.size, content.fingerprint)
        self.met.add(job.source_id)
        return job.source_id

    def finish(self, job: Job, senses: frozenset[str], subtitles: str | None, *, redo: bool) -> None:
        """With `redo`, whatever else was once at this path goes, now that its replacement is stored."""
        if job.source_id is None:
            return
        with self._store.writing():
            self.refuse_forgotten(job.source_id)
            self._sources.finish(job.source_id, senses, subtitles)
            for replaced in self._sources.named(job.name) if redo else ():
                if replaced.id != job.source_id and replaced.kind not in ("notes", "enrolment"):
                    if self._store.markers.count(replaced.id):  # Or a copy would bring back what was forgotten.
                        self._store.markers.bury(replaced.id)
                    remove_clips(self._store, self._sources.clip_ids(replaced.id))
                    self._sources.remove(replaced.id)
            moor(self._store, job.source_id)
            self._store.entities.prune()

    def _beginning(self, path: Path, first_timestamp: float, recorded_at: float | None) -> float:
        if first_timestamp > ORDINARY_FIRST_TIMESTAMP:
            for part in self._sources.ending_at(first_timestamp, CONTINUATION_SECONDS):
                if Path(part.name).parent == path.parent and (self._at is None or part.id in self.met):
                    return part.began_at + first_timestamp - part.first_timestamp
        return next(time for time in (self._at, recorded_at, path.stat().st_mtime) if time is not None)
