"""`watch`: for each file, work out what the memory lacks of it, and add that."""

from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from seenit.errors import InputError, ModelError, SetupError
from seenit.media.clips import Clip
from seenit.media.photo import open_photo
from seenit.media.recording import Recording
from seenit.memorize.forgetting.erasing import scrub
from seenit.memorize.job import Job, Run, remove_clips
from seenit.memorize.large.footage import Cutter
from seenit.memorize.registry import Content, ForgottenError, Registry
from seenit.memorize.writer import SIGHTING_KINDS, is_outside
from seenit.observations import Event
from seenit.paths import StrPath
from seenit.perceive.perceiver import ROLES, Perceiver
from seenit.progress import Progress
from seenit.recall.recognition import note_other_models
from seenit.results import Report
from seenit.senses import HEARING, SIGHT
from seenit.sources import files, transcripts
from seenit.sources.files import File, Refused
from seenit.store.memories import StoredMemory


class Watcher:
    """One call to `watch`."""

    def __init__(self, run: Run, at: float | None, redo: bool) -> None:
        self._run, self._store, self._models, self._progress = run, run.store, run.models, run.progress
        self._senses, self._redo = run.senses, redo
        self._registry = Registry(run.store, at)

    def watch(self, sources: Iterable[StrPath]) -> Iterator[Report]:
        found, skipped = files.find(sources)
        if skipped:
            self._progress.note(f"Skipping {skipped} file(s) that are not recordings, photos or transcripts.")
        several, begun = len(found) > 1, deque[Job]()
        with (self._progress if several else Progress()).task("Sources", len(found)) as advance:
            for file in found:
                begun.append(self._begin(file))
                while begun and (file is found[-1] or self._is_due(begun)):
                    yield self._finish(begun.popleft())
                    advance(1)

    def _is_due(self, begun: deque[Job]) -> bool:
        """A few more sources are perceived while a large model is at work on the first."""
        errands, first = self._run.errands, begun[0].source_id
        return not (errands and first and errands.pending(first) and len(begun) <= errands.setting.concurrency)

    def _begin(self, file: File | Refused) -> Job:
        if isinstance(file, Refused):
            return Job(self._run, file.name, error=file.reason)
        job = Job(self._run, files.printable(file.path))
        try:
            self._add_missing(job, file)
        except ForgottenError:
            return _forgotten(job)
        except OSError as failure:
            job.error = (
                "no such file or folder" if isinstance(failure, FileNotFoundError) else str(failure.strerror or failure)
            )
        except (InputError, ModelError, SetupError) as failure:
            job.error = str(failure)
        if job.source_id is not None:
            job.send()
        return job

    def _finish(self, job: Job) -> Report:
        if job.source_id is None:
            return job.report()
        with self._store.reading():
            if self._store.markers.is_gone(job.source_id):
                return _forgotten(job).report()
            finished = self._store.sources.get(job.source_id).finished
            if self._store.markers.count(job.source_id):
                job.notes.append("part of it was forgotten, and stays so")
        # New speech replaces the facts drawn from the old, so those are drawn again even if they were not asked for.
        return job.finish(facts="facts" in self._senses | finished)

    def _add_missing(self, job: Job, file: File) -> None:
        content = Content.of(file.path)
        self._registry.refuse_forgotten(None, content)
        known = self._store.sources.with_fingerprint(content.fingerprint)
        outgrown = known is not None and known.fingerprint != content.fingerprint
        redo = self._redo and not (known and known.id in self._registry.met)
        senses = self._senses
        beside = file.own_subtitles
        subtitles = files.fingerprint(beside, beside.stat().st_size) if beside else None
        if known and not (outgrown and redo):
            self._registry.meet_again(job, known, file.path)
            if (
                "speech" in senses & known.finished
                and not (redo or outgrown)
                and subtitles not in (None, known.subtitles)
            ):
                self._perceive(job, file, content, frozenset({"speech"}), redo=True)  # Its subtitles are new.
            senses = senses if redo else senses - known.finished
            if outgrown:
                return
        if senses and file.path.suffix.lower() in files.TRANSCRIPT_SUFFIXES:
            self._read(job, content, senses, redo)
        elif senses:
            senses = self._perceive(job, file, content, senses, redo)
        if senses or job.clips:
            self._registry.finish(job, senses, subtitles if "speech" in self._senses else None, redo=redo)

    def _read(self, job: Job, content: Content, senses: frozenset[str], redo: bool) -> None:
        store = self._store
        events = transcripts.read_transcript(content.path)
        job.seconds = max(event.end for event in events)
        if "speech" not in senses and job.source_id is None:
            job.notes.append("a transcript is speech, and that sense is off")
        source_id = self._registry.enter(job, content, "transcript", redo=redo)
        with store.reading():
            earlier, marked = store.sources.clip_ids(source_id), store.markers.count(source_id)
            replacing = redo and not marked and "speech" in senses
            kept = [] if replacing else [memory for clip_id in earlier for memory in store.memories.in_clip(clip_id)]
            fresh = _not_among(events, kept)
            fresh = self._unforgotten(source_id, events, fresh) if marked else fresh
        if redo and earlier and self._run.errands:
            self._run.errands.insist()
        if "speech" in senses:
            job.write_text(source_id, fresh, senses & {"speech", "facts"})
        with store.writing():
            self._registry.refuse_forgotten(source_id)
            if "speech" in senses:
                store.markers.set_lines(source_id, len(events))
            if overtaken := replacing and earlier and store.markers.count(source_id):
                # Something was forgotten meanwhile, and the new lines may hold it, so the old ones stay.
                remove_clips(store, set(store.sources.clip_ids(source_id)).difference(earlier))
                store.entities.prune()
                store.retention.rewrite_keywords()
            elif replacing:
                remove_clips(store, earlier)
            elif "facts" in senses:
                for clip_id in earlier:
                    if redo or "facts" not in store.sources.senses_run(clip_id):
                        store.sources.mark(clip_id, "facts", done=False)
                        store.backlog.propose(clip_id, None)
                        job.clips += 1
        if overtaken:
            job.notes += scrub(store)

    def _unforgotten(self, source_id: int, events: list[Event], fresh: list[Event]) -> list[Event]:
        """Lines added at the end, and any others whose offsets show that they are not the forgotten ones."""
        read, forgotten = self._store.markers.lines(source_id), self._store.markers.within(source_id)
        added = set() if read is None else set(map(id, events[read:]))
        return [line for line in fresh if id(line) in added or (line.end and is_outside(line, forgotten))]

    def _perceive(self, job: Job, file: File, content: Content, senses: frozenset[str], redo: bool) -> frozenset[str]:
        """Returns the senses that are now finished."""
        media = open_photo(file.path) or Recording(file.path)
        lacking = (frozenset() if media.has_sound else HEARING) | (frozenset() if media.has_picture else SIGHT)
        cues = self._subtitles(job, file) if "speech" in senses and media.kind != "photo" else []
        if senses & lacking and media.kind != "photo":
            job.notes.append("it has no audio" if media.has_picture else "it has no picture")
        active = senses - (lacking - {"speech"} if cues else lacking)
        if "faces" in active and self._models.lack("face_finder"):  # It has no second choice on some platforms.
            job.notes.append("faces were left out, for want of a model to find them")
            senses, active = senses - {"faces"}, active - {"faces"}
        if not senses:
            return senses
        errands = self._run.errands
        roles = [role for sense in active for role in ROLES.get(sense, ()) if not (errands and role == "scenes")]
        self._models.prepare(roles, soon=["facts"] if "facts" in active and media.has_sound else [])
        # A model is shown and played nothing of a sense that is off.
        with_sound = bool(self._senses & HEARING)
        cutter = Cutter(errands.setting.frames, with_sound=with_sound) if errands and "scenes" in senses else None
        for kind, (sense, role) in SIGHTING_KINDS.items():
            if sense in active:
                note_other_models(self._store, self._models, self._progress, kind, role)
        perceiver = Perceiver(self._models, cues, self._run.language)
        decoded = media.clips(with_frames=bool(active & SIGHT), with_glimpses="faces" in active and media.has_sound)
        with (
            self._progress.task(file.path.name, media.seconds, "seconds") as advance,
            closing(_read_ahead(decoded, self._progress)) as clips,
        ):
            for clip in clips:
                source_id = job.source_id or self._registry.enter(
                    job,
                    content,
                    media.kind,
                    redo=redo,
                    first_timestamp=media.first_timestamp,
                    recorded_at=media.recorded_at,
                )
                self._registry.refuse_forgotten(source_id)
                clip_id = self._store.sources.clip_id(source_id, clip.number)
                missing = active if redo else active - self._store.sources.senses_run(clip_id)
                if missing or clip_id is None:
                    stored = self._store.sightings.in_clip(clip_id or 0)
                    turns = [(s.start, s.end, s.extra.get("speaker", -s.id)) for s in stored if s.kind == "voice"]
                    found = perceiver.perceive(clip, missing, turns)
                    if redo and errands and clip_id:
                        errands.insist()
                    if cutter and (clip_id is None or redo or "scenes" in missing):
                        found.footage = cutter.cut(clip, found)
                    job.write(source_id, clip, missing, found, redo=redo)
                job.seconds = clip.end
                advance(clip.end - clip.start)
        if media.damaged:
            job.notes.append("parts of it are damaged and were passed over")
        return senses

    def _subtitles(self, job: Job, file: File) -> list[Event]:
        if beside := file.own_subtitles:
            try:
                cues = transcripts.read_transcript(beside)
            except (InputError, OSError) as error:
                job.notes.append(f"{beside.name} was not used: {error}")
            else:
                job.notes.append(f"used the subtitles in {beside.name}")
                return cues
        elif file.subtitles:
            job.notes.append(f"it has subtitles in several languages; name one {file.path.stem}.srt to use it")
        if cues := transcripts.read_embedded(file.path):
            job.notes.append("used the subtitles inside it")
        return cues


def _forgotten(job: Job) -> Job:
    return Job(job.run, job.name, notes=["it was forgotten, and stays so"])


def _not_among(events: list[Event], stored: list[StoredMemory]) -> list[Event]:
    """A transcript that was edited, extended or broken off adds only the lines that are new."""
    unmatched = Counter((memory.text, memory.start) for memory in stored if memory.sense)
    fresh = []
    for event in events:
        unmatched[event.text, event.start] -= 1
        if unmatched[event.text, event.start] < 0:
            fresh.append(event)
    return fresh


def _read_ahead(clips: Iterator[Clip], progress: Progress) -> Generator[Clip, None, None]:
    """Decode the next clip while this one is perceived."""

    def decode() -> Clip | None:
        with progress.timed("decode"):
            return next(clips, None)

    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(decode)
        while clip := coming.result():
            coming = decoder.submit(decode)
            yield clip
