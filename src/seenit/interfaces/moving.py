"""`seenit import` and `seenit export`."""

from pathlib import Path
from typing import Annotated

import typer

from seenit.errors import SeenitError
from seenit.interfaces import show
from seenit.interfaces.options import (
    After,
    Before,
    ConfigFile,
    Json,
    MemoryFile,
    Where,
    Who,
    leading,
    open_memory,
    progress,
    tell,
)
from seenit.paths import absolute, memory_path


def load(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export (.jsonl), or an M3-Agent graph (.pkl).")],
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When a memory graph's video began.")] = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Add an export, or a memory graph of M3-Agent's, to the memory."""
    path = memory_path(memory or leading["memory"])
    was_there, is_unused = path.exists(), False
    try:
        with open_memory(memory, config, create=True) as opened:
            reports = []
            try:
                reports = opened.load(file, at=at)
            finally:
                is_unused = not was_there and not opened.sources() and all(each.error for each in reports)
    finally:
        if is_unused:
            path.unlink()
    for report in reports:
        tell(report, as_json)
    if any(report.status == "failed" for report in reports):
        raise typer.Exit(1)


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its suffix chooses: .jsonl, .graphml or .vtt.")],
    person: Who = None,
    source: Where = None,
    after: After = None,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Write out all of the memory (.jsonl), its graph (.graphml), or what was said (.vtt)."""
    if not (path := memory_path(memory or leading["memory"])).exists():  # Or a slip would empty an earlier export.
        raise SeenitError(f"there is no memory at {path}, so nothing was exported")
    with open_memory(memory, config) as opened, progress.waiting("Exporting"):
        counts = opened.export(file, person=person, source=source, after=after, before=before)
        is_empty = not any(counts.values()) and not opened.sources()
    if not any(counts.values()):
        progress.note("The memory is empty." if is_empty else "Nothing matches.")
    if as_json:
        show.as_json({"file": str(absolute(file)), **counts})
    else:
        told = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
        show.line((show.short(str(absolute(file))), "bold"), f"  {told}")
