"""Adding to the memory, and waiting until it is done."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from seenit.memory.live import Live, watch_options
from seenit.paths import StrPath
from seenit.results import Report
from seenit.times import When


class Writing(Live):
    def watch(
        self,
        *sources: StrPath | Iterable[StrPath],
        at: When | None = None,
        senses: str | Iterable[str] | None = None,
        redo: bool = False,
        language: str | None = None,
        on_report: Callable[[Report], None] | None = None,
    ) -> list[Report]:
        """Remember recordings, photos, transcripts and folders of them. One that fails does not stop the others.

        A live stream or a camera is watched until it ends, or until Ctrl-C.
        """
        from seenit.live.watching import LiveWatch
        from seenit.memorize.watcher import Watcher
        from seenit.sources.streams import is_live

        options = watch_options(at, senses, redo, language)
        watcher = Watcher(self._run(options["senses"], language), options["at"], redo)
        given = [path for each in sources for path in ([each] if isinstance(each, str | os.PathLike) else each)]
        coming = watcher.watch([source for source in given if not is_live(source)])
        if addresses := [str(source) for source in given if is_live(source)]:
            coming = chain(
                coming, LiveWatch(self._following(), self._store, addresses, options).reports(self._progress)
            )
        reports = []
        for report in coming:
            reports.append(report)
            if on_report:
                on_report(report)
        self._apply_retention()
        return reports

    def remember(
        self, items: Iterable[Mapping[str, Any]], *, facts: bool = True, language: str | None = None
    ) -> list[Report]:
        """Store text. An item has `text`, and may have `speaker`, `at`, `source`, `ref`, `start` and `end`."""
        from seenit.memorize.notes import remember

        reports = remember(self._run(["speech", "facts"] if facts else ["speech"], language), items)
        self._apply_retention()
        return reports

    def reindex(self, *, multilingual: bool = False) -> dict[str, int]:
        """Embed again whatever another model embedded, regroup faces and voices, and draw any queued facts."""
        from seenit.memorize.reindex import reindex

        counts = reindex(self._run(None, None), multilingual=multilingual)
        self._apply_retention()
        return counts

    def unfinished(self) -> int:
        """How many clips still wait for their conclusions, because a model failed or was absent."""
        with self._store.reading():
            return len({*self._store.sources.queued(), *self._store.backlog.unread()})

    def _apply_retention(self) -> None:
        from seenit.memorize.retention import apply_retention

        apply_retention(self._store, self._models.config, self._progress)
