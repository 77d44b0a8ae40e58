"""Queries over all sightings, held in this process by block, and asked again only of the blocks that have changed.

Triggers stamp a block on any change, by any process. Nothing that is added up is stored, so none of it can outlive
what it was drawn from.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from seenit.store.database import Database

# As in the triggers that stamp them.
BLOCK_SIZE = 1 << 10
# The condition for a column of sightings' ids. Its query numbers its other parameters from 3.
IN_BLOCK = "BETWEEN ?1 AND ?2"

Row = TypeVar("Row")
Key = tuple[Any, ...]
Sums = dict[Key, tuple[float, float, float]]
"""A total, and the times of the first and the last evidence for it."""
Totals = dict[Key, tuple[float, Key, Row]]
"""Each row, after what it is sorted by."""


def stamps(database: Database) -> dict[int, int]:
    return dict(database.run("SELECT id, stamp FROM blocks"))


class Blocks(Generic[Row]):
    """What `read` makes of each block, given its first and its last id."""

    def __init__(self, database: Database, read: Callable[[int, int], Row]) -> None:
        self._db, self._read = database, read
        self._stamps: dict[int, int] = {}
        self.held: dict[int, Row] = {}

    def refresh(self) -> list[Row]:
        """Returns what the changed blocks held before, and what they hold now."""
        now = stamps(self._db)
        fresh = {block: self._read(*span(block)) for block in now if now[block] != self._stamps.get(block)}
        former = [held for block, held in self.held.items() if block in fresh or block not in now]
        self.held, self._stamps = {block: (fresh if block in fresh else self.held)[block] for block in now}, now
        return [*former, *fresh.values()]


class Tally(Generic[Row]):
    """Totals by key, in the order of their first evidence.

    The query gives the columns of a key and then those of `Sums`, for the evidence in a block that is dated before ?3.
    """

    def __init__(self, database: Database, make: Callable[[Any, float], Row], sql: str, *values: Any) -> None:
        self._db, self._make, self._sql, self._values = database, make, sql, values
        self._blocks = Blocks(database, self._read)
        self._totals: Totals[Row] = {}
        self._earlier: tuple[float, Totals[Row]] | None = None

    def rows(self, before: float) -> list[Row]:
        self._refresh()
        totals = self._totals
        if before != math.inf:
            if not self._earlier or self._earlier[0] != before:
                self._earlier = before, self._before(before)
            totals = self._earlier[1]
        return [row for _, _, row in sorted(totals.values())]

    def _refresh(self) -> None:
        changed = self._blocks.refresh()
        for key in (keys := set[Key]().union(*changed)):
            self._totals.pop(key, None)
        self._totals |= self._added_up(self._blocks.held.values(), keys)
        if self._earlier and any(first < self._earlier[0] for sums in changed for _, first, _ in sums.values()):
            self._earlier = None

    def _before(self, before: float) -> Totals[Row]:
        """Only a block in which the time divides some key's evidence is read again."""
        parts = [
            self._read(*span(block), before)
            if any(first < before <= last for _, first, last in sums.values())
            else {key: each for key, each in sums.items() if each[1] < before}
            for block, sums in self._blocks.held.items()
        ]
        return self._added_up(parts, set[Key]().union(*parts))

    def _read(self, least: int, most: int, before: float = math.inf) -> Sums:
        return {row[:-3]: row[-3:] for row in self._db.run(self._sql, least, most, before, *self._values)}

    def _added_up(self, parts: Iterable[Sums], keys: set[Key]) -> Totals[Row]:
        found: dict[Key, tuple[float, float]] = {}
        for sums in parts:
            for key in keys.intersection(sums):
                total, first, _ = sums[key]
                earlier = found.get(key)
                found[key] = (earlier[0] + total, min(earlier[1], first)) if earlier else (total, first)
        return {key: (first, key, self._make(key, total)) for key, (total, first) in found.items()}


def span(block: int) -> tuple[int, int]:
    return block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE - 1
