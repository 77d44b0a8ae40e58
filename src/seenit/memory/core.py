"""What every part of the front door shares: the store, the models, and what is kept between calls."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from seenit.languages import parse_language
from seenit.paths import StrPath, memory_path
from seenit.people.roster import Roster
from seenit.progress import Progress
from seenit.recall.view import Filters, View
from seenit.results import Usage
from seenit.senses import parse_senses
from seenit.store import Store
from seenit.store.database import IN_MEMORY

if TYPE_CHECKING:
    from seenit.memorize.job import Run
    from seenit.models.roles import Models
    from seenit.recall.recognition import Recognizer
    from seenit.recall.search import Searcher


class Core:
    def __init__(
        self,
        path: StrPath | None = None,
        *,
        config: StrPath | None = None,
        preset: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.path = IN_MEMORY if path == ":memory:" else memory_path(path)
        self._progress = progress or Progress()
        self._config_file = config or os.environ.get("SEENIT_CONFIG")
        self._preset = preset
        if self._config_file or preset:
            self._models  # noqa: B018  (A fault in the file should show at once.)
        self._store = Store(self.path)
        self._roster: tuple[object, Roster] | None = None

    @classmethod
    def with_models(cls, path: StrPath, models: Models) -> Self:
        """For many memories in one process, so that the models load once."""
        memory = cls(path, progress=models.progress)
        memory._models = models
        return memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def usage(self) -> list[Usage]:
        """The calls that this instance has made to servers, and their tokens."""
        return self._models.usage() if "_models" in vars(self) else []

    def _run(self, senses: str | Iterable[str] | None, language: str | None) -> Run:
        from seenit.memorize.job import Run

        return Run(self._store, self._models, self._progress, parse_senses(senses), parse_language(language))

    def _view(self, filters: Filters) -> View:
        with self._store.reading():
            return View(self._store, self._today(), filters)

    def _today(self) -> Roster:
        version, (checked, roster) = self._store.database.version, self._roster or (None, None)
        if roster is None or (checked != version and not roster.is_current()):
            links = self._models.config.links if "_models" in vars(self) else "lips"
            roster = Roster(self._store, links, former=roster)
        self._roster = version, roster
        return roster

    @cached_property
    def _models(self) -> Models:
        from seenit.config import load_config
        from seenit.models.roles import Models

        return Models(load_config(self._config_file, self._preset), self._progress)

    @cached_property
    def _searcher(self) -> Searcher:
        from seenit.recall.cosine import CosineSearcher
        from seenit.recall.search import Searcher

        kind = CosineSearcher if self._models.config.ranking == "cosine" else Searcher
        return kind(self._store, self._models, self._progress)

    @cached_property
    def _recognizer(self) -> Recognizer:
        from seenit.recall.recognition import Recognizer

        return Recognizer(self._store, self._models, self._progress)
