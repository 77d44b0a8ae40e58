"""Bringing memories in from a file, and writing them out to one."""

from seenit.errors import UsageError
from seenit.memory.reading import Reading
from seenit.paths import StrPath, absolute
from seenit.recall.view import Filters, View
from seenit.results import Report
from seenit.times import When, parse_time


class Moving(Reading):
    def load(self, file: StrPath, *, at: When | None = None) -> list[Report]:
        """Add an export (.jsonl), or a memory graph of M3-Agent's (.pkl) whose video began `at`."""
        path = absolute(file)
        if (suffix := path.suffix.lower()) in (".pkl", ".pickle"):
            from seenit.exchange import m3

            return [m3.load(self._run(None, None), path, None if at is None else parse_time(at))]
        if suffix != ".jsonl":
            raise UsageError(
                f"{path}: import reads an export (.jsonl), or a memory graph of M3-Agent's (.pkl, .pickle); "
                "`seenit watch` reads recordings and transcripts"
            )
        if at is not None:
            raise UsageError("an export holds its own times; `at` is for a memory graph of M3-Agent's")
        from seenit.exchange.loading import load

        return load(self._run(None, None), path)

    def export(
        self,
        file: StrPath,
        *,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> dict[str, int]:
        """Write all of the memory (.jsonl), its graph (.graphml), or what was said (.vtt). Returns counts."""
        from seenit.exchange import graphml, jsonl, output, webvtt

        path, filters = absolute(file), Filters(person, source, after, before)
        if (suffix := path.suffix.lower()) not in (".jsonl", ".graphml", ".vtt"):
            raise UsageError(f"{path}: the suffix chooses the format, and must be .jsonl, .graphml or .vtt")
        if suffix == ".jsonl" and filters != Filters():
            raise UsageError("a .jsonl export is always of the whole memory; filters are for .graphml and .vtt")
        with output.replacing(path, self._store) as written:
            if suffix == ".graphml":
                return graphml.write(self.graph(person=person, source=source, after=after, before=before), written)
            with self._store.reading():
                if suffix == ".jsonl":
                    return jsonl.write(self._store, written)
                return webvtt.write(View(self._store, self._today(), filters), written)
