"""A source that a program pushes to."""

from typing import Any

from seenit.paths import StrPath
from seenit.times import When


class Stream:
    def push(
        self, *, frame: Any = None, audio: Any = None, at: When | float | None = None, place: str | None = None
    ) -> None:
        raise NotImplementedError

    def add(self, clip: StrPath, *, at: When | float | None = None, place: str | None = None) -> float:
        """Add a short recording, which is copied. Returns its seconds."""
        raise NotImplementedError
