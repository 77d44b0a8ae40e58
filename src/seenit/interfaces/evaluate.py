"""`seenit eval`."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seenit.errors import UsageError
from seenit.interfaces import show
from seenit.interfaces.options import ConfigFile, Json, Preset, leading, progress
from seenit.wording import MOST_LISTED, counted, listing

if TYPE_CHECKING:
    from seenit.evaluate import Results

_WIDTH_OF_A_LOG = 160


def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="M3-Bench, VideoMME or LoCoMo as published, or your own CSV or JSONL."),
    ] = None,
    systems: Annotated[
        list[str] | None, typer.Option("--system", metavar="NAME", help="One, several or `all`. Default: seenit.")
    ] = None,
    listed: Annotated[bool, typer.Option("--list", help="List the systems.")] = False,
    videos: Annotated[Path | None, typer.Option(metavar="DIR", help="Where videos and memory graphs are.")] = None,
    graphs: Annotated[bool, typer.Option("--graphs", help="Prefer a published memory graph to its video.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For memories, answers and reports. Default: your data folder.")
    ] = None,
    types: Annotated[list[str] | None, typer.Option("--type", metavar="T", help="Only questions of this type.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="SUBJECT", help="Only this video or conversation.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Only the first N questions.")] = None,
    memory: Annotated[
        Path | None, typer.Option("--memory", metavar="FILE", help="The memory for questions that name no source.")
    ] = None,
    config: ConfigFile = None,
    preset: Preset = None,
    as_json: Json = False,
) -> None:
    """Measure seenit, and other methods, on a benchmark. The same command resumes."""
    from seenit.evaluate import evaluate
    from seenit.evaluate.systems import SYSTEMS

    if listed:
        if as_json:
            show.as_json([{"name": each.name, "method": each.method} for each in SYSTEMS.values()])
        else:
            show.grid([(each.name, "bold"), each.method] for each in SYSTEMS.values())
        return
    if file is None:
        raise UsageError("name a file of questions, or see the systems with --list")
    try:
        results = evaluate(
            file,
            systems or "seenit",
            videos=videos,
            graphs=graphs,
            out=out,
            types=types or (),
            only=only or (),
            limit=limit,
            memory=memory or leading["memory"],
            config=config or leading["config"],
            preset=preset or leading["preset"],
            progress=progress,
        )
    except KeyboardInterrupt:
        progress.note("Stopped. The same command goes on from there.")
        raise
    _tell(results, as_json)
    if results.scores.failures or not results.trials:
        raise typer.Exit(1)


def _tell(results: "Results", as_json: bool) -> None:
    from seenit.evaluate.report.tables import shortfall, tables

    scores = results.scores
    if as_json:
        show.as_json(scores)
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_OF_A_LOG
        for table in tables(scores):
            show.line((table.title, "bold"))
            for headings, *rows in table.within(width, gap=2):
                show.grid(rows, headings)
            if table.note:
                show.line("  ", (table.note, "dim"))
            show.line()
        if scores.missing:
            show.line((shortfall(scores), "yellow"), f": {listing([each.path for each in scores.missing])}.")
    if not results.trials:
        progress.note(f"Nothing was run: {shortfall(scores)}. Say where they are with --videos.")
    if len(scores.missing) > MOST_LISTED:
        progress.note("The reports name every missing video.")
    if scores.failures:
        first = next(each.error for trial in results.trials for each in trial.outcomes if each.right is None)
        failed = counted(scores.failures, "call", "calls")
        progress.note(f"{failed} failed. They count neither way, and the same command tries again. The first: {first}")
    for report in results.reports:
        progress.note(f"Wrote {show.short(str(report))}")
