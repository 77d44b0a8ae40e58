"""Adding to the memory in the background, while it goes on answering."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from seenit.memory.core import Core
from seenit.paths import StrPath
from seenit.results import Gap, JobStatus, LiveSource
from seenit.times import When

if TYPE_CHECKING:
    from seenit.live.stream import Stream


class Live(Core):
    def follow(self, *sources: StrPath, senses: str | Iterable[str] | None = None, language: str | None = None) -> None:
        """Watch streams, cameras and folders until `unfollow` or `close`. With none, only take up what is queued."""

    def unfollow(self, source: StrPath) -> None:
        raise NotImplementedError

    def stream(self, name: str, *, senses: str | Iterable[str] | None = None, language: str | None = None) -> Stream:
        """A source that you push frames, sound or clips to. One name gives one stream."""
        raise NotImplementedError

    def live(self) -> list[LiveSource]:
        """What this instance follows or is pushed, and how far behind each is."""
        return []

    def gaps(
        self, *, source: StrPath | None = None, after: When | None = None, before: When | None = None
    ) -> list[Gap]:
        """When streams were not recorded, oldest first."""
        return []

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
        raise NotImplementedError

    def jobs(self) -> list[JobStatus]:
        """Those that are queued or running, and the last 100 that ended. The newest first."""
        return []
