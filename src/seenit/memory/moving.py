"""Bringing memories in from a file, and writing them out to one."""

from importlib import import_module

from seenit.errors import UsageError
from seenit.memory.core import Core
from seenit.paths import StrPath, absolute
from seenit.results import Report
from seenit.times import When, parse_time


class Moving(Core):
    def load(self, file: StrPath, *, at: When | None = None) -> list[Report]:
        """Add an export (.jsonl), or a memory graph of M3-Agent's (.pkl) whose video began `at`."""
        path = absolute(file)
        if path.suffix.lower() in (".pkl", ".pickle"):
            began = None if at is None else parse_time(at)
            return [import_module("seenit.exchange.m3").load(self._run(None, None), path, began)]
        raise UsageError(f"{path}: import reads an export (.jsonl), or a memory graph of M3-Agent's (.pkl, .pickle)")

    def export(self, file: StrPath) -> None:
        """Write all of the memory (.jsonl), its graph (.graphml), or what was said (.vtt)."""
        raise NotImplementedError
