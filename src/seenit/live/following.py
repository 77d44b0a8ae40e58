"""Everything that one `Memory` has running in the background."""

import atexit
import os
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from seenit.config import Config
from seenit.errors import SeenitError, UsageError
from seenit.live.folder import Folder
from seenit.live.keeper import Keeper
from seenit.live.recorder import Recorder
from seenit.live.stream import Stream
from seenit.live.supervisor import Supervisor
from seenit.paths import StrPath, absolute
from seenit.progress import Progress
from seenit.results import Gap, JobStatus, LiveSource
from seenit.senses import SENSES, parse_senses
from seenit.sources import files, streams
from seenit.store import Store
from seenit.store.scope import Scope
from seenit.times import local_time

MOST_SOURCES, MOST_JOBS = 64, 1000
# A sense that a clip has waited for this long is shown as thinned.
THINNED_SECONDS = 30
POLL_SECONDS = 0.05

Options = dict[str, Any]
"""What `watch` is told: `at`, `senses`, `redo` and `language`."""


class Following:
    def __init__(self, store: Store, config: Config, progress: Progress, settings: dict[str, Any]) -> None:
        """`settings` are the `config` file and the `preset`, for the memorizing processes."""
        self._store, self._config, self._progress = store, config, progress
        self._path = store.database.path
        self._settings = settings | {"memory": str(self._path)}
        self._lanes: dict[str, Supervisor] = {}
        self.sources: dict[str, Recorder | Folder | Stream] = {}
        self.saved: dict[str, int] = {}
        """The job of each address that turned out to hold a recording."""
        atexit.register(self.close, wait=False)
        self._start("rest")
        if store.kept.waiting("to_hear"):
            self._start("ears")

    def follow(self, source: StrPath, options: Options) -> str:
        """Returns its name."""
        if not streams.is_live(source):
            path = absolute(source)
            if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises on a name that is too long.)
                shown = streams.without_secrets(str(source))  # It may be a mistyped URL.
                raise UsageError(f"{shown} is not a folder, a stream's URL or a camera such as camera:0")
            return self._add(files.printable(path), lambda: Folder(self._path, path, options))
        address = streams.address(str(source))

        def on_saved(path: Path) -> None:
            with closing(Store(self._path)) as store, store.writing():
                self.saved[address.name] = store.jobs.add(str(path), options).id

        keeper, verify = self._keeper(address.name, options), self._config.live.verify_tls
        return self._add(address.name, lambda: Recorder(address, keeper, self._progress, on_saved, verify=verify))

    def stream(self, name: str, options: Options) -> Stream:
        name = streams.checked_name(name)
        if not isinstance(stream := self.sources.get(name), Stream):
            self._add(name, lambda: Stream(self._keeper(name, options), self._progress, self.wait_for))
            return self.stream(name, options)
        if options["senses"] or options["language"]:
            stream.keeper = self._keeper(name, options)
        return stream

    def unfollow(self, source: StrPath) -> None:
        name = streams.name_of(str(source)) if streams.is_live(source) else str(source)
        if not (found := self.sources.pop(name, None) or self.sources.pop(str(absolute(source)), None)):
            raise UsageError(f"{name} is not being followed")
        found.stop()

    def submit(self, path: Path, options: Options) -> JobStatus:
        with self._store.writing():
            if len(self._store.jobs.open()) >= MOST_JOBS:
                raise UsageError(f"{MOST_JOBS:,} jobs are queued already, which is the limit")
            return self._store.jobs.add(str(path), options)

    def status(self) -> list[LiveSource]:
        kept, now = self._store.kept, time.time()
        to_hear, to_see, jobs = kept.waiting("to_hear"), kept.waiting("to_see"), self._store.jobs.open()
        found = []
        for name, source in self.sources.items():
            stored = self._store.sources.named(name, "stream")
            unheard, unseen = ([clip for clip in queue if clip.source == name] for queue in (to_hear, to_see))
            since, queued = [clip.queued_at for clip in unheard], len({clip.clip_id for clip in unheard + unseen})
            if isinstance(source, Folder):
                since = [job.at.timestamp() for job in jobs if Path(job.source).is_relative_to(source.path)]
                queued = len(since) + source.unqueued
            own = Scope(sources=frozenset(each.id for each in stored))
            late = {sense for clip in unseen if now - clip.queued_at > THINNED_SECONDS for sense in clip.senses}
            found.append(
                LiveSource(
                    source=name,
                    kind=source.kind,  # type: ignore[arg-type]
                    status=source.status,  # type: ignore[arg-type]
                    lag=round(max(0, now - min(since, default=now)), 1),
                    queued=queued,
                    thinned=[sense for sense in SENSES if sense in late],
                    gaps=len(kept.gaps(own)) + len(self.gaps(own)),
                    last_at=max((local_time(each.began_at + each.seconds) for each in stored), default=None),
                    error=source.error or self._error,
                )
            )
        return found

    def gaps(self, scope: Scope) -> list[Gap]:
        """Those that have not ended yet."""
        now, found = time.time(), []
        for name, source in self.sources.items():
            stored = self._store.sources.named(name, "stream")
            if stored and isinstance(source, Recorder) and source.down_since and source.status != "ended":
                since = min(source.down_since, stored[-1].began_at + stored[-1].seconds)
                during = (scope.after or 0) < now and since < (scope.before or now)
                if during and (scope.sources is None or stored[-1].id in scope.sources):
                    found.append(Gap(name, local_time(since), local_time(now), source.error or "it is coming back"))
        return found

    def wait_for(self, name: str) -> None:
        """Until all that has been recorded of a source so far is remembered. Any thread may wait."""
        with closing(Store(self._path)) as store:

            def pending() -> set[int]:
                with store.reading():
                    waiting = (*store.kept.waiting("to_hear"), *store.kept.waiting("to_see"))
                    clips = (*((clip.clip_id, clip.source) for clip in waiting), *store.kept.unconcluded())
                    return {clip_id for clip_id, source in clips if source == name}

            so_far = pending()
            self.wait_while(lambda: bool(so_far & pending()))

    def wait_while(self, is_pending: Callable[[], bool]) -> None:
        while is_pending():
            if error := self._error if self._lanes else "the memory is closed":
                raise SeenitError(f"what was recorded stays queued: {error}")
            time.sleep(POLL_SECONDS)

    def close(self, *, wait: bool) -> None:
        """With `wait`, what was pushed is remembered first. All else stays queued for the next start."""
        atexit.unregister(self.close)
        try:
            for source in self.sources.values():
                source.stop()
            for source in self.sources.values():
                if wait and isinstance(source, Stream) and source.was_pushed_to:
                    source.flush()
        finally:
            while self._lanes:
                self._lanes.popitem()[1].stop()

    @property
    def _error(self) -> str | None:
        return next((lane.error for lane in list(self._lanes.values()) if lane.error), None)

    def _add(self, name: str, start: Callable[[], Recorder | Folder | Stream]) -> str:
        if name in self.sources and self.sources[name].status != "ended":
            raise UsageError(f"{name} is followed already; to tell two streams apart, write each as NAME=URL")
        if len(self.sources) >= MOST_SOURCES:
            raise UsageError(f"{MOST_SOURCES} sources are followed already, which is the limit")
        self.sources[name] = start()
        if not isinstance(self.sources[name], Folder):
            self._start("ears")
        return name

    def _keeper(self, name: str, options: Options) -> Keeper:
        return Keeper(self._path, self._config.live.budget, name, parse_senses(options["senses"]), options["language"])

    def _start(self, lane: str) -> None:
        if lane not in self._lanes:
            self._lanes[lane] = Supervisor(self._settings | {"lane": lane}, self._progress)
