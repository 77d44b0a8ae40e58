"""Bringing memories in from a file, and writing them out to one."""

from seenit.memory.core import Core
from seenit.paths import StrPath
from seenit.results import Report
from seenit.times import When


class Moving(Core):
    def load(self, file: StrPath, *, at: When | None = None) -> list[Report]:
        """Add an export (.jsonl), or a memory graph of M3-Agent's (.pkl) whose video began `at`."""
        raise NotImplementedError

    def export(self, file: StrPath) -> None:
        """Write all of the memory (.jsonl), its graph (.graphml), or what was said (.vtt)."""
        raise NotImplementedError
