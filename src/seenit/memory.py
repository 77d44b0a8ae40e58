"""The front door. Layers are imported where they are first needed, so that a short command starts quickly."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from seenit.errors import UsageError
from seenit.paths import StrPath, memory_path
from seenit.people.roster import Roster
from seenit.progress import Progress
from seenit.recall.view import Filters, View
from seenit.results import Answer, Hit, Person, Report, Source, Step
from seenit.senses import parse_senses
from seenit.store import Store
from seenit.store.database import IN_MEMORY
from seenit.times import When, parse_time

if TYPE_CHECKING:
    from seenit.models.roles import Models
    from seenit.recall.search import Searcher

MAX_HITS = 10_000


class Memory:
    """One memory file. Use an instance from one thread; any number of them may share the file."""

    def __init__(
        self, path: StrPath | None = None, *, config: StrPath | None = None, progress: Progress | None = None
    ) -> None:
        self.path = IN_MEMORY if path == ":memory:" else memory_path(path)
        self._progress = progress or Progress()
        self._config_file = config or os.environ.get("SEENIT_CONFIG")
        if self._config_file:
            self._models  # noqa: B018  (A fault in the file should show at once.)
        self._store = Store(self.path)
        self._roster: tuple[object, Roster] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.database.close()

    def watch(
        self,
        *sources: StrPath | Iterable[StrPath],
        at: When | None = None,
        senses: str | Iterable[str] | None = None,
        redo: bool = False,
        on_report: Callable[[Report], None] | None = None,
    ) -> list[Report]:
        """Remember recordings, photos, transcripts and folders of them. One that fails does not stop the others."""
        from seenit.memorize.watcher import Watcher

        began_at = None if at is None else parse_time(at)
        watcher = Watcher(self._store, self._models, self._progress, began_at, parse_senses(senses), redo)
        paths = [path for each in sources for path in ([each] if isinstance(each, str | os.PathLike) else each)]
        reports = []
        for report in watcher.watch(paths):
            reports.append(report)
            if on_report:
                on_report(report)
        return reports

    def remember(self, items: Iterable[Mapping[str, Any]], *, facts: bool = True) -> list[Report]:
        """Store text. An item has `text`, and may have `speaker`, `at`, `source`, `ref`, `start` and `end`."""
        from seenit.memorize.notes import remember

        return remember(self._store, self._models, self._progress, items, facts=facts)

    def search(
        self,
        query: str,
        k: int | None = None,
        *,
        deep: bool = False,
        clips: bool = False,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[Hit]:
        """The 10 best events and facts, or with `clips` all that the 2 best clips hold. `deep` reranks."""
        k = (2 if clips else 10) if k is None else k
        if not 1 <= k <= MAX_HITS:
            raise UsageError(f"k must be from 1 to {MAX_HITS:,}")
        search = self._searcher.search_clip if clips else self._searcher.search_node
        return search(self._view(Filters(person, source, after, before)), query, k, deep=deep)

    def ask(
        self,
        question: str,
        *,
        guess: bool = False,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
        on_step: Callable[[Step], None] | None = None,
    ) -> Answer:
        """Search and answer. The answer is None when the memory does not hold it, unless you let it `guess`."""
        from seenit.control import ask

        view = self._view(Filters(person, source, after, before))
        return ask(question, self._searcher, view, self._models, guess=guess, on_step=on_step)

    def timeline(
        self,
        *,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[Hit]:
        """Every event, oldest first."""
        view = self._view(Filters(person, source, after, before))
        with self._store.reading():
            return view.timeline()

    def people(self, *, before: When | None = None) -> list[Person]:
        """Everyone met, the most present first."""
        return self._view(Filters(before=before)).roster.people()

    def sources(self) -> list[Source]:
        with self._store.reading():
            return self._store.sources.summaries()

    def reindex(self) -> dict[str, int]:
        """Embed again whatever another model embedded, regroup faces and voices, and draw any queued facts."""
        from seenit.memorize.reindex import reindex

        return reindex(self._store, self._models, self._progress)

    def _view(self, filters: Filters) -> View:
        with self._store.reading():
            version = self._store.database.version
            if self._roster is None or self._roster[0] != version:
                self._roster = version, Roster(self._store)
            return View(self._store, self._roster[1], filters)

    @cached_property
    def _models(self) -> Models:
        from seenit.config import load_config
        from seenit.models.roles import Models

        return Models(load_config(self._config_file), self._progress)

    @cached_property
    def _searcher(self) -> Searcher:
        from seenit.recall.search import Searcher

        return Searcher(self._store, self._models, self._progress)
