"""How the core reports on long work. Only an interface draws it."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

Unit = Literal["bytes", "seconds", "items"]
Advance = Callable[[float], None]

log = logging.getLogger("seenit")


class Progress:
    """Sends notes to the `seenit` logger and adds up the time of each stage. Subclass it to draw."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    def note(self, text: str) -> None:
        log.warning(text)

    @contextmanager
    def task(self, title: str, total: float | None = None, unit: Unit = "items") -> Iterator[Advance]:
        """Yield a function to call with each further amount done."""
        yield lambda amount: None

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - start
