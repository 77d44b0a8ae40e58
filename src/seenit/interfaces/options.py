"""What the commands share: options, and opening the memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from seenit.interfaces import show, terminal
from seenit.memory import Memory
from seenit.paths import memory_path
from seenit.results import Report
from seenit.wording import counted

progress = terminal.for_stderr()
# --memory, --config and --preset may also come before the command.
leading: dict[str, Any] = {}

MemoryFile = Annotated[
    Path | None,
    typer.Option("--memory", metavar="FILE", help="The memory file. Default: SEENIT_MEMORY, else your data folder."),
]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="A TOML configuration. Default: SEENIT_CONFIG.")
]
Preset = Annotated[
    str | None,
    typer.Option(
        "--preset", metavar="NAME", help="Use a large model: qwen, gemini, openai or ollama. Default: SEENIT_PRESET."
    ),
]
Language = Annotated[
    str | None, typer.Option("--language", metavar="CODE", help="Its language, such as zh. Default: it is detected.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[str | None, typer.Option("--person", metavar="P", help="Only this person, by name or id.")]
Where = Annotated[str | None, typer.Option("--source", metavar="S", help="Only this file, folder or label.")]
After = Annotated[str | None, typer.Option("--after", metavar="TIME", help="Only from this time on.")]
Before = Annotated[str | None, typer.Option("--before", metavar="TIME", help="The memory as it stood at this time.")]


@contextmanager
def open_memory(
    memory: Path | None, config: Path | None, preset: str | None = None, *, create: bool = False
) -> Iterator[Memory]:
    """A command that only reads makes no file, so a mistyped path leaves nothing behind."""
    path: Path | str = memory_path(memory or leading["memory"])
    if not create and not Path(path).exists():
        progress.note(f"There is no memory at {path} yet. `seenit watch FILE` starts one.")
        path = ":memory:"
    with Memory(
        path, config=config or leading["config"], preset=preset or leading["preset"], progress=progress
    ) as opened:
        try:
            yield opened
        finally:
            for used in opened.usage():
                tokens = f"{used.input_tokens:,} tokens in, {used.output_tokens:,} out"
                progress.note(f"Used {used.model} at {used.host}: {counted(used.calls, 'call', 'calls')}, {tokens}.")


def for_reading(results: list[Any], as_json: bool, when_empty: str) -> bool:
    """Print results as JSON, or say that there are none. True if they are still to be shown to a person."""
    if as_json:
        show.as_json(results)
    elif not results:
        progress.note(when_empty)
    return bool(results) and not as_json


def tell(report: Report, as_json: bool) -> None:
    with progress.paused():
        if as_json:
            show.as_json(report)
        elif not report.error:
            show.report(report)
    for text in filter(None, [*report.notes, report.error]):
        progress.note(f"{'✗' if text is report.error else ' '} {show.short(report.source)}: {text}")
