"""How long to wait before trying again."""

import time

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.5, 15
# So a wait is about a fifth of the outage so far, and little more is missed than was lost anyway.
GROWTH = 1.25


class Backoff:
    def __init__(self) -> None:
        self._wait = 0.0

    def after(self, began: float) -> float:
        """Longer than the last wait, unless the attempt that `began` then, by the monotonic clock, held for a while."""
        held = time.monotonic() - began > LONGEST_WAIT_SECONDS
        self._wait = FIRST_WAIT_SECONDS if held or not self._wait else min(GROWTH * self._wait, LONGEST_WAIT_SECONDS)
        return self._wait
