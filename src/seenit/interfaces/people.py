"""`seenit people`, and the corrections under it."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from seenit.interfaces import show, show_people
from seenit.interfaces.options import Before, ConfigFile, Json, MemoryFile, for_reading, leading, open_memory
from seenit.memory import Memory
from seenit.results import Correction

app = typer.Typer(rich_markup_mode=None)
# --json may also come before the subcommand.
_leading_json = {"wanted": False}

Someone = Annotated[str, typer.Argument(metavar="P", help="A name or an id.")]
Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.callback(invoke_without_command=True)
def people(
    context: typer.Context,
    everyone: Annotated[bool, typer.Option("--all", help="List passers-by too.")] = False,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """List everyone met, the most present first, or correct who is who."""
    leading.update(memory=memory or leading["memory"], config=config or leading["config"])
    _leading_json["wanted"] = as_json
    if context.invoked_subcommand is None:
        with open_memory(memory, config) as opened:
            if for_reading(met := opened.people(before=before), as_json, "Nobody has been met."):
                show_people.listing(met, fold=not everyone)
                show_people.proposals([] if before else opened.likely_merges(), met)


@app.command("show")
def profile(person: Someone, memory: MemoryFile = None, config: ConfigFile = None, as_json: Json = False) -> None:
    """Show what is known of someone: facts, relations, and when they were last there."""
    with open_memory(memory, config) as opened:
        known = opened.profile(person)
        show.as_json(known) if as_json or _leading_json["wanted"] else show_people.profile(known, opened.people())


@app.command()
def name(
    person: Someone, name: Name, memory: MemoryFile = None, config: ConfigFile = None, as_json: Json = False
) -> None:
    """Give someone their name."""
    _correct(lambda opened: opened.name(person, name), memory, config, as_json)


@app.command()
def add(
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A photo or a recording of them alone.")],
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Enrol someone from a photo or a recording."""
    _correct(lambda opened: opened.add(name, file), memory, config, as_json, create=True)


@app.command()
def merge(
    person: Someone,
    other: Annotated[str, typer.Argument(metavar="Q")],
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Say that two people are one."""
    _correct(lambda opened: opened.merge(person, other), memory, config, as_json)


@app.command()
def split(
    person: Someone,
    source: Annotated[str | None, typer.Option(metavar="S", help="In this file or folder it is someone else.")] = None,
    voice: Annotated[bool, typer.Option("--voice", help="The voice is someone else's.")] = False,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Say that one person is two. With no option, they are divided at their weakest joint."""
    _correct(lambda opened: opened.split(person, source=source, voice=voice), memory, config, as_json)


@app.command()
def mark(
    person: Someone,
    mark: Annotated[Literal["own", "ignored", "none"], typer.Argument(metavar="own|ignored|none")],
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Say that a voice is the agent's own, or one whose words are not to be kept, such as a television's."""
    _correct(lambda opened: opened.mark_voice(person, None if mark == "none" else mark), memory, config, as_json)


@app.command()
def undo(memory: MemoryFile = None, config: ConfigFile = None, as_json: Json = False) -> None:
    """Take back the latest name, add, merge, split or mark."""
    _correct(Memory.undo, memory, config, as_json)


def _correct(
    action: Callable[[Memory], Correction],
    memory: Path | None,
    config: Path | None,
    as_json: bool,
    *,
    create: bool = False,
) -> None:
    with open_memory(memory, config, create=create) as opened:
        correction = action(opened)
    if as_json or _leading_json["wanted"]:
        show.as_json(correction)
    else:
        show.line(("✓ ", "green"), correction.summary)
        show_people.listing(correction.people, fold=False)
