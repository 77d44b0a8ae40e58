"""The text vectors of every memory, held in this process, and their cosines with a query."""

from collections.abc import Iterable, Sequence

import numpy as np

from seenit.arrays import Floats, unit
from seenit.models.roles import Models
from seenit.observations import SLOT
from seenit.progress import Progress
from seenit.recall.index import NOWHERE, Index
from seenit.store import Store
from seenit.store.embeddings import Space, TextRole
from seenit.words import simplified

TEXTS_AT_ONCE = 256
# Adding to a part copies it, so from this many rows on it is left alone.
FULL_PART = 2048


class Spaces:
    def __init__(self, store: Store, models: Models, progress: Progress, index: Index) -> None:
        self._store, self._models, self._progress, self._index = store, models, progress, index
        self._held: dict[TextRole, _Vectors] = {}

    def embed_query(self, query: str, language: str, *, only_english: bool) -> dict[TextRole, Floats]:
        """By the models that between them compare it with every memory, the better first."""
        models, vectors = self._models, {}
        if models.reads("text", language):
            vectors[self._ready("text")] = embed(models, "text", [query], query=True)[0]
        needed = models.only_english("text") and (not vectors or (self._index.foreign.any() and not only_english))
        role: TextRole = "multilingual_text"
        if needed and not models.lack(role):
            self._fill(self._held[self._ready(role)], self._index.foreign if vectors else True)
            vectors[role] = embed(models, role, [query], query=True)[0]
        return vectors

    def cosines(self, role: TextRole, query: Floats) -> np.ndarray:
        """By place in the index, with NaN for a memory that the model has not embedded."""
        (held := self._held[role]).refresh()
        cosines = self._index.spread(held.ids, held.cosines(query))
        # Before format 4 the English model embedded every language.
        return (
            np.where(self._index.foreign, np.nan, cosines)
            if role == "text" and self._models.only_english(role)
            else cosines
        )

    def _ready(self, role: TextRole) -> TextRole:
        first = role not in self._held
        held = self._held.setdefault(role, _Vectors(self._store, space_of(self._models, role)))
        held.refresh()
        expected = ~self._index.foreign if self._models.only_english("text") else True
        if first and role == "text" and (others := int((expected & ~self._index.among(held.ids)).sum())):
            self._progress.note(
                f"{others:,} memories were embedded by another model and match by keyword only until `seenit reindex`."
            )
        return role

    def _fill(self, held: "_Vectors", wanted: np.ndarray | bool) -> None:
        """An English memory has no multilingual vectors, and reading never writes, so these last only for now."""
        if not (ids := self._index.ids[wanted & ~self._index.among(held.ids)].tolist()):
            return
        if many := len(ids) > 2 * TEXTS_AT_ONCE:
            self._progress.note("`seenit reindex --multilingual` makes this memory quick to search in other languages.")
        memories, parts = self._store.memories.get(ids), []
        with (self._progress if many else Progress()).task("Embedding memories", len(memories)) as advance:
            for start in range(0, len(memories), TEXTS_AT_ONCE):
                texts = [memory.text for memory in memories[start : start + TEXTS_AT_ONCE]]
                parts.append(embed(self._models, "multilingual_text", texts))
                advance(len(texts))
        if parts:
            held.put([memory.id for memory in memories], np.concatenate(parts))


class _Vectors:
    def __init__(self, store: Store, space: Space) -> None:
        self._store, self._space = store, space
        self._change: int | None = None
        self._parts: list[Floats] = []
        self.ids = np.zeros(0, np.int64)
        """Of the rows of all parts. NOWHERE for one that has been removed or replaced."""

    def refresh(self) -> None:
        if (change := self._store.memories.last_change()) != self._change:
            changed = None if self._change is None else self._store.memories.changed_since(self._change)
            self.put(*self._store.embeddings.get(self._space, changed), replacing=changed or [])
            self._change = change

    def put(self, ids: Sequence[int], rows: Floats, replacing: Sequence[int] = ()) -> None:
        self.ids = np.concatenate([np.where(np.isin(self.ids, replacing), NOWHERE, self.ids), np.array(ids, np.int64)])
        if len(rows):
            small = self._parts and len(self._parts[-1]) < FULL_PART
            self._parts.append(np.concatenate([self._parts.pop(), rows]) if small else rows)
        if 2 * (kept := self.ids != NOWHERE).sum() < len(kept):
            self.ids, self._parts = self.ids[kept], [np.concatenate(self._parts)[kept]]

    def cosines(self, query: Floats) -> np.ndarray:
        """Not `@`, whose threads wait for a free core while another process memorizes."""
        return np.concatenate([np.vecdot(part, query) for part in self._parts] or [np.zeros(0)])


def space_of(models: Models, role: TextRole) -> Space:
    return Space(role, models.serving(role).identity)


def role_for(models: Models, languages: Iterable[str]) -> TextRole:
    return "text" if all(models.reads("text", each) for each in languages) else "multilingual_text"


def embed(models: Models, role: TextRole, texts: Sequence[str], *, query: bool = False) -> Floats:
    with models.running("text"):
        return unit(models[role].embed([simplified(SLOT.sub("Someone", text)) for text in texts], query=query))
