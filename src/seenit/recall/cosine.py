"""The paper's search, for comparison: the cosine and nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from seenit.arrays import Floats
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.recall.search import Searcher, check_query
from seenit.recall.spaces import embed, role_for
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store import Store


class Cosines:
    """No text is embedded twice."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._vectors: dict[tuple[str, str], Floats] = {}

    def nearest(self, query: str, texts: Sequence[str], languages: Iterable[str] = ()) -> list[tuple[int, float]]:
        """The place of each text, and its cosine, the best first."""
        if not texts:
            return []
        role = role_for(self._models, languages)
        role = "text" if self._models.lack(role) else role
        if new := [text for text in dict.fromkeys(texts) if (role, text) not in self._vectors]:
            self._vectors |= zip([(role, text) for text in new], embed(self._models, role, new), strict=True)
        vectors = np.stack([self._vectors[role, text] for text in texts])
        cosines = vectors @ embed(self._models, role, [query], query=True)[0]
        return [(int(place), float(cosines[place])) for place in np.argsort(-cosines, kind="stable")]


class CosineSearcher(Searcher):
    """The paper's vectors hold who spoke, and the stored ones do not. So all that is in view is embedded again."""

    def __init__(self, store: Store, models: Models, progress: Progress) -> None:
        super().__init__(store, models, progress)
        self._cosines = Cosines(models)

    def search_node(
        self, view: View, query: str, k: int, *, deep: bool = False, people: set[int] | None = None
    ) -> list[Hit]:
        check_query(query)
        with self._store.reading():
            memories = self._store.memories
            stored = memories.get(memories.ids((view if people is None else view.of(people)).scope))
            hits = view.hits(stored)
        languages = {self.language(view, query), *map(view.language_of, hits)}
        best = self._cosines.nearest(query, list(map(view.passage, hits)), languages)[:k]
        return [replace(hits[place], score=round(cosine, 4)) for place, cosine in best]
