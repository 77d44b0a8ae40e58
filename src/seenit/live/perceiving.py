"""Running some senses on a kept clip."""

from dataclasses import replace
from functools import lru_cache

from seenit.errors import InputError
from seenit.media.clips import Clip
from seenit.media.recording import Recording
from seenit.memorize.job import Job, Run
from seenit.memorize.large.footage import Cutter
from seenit.perceive.perceiver import ROLES, Perceiver
from seenit.senses import HEARING, SIGHT
from seenit.store.kept import Waiting

SOURCES_FOLLOWED = 64
# Footage for a large model waits in the memory itself, so no more is added while this many clips are unread.
MOST_UNREAD = 100


class Perceiving:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._following = lru_cache(SOURCES_FOLLOWED)(self._follow)
        self._reached: dict[int, float] = {}

    def prepare(self, senses: frozenset[str]) -> frozenset[str]:
        """Returns the senses that have models."""
        models = self.run.models
        senses = senses - {"faces"} if "faces" in senses and models.lack("face_finder") else senses
        models.prepare(r for sense in senses for r in ROLES.get(sense, ()) if not (self.run.errands and r == "scenes"))
        return senses

    def perceive(self, waiting: Waiting, senses: frozenset[str]) -> None:
        store, senses = self.run.store, self.prepare(senses)
        try:
            clip = self._decoded(waiting, senses)
        except (InputError, OSError) as error:
            if store.kept.file(waiting.clip_id):  # Or else it was forgotten meanwhile.
                self.run.progress.note(f"{waiting.source}: a clip was passed over: {error}")
            return
        # What is new in a view depends on the clips before, so those that are made up later are followed apart.
        behind = waiting.start < self._reached.get(waiting.source_id, 0)
        if senses & SIGHT - {"faces"} and not behind:
            self._reached[waiting.source_id] = waiting.start
        perceiver, cutter = self._following(waiting.source_id, waiting.language, behind)
        found = perceiver.perceive(clip, senses)
        if cutter and "scenes" in senses and len(store.backlog.unread()) < MOST_UNREAD:
            heard = store.sources.senses_run(waiting.clip_id) & HEARING
            found.footage = cutter.cut(clip if heard else replace(clip, sound=None), found)
        if store.sources.clip(waiting.clip_id):
            # Without errands of its own: the clip is sent when all its senses have run, and not after each.
            run = Run(store, self.run.models, self.run.progress, HEARING, waiting.language)
            Job(run, waiting.source).write(waiting.source_id, clip, senses, found, redo=False)

    def _follow(self, source_id: int, language: str | None, behind: bool) -> tuple[Perceiver, Cutter | None]:
        errands = self.run.errands
        cutter = Cutter(errands.setting.frames, with_sound=True) if errands else None
        return Perceiver(self.run.models, language=language), cutter

    def _decoded(self, waiting: Waiting, senses: frozenset[str]) -> Clip:
        if not (file := self.run.store.kept.file(waiting.clip_id)):
            raise InputError("its recording is gone")
        recording, start = Recording(file), waiting.start
        with_glimpses = "faces" in senses and recording.has_sound
        clip = next(recording.clips(with_frames=bool(senses & SIGHT), with_glimpses=with_glimpses))
        frames = [replace(each, time=start + each.time) for each in clip.frames if start + each.time < waiting.end]
        glimpses = [replace(each, time=start + each.time) for each in clip.glimpses]
        return Clip(waiting.number, start, waiting.end, clip.sound, frames, glimpses=glimpses)
