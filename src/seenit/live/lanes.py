"""What a memorizing process does next. New clips come first, and whatever fell behind is made up in a lull."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from seenit.config import Config
from seenit.errors import ModelError, SeenitError, SetupError, StoreError
from seenit.live.keeper import trim
from seenit.live.perceiving import Perceiving
from seenit.memorize.conclusions import Conclusions
from seenit.memorize.embedding import fill_in, needs_multilingual
from seenit.memorize.job import CLIPS_PER_CONCLUSION, Run
from seenit.memorize.retention import apply_retention
from seenit.memorize.watcher import Watcher
from seenit.models.roles import Models
from seenit.models.runtime import release_memory
from seenit.progress import Advance, Progress, Unit
from seenit.results import Report
from seenit.senses import HEARING, SENSES, parse_senses
from seenit.store import Store
from seenit.store.kept import Queue, Waiting

# A clip that has waited longer gives way to newer ones, so the lag of what is being said now cannot grow past this.
FRESH_SECONDS: dict[Queue, float] = {"to_hear": 15, "to_see": 30}
# The one sense of sight that is not put off when clips are waiting.
CHEAP_SIGHT = frozenset({"faces"})
POLL_SECONDS, RETRY_SECONDS, PROGRESS_SECONDS = 0.1, 15, 1
RETENTION_SECONDS = 3600

Tell = Callable[[str, Any], None]


def fresh(waiting: Sequence[Waiting], queue: Queue) -> list[Waiting]:
    return [clip for clip in waiting if time.time() - clip.queued_at < FRESH_SECONDS[queue]]


class Lane(Progress, ABC):
    senses: frozenset[str]

    def __init__(self, store: Store, config: Config, tell: Tell) -> None:
        super().__init__()
        self._store, self._models, self._tell = store, Models(config, self), tell
        self._failures: dict[str, tuple[str, float]] = {}
        self._doing: list[Any] | None = None

    def note(self, text: str) -> None:
        self._tell("note", text)

    def run(self, give_up: list[Any] | None) -> None:
        if give_up:
            self._give_up(*give_up)
        self._begin()
        while True:
            began = time.monotonic()
            if self.step():
                release_memory()
            else:
                # Work that was due to be tried again, and was not, is gone.
                for kind in [kind for kind, (_, until) in self._failures.items() if until < began]:
                    self._attempt(kind, [], lambda: None)
                time.sleep(POLL_SECONDS)

    @abstractmethod
    def step(self) -> bool:
        """False if there was nothing to do."""

    @abstractmethod
    def _begin(self) -> None: ...

    def _attempt(self, kind: str, ids: list[int], work: Callable[[], object]) -> bool:
        """Work whose model or store fails stays queued, and its kind rests for a while."""
        failed_with, until = self._failures.get(kind, (None, 0))
        if time.monotonic() < until:
            return False
        outer, self._doing = self._doing, [kind, ids]
        self._tell("doing", self._doing)
        try:
            work()
            self._failures.pop(kind, None)
        except (ModelError, SetupError, StoreError) as error:
            self._failures[kind] = str(error), time.monotonic() + RETRY_SECONDS
            if str(error) != failed_with:
                self.note(f"Work stays queued: {error}")
        self._doing = outer
        self._tell("doing", outer)
        self._tell("error", next((error for error, _ in self._failures.values()), None))
        return True

    def _perceive(self, queue: Queue, clip: Waiting, senses: frozenset[str]) -> bool:
        def work() -> None:
            self._perceiving.perceive(clip, senses)
            with self._store.writing():
                self._store.kept.leave(clip.clip_id, queue, clip.senses - senses)
                trim(self._store, self._models.config.live.budget)

        return self._attempt(queue, [clip.clip_id], work)

    @cached_property
    def _perceiving(self) -> Perceiving:
        return Perceiving(Run(self._store, self._models, self, self.senses, None))

    def _give_up(self, kind: str, ids: list[int]) -> None:
        store, reason = self._store, "it stopped the memorizing process each time that it was tried"
        with store.writing():
            for each in ids:
                if kind == "job":
                    names = (job.source for job in store.jobs.open() if job.id == each)
                    store.jobs.end(each, [Report(name, "failed", error=reason) for name in names])
                elif kind == "to_see":
                    store.kept.leave(each, "to_see", ())
                elif (clip := store.sources.clip(each)) and kind == "to_hear":
                    store.kept.leave(each, "to_hear", ())
                    store.kept.add_gap(clip.source_id, clip.start, clip.end, reason)
                elif clip:
                    store.sources.mark(each, "facts")
        if ids:
            self.note(f"A {'file' if kind == 'job' else 'clip'} is passed over: {reason}.")


class Ears(Lane):
    senses = HEARING

    def step(self) -> bool:
        waiting = self._store.kept.waiting("to_hear")
        clip = next(iter(fresh(waiting, "to_hear") or waiting), None)
        return bool(clip and self._perceive("to_hear", clip, clip.senses))

    def _begin(self) -> None:
        """The models load while the first clip is recorded. A fault shows when they are used."""
        with suppress(SeenitError):
            for role in ("activity", "speech", "turns", "voices", "text", "names"):
                if self._models.ready(role):
                    self._models[role]


class Rest(Lane):
    """Sight, conclusions and files, in turn."""

    senses = frozenset(SENSES)
    _job: int | None = None
    _reported_at = _retained_at = -math.inf

    def step(self) -> bool:
        busy = self._keep_up()
        if job := self._store.jobs.first():
            busy |= self._attempt("job", [job[0]], lambda: self._watch(*job))
        if not busy and (waiting := self._to_see()):
            busy = self._perceive("to_see", waiting[0], waiting[0].senses)
        if time.monotonic() - self._retained_at > RETENTION_SECONDS:
            self._retained_at = time.monotonic()
            self._attempt("retention", [], lambda: apply_retention(self._store, self._models.config, self))
        return busy

    @contextmanager
    def task(self, title: str, total: float | None = None, unit: Unit = "items") -> Iterator[Advance]:
        """A file reports its progress between clips, and there the live sources get their turn."""
        job, done = self._job, 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            if job is None or unit == "bytes" or threading.current_thread() is not threading.main_thread():
                return
            if not amount or time.monotonic() - self._reported_at > PROGRESS_SECONDS:
                with self._store.writing():
                    stage = "Watching" if unit == "seconds" else title
                    self._store.jobs.advance(job, stage, min(1, done / total) if total else None)
                self._job = None
                self._keep_up()
                self._job, self._reported_at = job, time.monotonic()

        advance(0)
        yield advance

    def _begin(self) -> None:
        with self._store.writing():
            self._store.kept.sweep()

    def _keep_up(self) -> bool:
        """Faces in every new clip, the costly senses in one, and one batch of conclusions."""
        waiting, busy = fresh(self._to_see(), "to_see"), False
        for clip in waiting[:1]:
            busy = self._perceive("to_see", clip, clip.senses)
        for clip in waiting[1:]:
            if clip.senses & CHEAP_SIGHT:
                self._perceive("to_see", clip, CHEAP_SIGHT)
        return self._conclude() or busy

    def _to_see(self) -> list[Waiting]:
        """A large model is sent a clip once it has been seen, and needs its words by then."""
        kept, large = self._store.kept, "clips" in self._models.config.models
        unheard = {clip.clip_id for clip in kept.waiting("to_hear")} if large else ()
        return [clip for clip in kept.waiting("to_see") if clip.clip_id not in unheard]

    def _conclude(self) -> bool:
        store = self._store
        queued = [clip_id for clip_id, _ in store.kept.unconcluded()]
        if "clips" in self._models.config.models:
            unseen = {clip.clip_id for clip in store.kept.waiting("to_see")}
            self._attempt("errands", [], lambda: self._send([each for each in queued if each not in unseen]))
            queued = [each for each in queued if store.backlog.proposed(each) is not None]
        batch = queued[:CLIPS_PER_CONCLUSION]
        return bool(batch) and self._attempt("facts", batch, lambda: self._draw(batch))

    def _draw(self, clip_ids: list[int]) -> None:
        Conclusions(self._store, self._models).draw(clip_ids)
        if needs_multilingual(self._store, self._models):
            fill_in(self._store, self._models, self, "multilingual_text")

    def _send(self, clip_ids: list[int]) -> None:
        run = self._perceiving.run
        assert run.errands
        run.errands.offer(sorted({*clip_ids, *self._store.backlog.unread(kind="stream")}))
        if not run.errands.pending(None):
            error = run.errands.account(None)[1]
            run.errands.start_over()
            if error:
                raise error

    def _watch(self, job: int, source: str, options: dict[str, Any]) -> None:
        with self._store.writing():
            self._store.jobs.advance(job, "Getting ready", None)
        self._job = job
        try:
            run = Run(self._store, self._models, self, parse_senses(options["senses"]), options["language"])
            reports = list(Watcher(run, options["at"], options["redo"]).watch([source]))
        except SetupError as error:
            reports = [Report(source, "failed", error=str(error))]
        finally:
            self._job = None
        with self._store.writing():
            self._store.jobs.end(job, reports)
