"""The `seenit` command."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from seenit.errors import SeenitError, UsageError
from seenit.interfaces import evaluate, forget, graph, moving, people, reading, serve, show, show_people, train
from seenit.interfaces.mcp import mcp
from seenit.interfaces.options import (
    ConfigFile,
    Json,
    Language,
    MemoryFile,
    Preset,
    for_reading,
    leading,
    open_memory,
    progress,
    tell,
)
from seenit.senses import SENSES

app = typer.Typer(
    help="Long-term memory for anything that watches and listens.\n\nStart with `seenit demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(people.app, name="people")
app.add_typer(train.app, name="train")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A redirected Windows console has few characters.
    try:
        app(prog_name="seenit")
    except SeenitError as error:
        progress.note(f"seenit: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("seenit"))
        raise typer.Exit


@app.callback()
def _before_any_command(
    memory: MemoryFile = None,
    config: ConfigFile = None,
    preset: Preset = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    leading.update(memory=memory, config=config, preset=preset)


@app.command()
def watch(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="Videos, audio, photos, transcripts, folders, stream URLs, camera:0."),
    ],
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="When it began. Default: its metadata, else its file time.")
    ] = None,
    senses: Annotated[str | None, typer.Option(metavar="LIST", help=f"Some of {','.join(SENSES)}.")] = None,
    redo: Annotated[bool, typer.Option("--redo", help="Replace what these senses remembered of it before.")] = False,
    timings: Annotated[bool, typer.Option("--timings", help="End with the seconds of each stage, on stderr.")] = False,
    language: Language = None,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Remember recordings, photos and transcripts, or a live stream until Ctrl-C."""
    with open_memory(memory, config, preset, create=True) as opened:
        try:
            reports = opened.watch(
                sources, at=at, senses=senses, redo=redo, language=language, on_report=lambda r: tell(r, as_json)
            )
        except KeyboardInterrupt:
            progress.note("Stopped. What was stored stays, and the same command goes on from there.")
            raise
    if timings:
        progress.note(json.dumps({stage: round(seconds, 2) for stage, seconds in progress.seconds.items()}))
    if any(report.status == "failed" for report in reports):
        raise typer.Exit(1)


for command in (
    reading.ask,
    reading.search,
    reading.timeline,
    reading.summary,
    graph.graph,
    forget.forget,
    serve.serve,
):
    app.command()(command)


@app.command()
def sources(memory: MemoryFile = None, config: ConfigFile = None, as_json: Json = False) -> None:
    """List what has been watched."""
    with open_memory(memory, config) as opened:
        if for_reading(known := opened.sources(), as_json, "Nothing has been watched."):
            show.sources(known)


app.command("import")(moving.load)
app.command()(moving.export)
app.command()(mcp)
app.command("eval")(evaluate.evaluate)


@app.command()
def reindex(
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Ready an English memory for questions in other languages.")
    ] = False,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Bring the memory up to date after a change of models, and finish what is queued."""
    with open_memory(memory, config, preset) as opened:
        counts = opened.reindex(multilingual=multilingual)
    if as_json:
        show.as_json(counts)
    else:
        show.line(
            "Embedded again: {memories} memories, {faces} faces, {voices} voices. Facts drawn: {facts}.".format(
                **counts
            )
        )


@app.command()
def doctor(
    download: Annotated[bool, typer.Option("--download", help="Fetch every model now, to work offline later.")] = False,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Check the installation, the models and the memory."""
    from seenit.doctor import examine

    memory, config, preset = memory or leading["memory"], config or leading["config"], preset or leading["preset"]
    checks = examine(memory, config, progress, download=download, preset=preset)
    show.as_json(checks) if as_json else show.checks(checks)
    if any(check.status == "problem" for check in checks):
        raise typer.Exit(1)


@app.command()
def demo(
    memory: Annotated[
        Path | None, typer.Option("--memory", metavar="FILE", help="Default: a file of its own, in the cache folder.")
    ] = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Make two short recordings, watch them, and answer questions."""
    from seenit.demo import QUESTIONS, fresh_memory_file, record

    recordings = record(progress)
    with open_memory(memory or leading["memory"] or fresh_memory_file(), config, create=True) as opened:
        reports = [report for path, at in recordings for report in opened.watch(path, at=at)]
        if failed := [report for report in reports if report.error]:
            raise SeenitError(f"{failed[0].source}: {failed[0].error}")
        everyone = opened.people()
        with progress.waiting("Thinking"):
            answers = {question: opened.ask(question) for question in QUESTIONS}
    if as_json:
        show.as_json({"memory": str(opened.path), "reports": reports, "people": everyone, "answers": answers})
        return
    show.line(("Watched", "bold underline"))
    for report in reports:
        tell(report, as_json=False)
    show.line()
    show.line(("Met", "bold underline"))
    show_people.listing(everyone)
    for question, answer in answers.items():
        show.line()
        show.line((question, "green"))
        show.answer(answer, everyone)
    command = "seenit" if sys.prefix == sys.base_prefix else show.short(str(Path(sys.executable).with_name("seenit")))
    show.line()
    show.line(("Now try a video of your own", "bold underline"))
    show.line(f"  {command} watch my-video.mp4")
    show.line(f'  {command} ask "What did they decide?"')
    show.line((f'Or look around this one: {command} timeline --memory "{opened.path}"', "dim"))
