"""What ranking needs of every memory, held as arrays in this process and kept up to date from the change log."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from seenit.languages import ENGLISH
from seenit.store import Store
from seenit.store.scope import Scope

# A longer silence in one source starts a new conversation. Set by hand: longer than a pause, shorter than an errand.
SILENCE_SECONDS = 15 * 60
REMEMBERED_LOOKUPS = 64
NOWHERE = -1
# The columns of `Memories.outlines`.
_OUTLINE = np.dtype(
    [
        ("id", np.int64),
        ("source", np.int64),
        ("at", np.float64),
        ("length", np.float64),
        ("said", bool),
        ("asks", bool),
        ("ends_asking", bool),
        ("stated_in", np.int64),
        ("language", "U3"),
        ("wording", np.int64),
    ]
)


class Index:
    """A memory's place is its position in every array here."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._change: int | None = None
        self._lookups: dict[object, np.ndarray] = {}
        self._version = store.database.version
        self._columns = _by_column([])
        self._by_time = self._by_wording = np.zeros(0, np.int64)
        self._lay_out()

    def refresh(self) -> None:
        memories = self._store.memories
        # Who said what is revised without a line in the change log.
        if (version := self._store.database.version) != self._version:
            self._version, self._lookups = version, {}
        if (change := memories.last_change()) == self._change:
            return
        changed = None if self._change is None else memories.changed_since(self._change)
        fresh = _by_column(memories.outlines(changed))
        # What is new nearly always comes after all else. Then the orders hold, and sorting the few into them is quick.
        appended = not changed or not len(self.ids) or min(changed) > self.ids[-1]
        kept = slice(None) if appended else ~self.among(changed or [])
        self._columns = {name: np.concatenate([column[kept], fresh[name]]) for name, column in self._columns.items()}
        if not appended:
            by_id = np.argsort(self._columns["id"], kind="stable")
            self._columns = {name: column[by_id] for name, column in self._columns.items()}
            self._by_time = self._by_wording = np.zeros(0, np.int64)
        self._lay_out()
        self._change, self._lookups = change, {}

    def spread(self, ids: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Values by place, with NaN for a memory that has none."""
        if np.array_equal(ids, self.ids):
            return values
        placed = np.full(len(self.ids) + 1, np.nan, values.dtype)
        placed[self.places(ids)] = values
        return placed[:-1]

    def places(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        """NOWHERE for an id that is not here."""
        places = np.searchsorted(self.ids, ids)
        return np.where(np.append(self.ids, NOWHERE)[places] == ids, places, NOWHERE)

    def among(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        found = np.zeros(len(self.ids) + 1, bool)
        found[self.places(ids)] = True
        return found[:-1]

    def asked_before(self, ids: Sequence[int]) -> dict[int, int]:
        """For each of these that follows a turn with a question in it, that turn."""
        pairs = ((place, self.previous[place]) for place in self.places(ids) if place != NOWHERE)
        return {int(self.ids[one]): int(self.ids[turn]) for one, turn in pairs if turn != NOWHERE and self.asks[turn]}

    def within(self, scope: Scope) -> np.ndarray:
        inside = np.ones(len(self.ids), bool)
        if (entities := scope.entities) is not None:
            inside &= self._looked_up(("of", entities), lambda: self._store.memories.tied_to(entities))
        if (unheard := scope.unheard) is not None:
            said = self._looked_up(("of", unheard), lambda: self._store.memories.tied_to(unheard))
            inside &= self.ends_asking | ~said
        if scope.sources is not None:
            inside &= np.isin(self._columns["source"], list(scope.sources))
        if scope.after is not None:
            inside &= self.at >= scope.after
        if scope.before is not None:
            inside &= self.at < scope.before
        if scope.language is not None:
            inside &= self.in_language(scope.language)
        return inside

    def in_language(self, language: str) -> np.ndarray:
        return ~self.foreign if language == ENGLISH else self._columns["language"] == language

    def without_repeats(self, among: np.ndarray) -> np.ndarray:
        places = self._by_wording[among[self._by_wording]]
        once = np.zeros(len(among), bool)
        once[places[np.diff(self._columns["wording"][places], prepend=-1) != 0]] = True
        return once

    def telling_of(self, entities: frozenset[int]) -> np.ndarray:
        return self._looked_up(("about", entities), lambda: self._store.memories.telling_of(entities))

    def _looked_up(self, key: object, ids: Callable[[], list[int]]) -> np.ndarray:
        if key not in self._lookups:
            if len(self._lookups) >= REMEMBERED_LOOKUPS:
                self._lookups.clear()
            self._lookups[key] = self.among(ids())
        return self._lookups[key]

    def _lay_out(self) -> None:
        """Conversations and neighbours follow from source and time, so one label may cover many conversations."""
        outlines = self._columns
        self.ids, self.at, self.lengths, self.asks, self.ends_asking = (
            outlines[column] for column in ("id", "at", "length", "asks", "ends_asking")
        )
        self.foreign = outlines["language"] != ENGLISH
        languages, counts = np.unique(outlines["language"][self.foreign], return_counts=True)
        self.other_languages: list[str] = languages[np.argsort(-counts)].tolist()
        """The commonest first."""
        self._by_wording = _extended(self._by_wording, outlines["wording"])
        # Complex numbers sort by their real part first.
        self._by_time = order = _extended(self._by_time, outlines["source"] + 1j * self.at)
        self.conversation = np.zeros(len(order), np.int64)
        self.conversation[order[1:]] = np.cumsum(~self._carries_on(order))
        said = order[outlines["said"][order]]
        joined = self._carries_on(said)
        earlier, later = said[:-1][joined], said[1:][joined]
        self.previous, self.next = np.full((2, len(order)), NOWHERE)
        """The places of what was said just before and just after. A fact has those of its statement."""
        self.previous[later], self.next[earlier] = earlier, later
        stated = np.flatnonzero(outlines["stated_in"])
        statements = self.places(outlines["stated_in"][stated])
        facts, statements = stated[statements != NOWHERE], statements[statements != NOWHERE]
        self.previous[facts], self.next[facts] = self.previous[statements], self.next[statements]

    def _carries_on(self, order: np.ndarray) -> np.ndarray:
        return (np.diff(self._columns["source"][order]) == 0) & (np.diff(self.at[order]) <= SILENCE_SECONDS)


def _by_column(outlines: list[tuple[Any, ...]]) -> dict[str, np.ndarray]:
    rows = np.array(outlines, _OUTLINE)
    return {name: rows[name] for name in _OUTLINE.names or ()}


def _extended(order: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The places in the order of their keys, given that of the first so many. A stable sort is linear on those."""
    order = np.concatenate([order, np.arange(len(order), len(keys))])
    return order[np.argsort(keys[order], kind="stable")]
