"""Adding to the memory in the background, while it goes on answering."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from seenit.errors import InputError, UsageError
from seenit.languages import parse_language
from seenit.memory.core import Core
from seenit.paths import StrPath, absolute
from seenit.recall.view import Filters
from seenit.results import Gap, JobStatus, LiveSource
from seenit.senses import parse_senses
from seenit.store.database import IN_MEMORY
from seenit.times import When, parse_time

if TYPE_CHECKING:
    from seenit.live.following import Following, Options
    from seenit.live.stream import Stream


class Live(Core):
    _running: Following | None = None

    def __exit__(self, *exception: object) -> None:
        self.close(wait=not any(exception))

    def close(self, *, wait: bool = True) -> None:
        """Stop following. With `wait`, whatever was pushed is remembered first; all else stays queued on disk."""
        running, self._running = self._running, None
        try:
            if running:
                running.close(wait=wait)
        finally:
            super().close()

    def follow(self, *sources: StrPath, senses: str | Iterable[str] | None = None, language: str | None = None) -> None:
        """Watch streams, cameras and folders until `unfollow` or `close`. With none, only take up what is queued."""
        options, following = watch_options(None, senses, False, language), self._following()
        for source in sources:
            following.follow(source, options)

    def unfollow(self, source: StrPath) -> None:
        self._following().unfollow(source)

    def stream(self, name: str, *, senses: str | Iterable[str] | None = None, language: str | None = None) -> Stream:
        """A source that you push frames, sound or clips to. One name gives one stream."""
        return self._following().stream(name, watch_options(None, senses, False, language))

    def live(self) -> list[LiveSource]:
        """What this instance follows or is pushed, and how far behind each is."""
        with self._store.reading():
            return self._running.status() if self._running else []

    def gaps(
        self, *, source: StrPath | None = None, after: When | None = None, before: When | None = None
    ) -> list[Gap]:
        """When streams were not recorded, oldest first. One that this instance has lost has a gap until now."""
        scope = self._view(Filters(None, source, after, before)).scope
        return self._store.kept.gaps(scope) + (self._running.gaps(scope) if self._running else [])

    def submit(
        self,
        source: StrPath,
        *,
        at: When | None = None,
        senses: str | Iterable[str] | None = None,
        redo: bool = False,
        language: str | None = None,
    ) -> JobStatus:
        """Queue a file or a folder for `watch`, and return at once."""
        if not os.path.exists(path := absolute(source)):  # noqa: PTH110  (Path.exists raises on a name that is too long.)
            raise InputError("no such file or folder")
        return self._following().submit(path, watch_options(at, senses, redo, language))

    def jobs(self) -> list[JobStatus]:
        """Those that are queued or running, and the last 100 that ended. The newest first."""
        return self._store.jobs.all()

    def _following(self) -> Following:
        from seenit.live.following import Following

        if self.path == IN_MEMORY:
            raise UsageError("work in the background needs a memory file, since another process does it")
        if not self._running:
            settings = {"config": self._config_file and str(absolute(self._config_file)), "preset": self._preset}
            self._running = Following(self._store, self._models.config, self._progress, settings)
        return self._running


def watch_options(at: When | None, senses: str | Iterable[str] | None, redo: bool, language: str | None) -> Options:
    return {
        "at": None if at is None else parse_time(at),
        "senses": None if senses is None else sorted(parse_senses(senses)),
        "redo": redo,
        "language": parse_language(language),
    }
