"""What the commands share: options, and opening the memory."""

from pathlib import Path
from typing import Annotated, Any

import typer

from seenit.interfaces import show, terminal
from seenit.memory import Memory
from seenit.paths import memory_path

progress = terminal.for_stderr()
# --memory and --config may also come before the command.
leading: dict[str, Path | None] = {}

MemoryFile = Annotated[
    Path | None,
    typer.Option("--memory", metavar="FILE", help="The memory file. Default: SEENIT_MEMORY, else your data folder."),
]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="A TOML configuration. Default: SEENIT_CONFIG.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[str | None, typer.Option("--person", metavar="P", help="Only this person, by name or id.")]
Where = Annotated[str | None, typer.Option("--source", metavar="S", help="Only this file, folder or label.")]
After = Annotated[str | None, typer.Option("--after", metavar="TIME", help="Only from this time on.")]
Before = Annotated[str | None, typer.Option("--before", metavar="TIME", help="The memory as it stood at this time.")]


def open_memory(memory: Path | None, config: Path | None, *, create: bool = False) -> Memory:
    """A command that only reads makes no file, so a mistyped path leaves nothing behind."""
    path = memory_path(memory or leading["memory"])
    if not create and not path.exists():
        progress.note(f"There is no memory at {path} yet. `seenit watch FILE` starts one.")
        return Memory(":memory:", config=config or leading["config"], progress=progress)
    return Memory(path, config=config or leading["config"], progress=progress)


def for_reading(results: list[Any], as_json: bool, when_empty: str) -> bool:
    """Print results as JSON, or say that there are none. True if they are still to be shown to a person."""
    if as_json:
        show.as_json(results)
    elif not results:
        progress.note(when_empty)
    return bool(results) and not as_json
