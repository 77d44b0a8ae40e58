"""`seenit import` and `seenit export`."""

from pathlib import Path
from typing import Annotated

import typer

from seenit.interfaces.options import ConfigFile, Json, MemoryFile, open_memory, tell


def load(
    file: Annotated[Path, typer.Argument(help="An export (.jsonl), or a memory graph of M3-Agent's (.pkl).")],
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When a memory graph's video began.")] = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Add an export, or a memory graph of M3-Agent's, to the memory."""
    with open_memory(memory, config, create=True) as opened:
        reports = opened.load(file, at=at)
    for report in reports:
        tell(report, as_json)
    if any(report.status == "failed" for report in reports):
        raise typer.Exit(1)


def export(
    file: Annotated[Path, typer.Argument(help="Its suffix chooses: .jsonl, .graphml or .vtt.")],
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Write out all of the memory (.jsonl), its graph (.graphml), or what was said (.vtt)."""
    with open_memory(memory, config) as opened:
        opened.export(file)
