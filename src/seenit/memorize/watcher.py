"""`watch`: for each file, work out what the memory lacks of it, and add that."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from seenit.errors import InputError, ModelError, SetupError
from seenit.media.clips import Clip
from seenit.media.photo import Photo, open_photo
from seenit.media.recording import Recording
from seenit.memorize.job import Job, remove_clips
from seenit.models.roles import Models
from seenit.observations import Event
from seenit.paths import StrPath
from seenit.perceive.perceiver import ROLES, Perceiver
from seenit.progress import Progress
from seenit.results import Report
from seenit.senses import HEARING, SIGHT
from seenit.sources import files, transcripts
from seenit.sources.files import File, Refused
from seenit.store import Store
from seenit.store.sources import StoredSource

# A file whose timestamps go on from a neighbour's, to within this, is the next part of the same recording.
CONTINUATION_SECONDS = 0.25


class Watcher:
    """One call to `watch`."""

    def __init__(
        self, store: Store, models: Models, progress: Progress, at: float | None, senses: frozenset[str], redo: bool
    ) -> None:
        self._store, self._models, self._progress = store, models, progress
        self._at, self._senses, self._redo = at, senses, redo
        self._met: set[int] = set()

    def watch(self, sources: Iterable[StrPath]) -> Iterator[Report]:
        found, skipped = files.find(sources)
        if skipped:
            self._progress.note(f"Skipping {skipped} file(s) that are not recordings, photos or transcripts.")
        with self._progress.task("Sources", len(found)) as advance:
            for file in found:
                yield Report(file.name, "failed", error=file.reason) if isinstance(file, Refused) else self._watch(file)
                advance(1)

    def _watch(self, file: File) -> Report:
        job = Job(self._store, self._models, self._progress, files.printable(file.path))
        error = None
        try:
            self._add_missing(job, file)
        except OSError as failure:
            error = (
                "no such file or folder" if isinstance(failure, FileNotFoundError) else str(failure.strerror or failure)
            )
        except (InputError, ModelError, SetupError) as failure:
            error = str(failure)
        if job.source_id is not None and "facts" in self._senses:
            job.conclude(job.source_id)
        return job.report(error)

    def _add_missing(self, job: Job, file: File) -> None:
        size = files.size_of(file.path)
        digest = files.fingerprint(file.path, size)
        known = self._store.sources.with_fingerprint(digest)
        if known and known.fingerprint != digest and self._redo:
            known = None  # An earlier state of a source that has since grown.
        senses = self._senses
        redo = self._redo and not (known and known.id in self._met)
        if known:
            job.source_id, job.seconds = known.id, known.seconds
            self._meet_again(job, known, file.path)
            senses = senses if redo else senses - known.finished
            if not senses or known.fingerprint != digest:
                return
        if file.path.suffix.lower() in files.TRANSCRIPT_SUFFIXES:
            finished = self._read(job, file.path, senses, size, digest, redo)
        else:
            finished = self._perceive(job, file, senses, size, digest, redo)
        assert job.source_id is not None
        with self._store.writing():
            self._store.sources.finish(job.source_id, finished)
            if redo:
                for replaced in self._store.sources.named(job.name):
                    if replaced.id != job.source_id and replaced.kind != "notes":
                        remove_clips(self._store, self._store.sources.clip_ids(replaced.id))
                        self._store.sources.remove(replaced.id)
            self._store.entities.prune()

    def _meet_again(self, job: Job, known: StoredSource, path: Path) -> None:
        if known.name != job.name:
            if Path(known.name).exists():
                job.notes.append(f"the same as {known.name}")
            else:
                with self._store.writing():
                    self._store.sources.rename(known.id, job.name)
                job.notes.append(f"moved from {known.name}")
        # The lines of JSON Lines carry their own times.
        if self._at is not None and known.id not in self._met and not path.suffix.lower().endswith(("jsonl", "json")):
            began_at = self._beginning(path, known.first_timestamp, None)
            if began_at != known.began_at:
                with self._store.writing():
                    self._store.sources.set_beginning(known.id, began_at)
                job.notes.append("its time is corrected")
        self._met.add(known.id)

    def _read(self, job: Job, path: Path, senses: frozenset[str], size: int, digest: str, redo: bool) -> frozenset[str]:
        store = self._store
        events = transcripts.read_transcript(path)
        job.seconds = max(event.end for event in events)
        if "speech" in senses:
            self._models.serving("text")
        source_id = self._register(job, path, "transcript", size, digest)
        earlier = store.sources.clip_ids(source_id)
        if "speech" in senses:
            # A transcript that was edited, extended or broken off adds only the lines that are new.
            stored = Counter(
                (m.text, m.start) for c in earlier for m in store.memories.in_clip(c) if m.sense and not redo
            )
            fresh = []
            for event in events:
                stored[event.text, event.start] -= 1
                fresh += [event] if stored[event.text, event.start] < 0 else []
            job.write_text(source_id, fresh, senses & {"speech", "facts"})
        with store.writing():
            if redo and "speech" in senses:
                remove_clips(store, earlier)
            elif "facts" in senses:
                for clip_id in earlier:
                    if redo or "facts" not in store.sources.senses_run(clip_id):
                        store.sources.mark(clip_id, "facts", done=False)
                        job.clips += 1
        return senses

    def _perceive(
        self, job: Job, file: File, senses: frozenset[str], size: int, digest: str, redo: bool
    ) -> frozenset[str]:
        media = open_photo(file.path) or Recording(file.path)
        lacking = (frozenset() if media.has_sound else HEARING) | (frozenset() if media.has_picture else SIGHT)
        cues = self._subtitles(job, file) if "speech" in senses and media.kind != "photo" else []
        if senses & lacking and media.kind != "photo":
            job.notes.append("it has no sound" if media.has_picture else "it has no picture")
        active = senses - (lacking - {"speech"} if cues else lacking)
        if "faces" in active and not self._can_find_faces(job):
            senses, active = senses - {"faces"}, active - {"faces"}
        if not senses:
            return senses
        self._models.prepare({role for sense in active for role in ROLES.get(sense, ())})
        perceiver = Perceiver(self._models, cues)
        with (
            self._progress.task(file.path.name, media.seconds, "seconds") as advance,
            closing(_read_ahead(media.clips(with_frames=bool(active & SIGHT)))) as clips,
        ):
            for clip in clips:
                source_id = job.source_id or self._register(job, file.path, media.kind, size, digest, media)
                clip_id = self._store.sources.clip_id(source_id, clip.number)
                if missing := active if redo else active - self._store.sources.senses_run(clip_id):
                    said = [(m.start, m.end) for m in self._store.memories.in_clip(clip_id) if m.sense == "speech"]
                    job.write(source_id, clip, missing, perceiver.perceive(clip, missing, said), redo=redo)
                job.seconds = clip.end
                advance(clip.end - clip.start)
        if media.damaged:
            job.notes.append("parts of it are damaged and were passed over")
        return senses

    def _can_find_faces(self, job: Job) -> bool:
        """No second choice installs on every platform, and the other senses should not wait for it."""
        try:
            self._models.serving("face_finder")
        except SetupError as error:
            if "face_finder" in self._models.config.models:
                raise
            job.notes.append(f"faces were left out: {error}")
            return False
        return True

    def _subtitles(self, job: Job, file: File) -> list[Event]:
        if file.subtitles:
            try:
                cues = transcripts.read_transcript(file.subtitles)
            except (InputError, OSError) as error:
                job.notes.append(f"{file.subtitles.name} was not used: {error}")
            else:
                job.notes.append(f"used the subtitles in {file.subtitles.name}")
                return cues
        if cues := transcripts.read_embedded(file.path):
            job.notes.append("used the subtitles inside it")
        return cues

    def _register(
        self, job: Job, path: Path, kind: str, size: int, digest: str, media: Recording | Photo | None = None
    ) -> int:
        """The source that this content belongs to: itself, the one that it has grown from, or a new one."""
        sources = self._store.sources
        earlier = next((source for source in reversed(sources.named(job.name)) if source.kind == kind), None)
        grown = (
            earlier
            and earlier.size
            and earlier.size < size
            and files.fingerprint(path, earlier.size) == earlier.fingerprint
        )
        first_timestamp = media.first_timestamp if media else 0
        began_at = self._beginning(path, first_timestamp, media and media.recorded_at)
        with self._store.writing():
            known = sources.with_fingerprint(digest)
            if known and known.fingerprint == digest:
                job.source_id = known.id
            else:
                if earlier and grown:
                    job.source_id = earlier.id
                    if media:  # Its last clip ended where the file did, not at a pause.
                        remove_clips(self._store, sources.clip_ids(earlier.id)[-1:])
                elif earlier and kind == "transcript" and not self._redo:
                    job.source_id = earlier.id
                    job.notes.append("it has changed, and only new lines are added; --redo replaces the old ones")
                else:
                    job.source_id = sources.add(job.name, kind, began_at, first_timestamp)
                    if earlier and not self._redo:
                        job.notes.append("another recording had this path; its memories are kept, unless you --redo")
                sources.set_content(job.source_id, size, digest)
        self._met.add(job.source_id)
        return job.source_id

    def _beginning(self, path: Path, first_timestamp: float, recorded_at: float | None) -> float:
        if first_timestamp > 2:
            for part in self._store.sources.ending_at(first_timestamp, CONTINUATION_SECONDS):
                if Path(part.name).parent == path.parent and (self._at is None or part.id in self._met):
                    return part.began_at + first_timestamp - part.first_timestamp
        return next(time for time in (self._at, recorded_at, path.stat().st_mtime) if time is not None)


def _read_ahead(clips: Iterator[Clip]) -> Iterator[Clip]:
    """Decode the next clip while this one is perceived."""
    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(next, clips, None)
        while clip := coming.result():
            coming = decoder.submit(next, clips, None)
            yield clip
