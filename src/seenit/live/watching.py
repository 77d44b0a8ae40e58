"""`watch` on streams and cameras: following them until they end, or until Ctrl-C."""

import time
from collections.abc import Iterator, Sequence

from seenit.errors import SeenitError, UsageError
from seenit.live.following import POLL_SECONDS, Following, Options
from seenit.live.recorder import Recorder
from seenit.progress import Progress
from seenit.results import Report
from seenit.sources import streams
from seenit.store import Store


class LiveWatch:
    """Recording starts at once, so that nothing is missed while the call's files are watched."""

    def __init__(self, following: Following, store: Store, sources: Sequence[str], options: Options) -> None:
        self._following, self._store = following, store
        self._refused: list[Report] = []
        self._recorders: dict[str, Recorder] = {}
        for source in sources:
            try:
                name = following.follow(source, options)
                self._recorders[name] = following.sources[name]  # type: ignore[assignment]
            except UsageError as error:
                self._refused.append(Report(streams.name_of(source), "failed", error=str(error)))
        self._known = {name: self._memories(name) for name in self._recorders}

    def reports(self, progress: Progress) -> Iterator[Report]:
        yield from self._refused
        try:
            with progress.task("Listening and looking; Ctrl-C ends it"):
                while any(map(_is_running, self._recorders.values())):
                    time.sleep(POLL_SECONDS)
        except KeyboardInterrupt:
            progress.note("Finishing what was recorded. Another Ctrl-C leaves it queued for `seenit serve`.")
        for name in self._recorders:
            self._following.unfollow(name)
        for name, recorder in self._recorders.items():
            try:
                if (job := self._following.saved.pop(name, None)) is not None:
                    yield from self._reports_of(job)
                    continue
                self._following.wait_for(name)
                error = None if recorder.clips else recorder.error
            except SeenitError as failure:
                error = str(failure)
            status = "failed" if error else "watched" if recorder.clips else "unchanged"
            added = self._memories(name) - self._known[name]
            yield Report(name, status, round(recorder.seconds, 3), recorder.clips, added, error=error)  # type: ignore[arg-type]

    def _reports_of(self, job: int) -> list[Report]:
        self._following.wait_while(lambda: any(each.id == job for each in self._store.jobs.open()))
        return [report for each in self._store.jobs.all() if each.id == job for report in each.reports]

    def _memories(self, name: str) -> int:
        return sum(source.memories for source in self._store.sources.summaries() if source.source == name)


def _is_running(recorder: Recorder) -> bool:
    """One that never came up is a mistake in the call, more likely than a dropout."""
    return recorder.status != "ended" and bool(recorder.clips or not recorder.error)
