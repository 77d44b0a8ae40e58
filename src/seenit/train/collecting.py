"""Demonstrations from the recordings of a memory. Each clip is cut and briefed by the code that `watch` uses."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from seenit.config import ModelSetting
from seenit.errors import InputError, ModelError
from seenit.media.encode import to_jpeg
from seenit.media.photo import open_photo
from seenit.media.recording import Recording
from seenit.memorize.large.brief import Brief
from seenit.memorize.large.errands import MOST_FAILURES
from seenit.memorize.large.footage import Cutter
from seenit.memorize.large.schema import schema_for
from seenit.memorize.registry import Content
from seenit.models.replies import Json
from seenit.models.roles import Models
from seenit.observations import Reel
from seenit.people.roster import Roster
from seenit.recall.view import Filters, View
from seenit.senses import HEARING
from seenit.store import Store
from seenit.store.sources import StoredClip, StoredSource
from seenit.times import local_time
from seenit.train.demonstration import Demonstration
from seenit.train.folder import read_rows, write_rows
from seenit.train.questions import Split
from seenit.train.teachers import Drafter, finished, stored_draft, taught

FILMED = ("video", "audio", "photo")


class Collector:
    def __init__(self, store: Store, models: Models, folder: Path, under: str, script: Drafter | None = None) -> None:
        """Files go `under` that name in the folder. A `script` knows what is so, and takes the teacher's place."""
        self._store, self._models, self._folder, self._under, self._script = store, models, folder, under, script
        self._today = Roster(store, models.config.links)
        self._setting = models.config.models.get("clips", ModelSetting(model="none"))
        self._has_teacher = "clips" in models.config.models and not script
        self._failures = 0
        self.failed = False
        """Whether the teacher failed on a clip, which another call would try again."""
        self.left_out: Counter[str] = Counter()
        """Counts of clips, by the reason."""

    def collect(self, splits: Mapping[str, Split]) -> list[Demonstration]:
        """A clip that an earlier call has done is not done again."""
        sources = [each for each in self._store.sources.all() if each.name in splits and each.kind in FILMED]
        clips = {source: self._store.sources.clip_ids(source.id) for source in sources}
        with self._models.progress.task("Demonstrations", sum(map(len, clips.values()))) as advance:
            for source, ids in clips.items():
                if not all(self._file(each).exists() for each in ids):
                    briefs = self._briefs(source)
                    while batch := list(islice(briefs, self._setting.concurrency)):
                        self._demonstrate(batch, source, splits[source.name])
                        advance(len(batch))
        return [
            row.model_copy(update={"split": splits[source.name]})
            for source, ids in clips.items()
            for clip_id in ids
            for row in read_rows(self._file(clip_id), Demonstration)
        ]

    def _briefs(self, source: StoredSource) -> Iterator[Brief]:
        store, path = self._store, Path(source.name)
        try:
            if Content.of(path).fingerprint != source.fingerprint:
                raise InputError("changed")
            cutter = Cutter(self._setting.frames, with_sound=bool(source.finished & HEARING))
            for clip in (open_photo(path) or Recording(path)).clips(with_frames=True):
                if not (stored := store.sources.clip(store.sources.clip_id(source.id, clip.number) or 0)):
                    continue
                if store.markers.within(source.id, clip.start, clip.end):
                    self.left_out["part of it was forgotten"] += 1
                    continue
                spoken = any(each.sense == "speech" for each in store.memories.in_clip(stored.id))
                reels = cutter.choose(clip, store.sightings.in_clip(stored.id), spoken=spoken)
                if reels and not self._file(stored.id).exists():
                    yield self._brief(source, stored, reels)
        except (OSError, InputError):
            self.left_out["its recording is gone or has changed"] += len(store.sources.clip_ids(source.id))

    def _brief(self, source: StoredSource, clip: StoredClip, reels: list[Reel]) -> Brief:
        """With the names and facts that were known when the clip ended."""
        then = Filters(before=local_time(source.began_at + clip.end + 0.001))
        return Brief(View(self._store, self._today, then), clip, reels)

    def _demonstrate(self, briefs: list[Brief], source: StoredSource, split: Split) -> None:
        drafts = [self._draft(brief) for brief in briefs]
        with ThreadPoolExecutor(len(briefs)) as pool:
            calls = [pool.submit(self._corrected, *each) for each in zip(briefs, drafts, strict=True)]
        for brief, call in zip(briefs, calls, strict=True):
            try:
                reply = finished(brief, call.result(), self._today, self._models if self._has_teacher else None)
            except ModelError as error:
                self.left_out[str(error)] += 1
                self._failures, self.failed = self._failures + self._has_teacher, self._has_teacher
                if self._failures >= MOST_FAILURES:
                    raise
            else:
                self._failures = 0
                self._save(brief, reply, source, split)

    def _draft(self, brief: Brief) -> Json | None:
        """None where the teacher is to make it. What a large model has already written is not paid for again."""
        if self._script:
            return self._script(brief)
        if self._has_teacher and not any(each.written for each in self._store.memories.in_clip(brief.clip.id)):
            return None
        return stored_draft(self._store, self._today, brief)

    def _corrected(self, brief: Brief, draft: Json | None) -> Json:
        if draft is not None and not self._has_teacher:
            return draft
        with self._models.running("clips"):
            return taught(self._models["clips"], brief, brief.footage(with_sound=True), draft)

    def _save(self, brief: Brief, reply: Json, source: StoredSource, split: Split) -> None:
        footage, place = brief.footage(with_sound=False), f"{self._under}/{brief.clip.id}"
        frames = [(offset, f"{place}/{number}.jpg") for number, (offset, _) in enumerate(footage.frames)]
        files = {name: to_jpeg(picture) for (_, name), (_, picture) in zip(frames, footage.frames, strict=True)}
        sound = {f"{place}/sound.opus": reel.data for reel in brief.reels if reel.offset is None}
        (self._folder / place).mkdir(parents=True, exist_ok=True)
        for name, content in (files | sound).items():
            (self._folder / name).write_bytes(content)
        demonstration = Demonstration(
            recording=source.name,
            start=brief.clip.start,
            seconds=footage.seconds,
            split=split,
            reply=reply,
            record=brief.text,
            form=schema_for(brief),
            frames=frames,
            sound=next(iter(sound), None),
        )
        write_rows(self._file(brief.clip.id), [demonstration])

    def _file(self, clip_id: int) -> Path:
        return self._folder / self._under / str(clip_id) / "clip.jsonl"
