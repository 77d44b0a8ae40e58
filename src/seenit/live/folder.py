"""Following a folder: each file is queued once it has stopped changing, and again if it changes later."""

import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

from seenit.errors import SeenitError
from seenit.senses import parse_senses
from seenit.sources import files
from seenit.store import Store

# A copy over a slow network pauses, but seldom for this long. One that does is watched again when it has grown.
SETTLED_SECONDS = 5
LOOK_SECONDS = 1
# Looking takes at most this share of the time, however large the folder.
LOOKING_SHARE = 0.05
MOST_QUEUED = 20

Stamp = tuple[tuple[int, int], ...]
"""The size and time of a file, and of each subtitle file beside it."""


class Folder:
    kind = "folder"
    status = "live"

    def __init__(self, memory: Path, path: Path, options: dict[str, Any]) -> None:
        self.path, self._memory, self._options = path, memory, options
        self.error: str | None = None
        self.unqueued = 0
        self._met: dict[Path, tuple[Stamp, float]] = {}
        self._queued: dict[Path, Stamp] = {}
        self._stopped = Event()
        Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        wait = 0.0
        while not self._stopped.wait(wait):
            began = time.thread_time()
            try:
                with closing(Store(self._memory)) as store:
                    self._look(store)
                self.error = None if self.path.is_dir() else "the folder is gone"
            except (SeenitError, OSError) as failure:
                self.error = str(failure)
            wait = max(LOOK_SECONDS, (time.thread_time() - began) / LOOKING_SHARE)

    def _look(self, store: Store) -> None:
        stamps, now = self._stamps(), time.monotonic()
        for path in stamps.keys() - self._met.keys():
            if self._is_watched(store, path, stamps[path]):
                self._queued[path] = stamps[path]
        self._met = {
            path: self._met[path] if self._met.get(path, (None,))[0] == stamp else (stamp, now)
            for path, stamp in stamps.items()
        }
        self._queued = {path: stamp for path, stamp in self._queued.items() if stamps.get(path) == stamp}
        settled = [p for p, (_, since) in self._met.items() if p not in self._queued and now - since >= SETTLED_SECONDS]
        for path in settled[: max(0, MOST_QUEUED - len(store.jobs.open()))]:
            with store.writing():
                store.jobs.add(str(path), self._options)
            self._queued[path] = stamps[path]
        self.unqueued = len(stamps) - len(self._queued)

    def _stamps(self) -> dict[Path, Stamp]:
        stamps = {}
        for file in files.find([self.path])[0] if self.path.is_dir() else ():
            with suppress(OSError):
                if isinstance(file, files.File):
                    states = (path.stat() for path in (file.path, *file.subtitles))
                    stamps[file.path] = tuple((state.st_size, state.st_mtime_ns) for state in states)
        return {path: stamp for path, stamp in stamps.items() if stamp[0][0]}

    def _is_watched(self, store: Store, path: Path, stamp: Stamp) -> bool:
        """So that a restart does not read a whole archive again."""
        senses = parse_senses(self._options["senses"])
        return any(
            source.size == stamp[0][0] and senses <= source.finished and (source.subtitles or len(stamp) == 1)
            for source in store.sources.named(files.printable(path))
        )
