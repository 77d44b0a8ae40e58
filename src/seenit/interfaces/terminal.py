"""Progress and notes, on stderr."""

import math
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from seenit.progress import Advance, Progress, Unit
from seenit.times import clock

if TYPE_CHECKING:
    import rich.progress

# Escape codes, and the marks that reorder text, could redraw the terminal or disguise a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10


def harmless(text: str) -> str:
    return _UNSAFE.sub(" ", text)


def pace(done: float, total: float | None, unit: Unit, seconds: float) -> str:
    """How much is done, how fast, and the time left."""
    amount = {"bytes": lambda n: f"{n / 1e6:,.0f} MB", "seconds": clock, "items": lambda n: f"{n:,.0f}"}[unit]
    if not done:
        return f"0 of {amount(total)}" if total else clock(seconds)
    rate = done / max(seconds, 1e-6)
    speed = {"bytes": f"{rate / 1e6:.1f} MB/s", "seconds": f"{rate:.1f}× real time", "items": f"{rate:.1f}/s"}[unit]
    if not total:
        return f"{amount(done)}, {speed}"
    return f"{amount(done)} of {amount(total)}, {speed}, {clock(max(0, total - done) / rate)} left"


class Lines(Progress):
    """For a log or a pipe: a line now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()
        self._printed_at = time.monotonic()

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._print(text)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Lets the caller write to the terminal."""
        yield

    @contextmanager
    def task(self, title: str, total: float | None = None, unit: Unit = "items") -> Iterator[Advance]:
        start, done = time.monotonic(), 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            if (
                done < 0.999 * (total or math.inf)
                and time.monotonic() - max(start, self._printed_at) >= _SECONDS_BETWEEN_LINES
            ):
                self._print(f"{title}: {pace(done, total, unit, time.monotonic() - start)}")

        if total is None:
            self._print(f"{title} ...")
        yield advance

    def waiting(self, title: str) -> AbstractContextManager[object]:
        """A sign of life during a short wait, which a log does not need."""
        return nullcontext()

    def _print(self, text: str) -> None:
        self._printed_at = time.monotonic()
        with self.paused():
            print(self._wrapped(harmless(text)), file=sys.stderr, flush=True)

    def _wrapped(self, text: str) -> str:
        return text


class Bars(Lines):
    """For a terminal."""

    @contextmanager
    def paused(self) -> Iterator[None]:
        showing = "_bars" in vars(self) and bool(self._bars.tasks)
        if showing:
            self._bars.stop()
        yield
        if showing:
            self._bars.start()

    @contextmanager
    def task(self, title: str, total: float | None = None, unit: Unit = "items") -> Iterator[Advance]:
        start, done = time.monotonic(), 0.0
        bars = self._bars
        task = bars.add_task(harmless(title), total=total, pace=pace(0, total, unit, 0) if total else "")

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            bars.update(task, completed=done, pace=pace(done, total, unit, time.monotonic() - start))

        bars.start()
        try:
            yield advance
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()

    def waiting(self, title: str) -> AbstractContextManager[object]:
        return self.task(title)

    def _wrapped(self, text: str) -> str:
        width = shutil.get_terminal_size().columns
        return textwrap.fill(text, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)

    @cached_property
    def _bars(self) -> "rich.progress.Progress":
        from rich import progress
        from rich.console import Console

        return progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description:.40}", markup=False),
            progress.BarColumn(20),
            progress.TextColumn("{task.fields[pace]}", style="dim"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )


def for_stderr() -> Lines:
    return Bars() if sys.stderr.isatty() else Lines()
