"""`seenit forget`."""

import sys
from functools import partial
from pathlib import PurePath
from typing import Annotated

import typer

from seenit.errors import UsageError
from seenit.interfaces import show
from seenit.interfaces.options import After, ConfigFile, Json, MemoryFile, Where, Who, open_memory, progress
from seenit.results import Erasure
from seenit.times import local_time, parse_time
from seenit.wording import counted, listing

EXAMPLE_WIDTH = 100


def forget(
    person: Who = None,
    source: Where = None,
    ids: Annotated[
        list[int] | None, typer.Option("--id", metavar="N", help="Only this event or fact. It may be repeated.")
    ] = None,
    after: After = None,
    before: Annotated[str | None, typer.Option("--before", metavar="TIME", help="Only before this time.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Erase a person, a source, a period or a memory, for good."""
    # "10 minutes ago" must mean the same after the question as before it.
    start, end = (None if when is None else local_time(parse_time(when)) for when in (after, before))
    with open_memory(memory, config) as opened:
        erase = partial(opened.forget, person=person, source=source, id=ids or None, after=start, before=end)
        told: list[str] = []
        if not yes:
            preview = erase(preview=True)
            told = preview.notes
            if not _agreed(preview, as_json):
                return
        with progress.waiting("Erasing"):
            erasure = erase()
    if as_json:
        show.as_json(erasure)
    elif erasure.sources:
        show.line(("✓ ", "green"), f"Erased {_amounts(erasure)}.")
    else:
        progress.note("Nothing in the memory fits that.")
    for note in erasure.notes:
        if note not in told:
            progress.note(note)


def _agreed(preview: Erasure, as_json: bool) -> bool:
    """It goes to stderr with the question, so that stdout has one result at most."""
    asking = _in_a_terminal() and bool(preview.sources)
    if as_json and not asking:
        show.as_json(preview)
    if not preview.sources:
        progress.note("Nothing in the memory fits that.")
        return False
    progress.note(f"This would erase {_amounts(preview)}.")
    if preview.people:
        everyone = [person.name or f"Person {person.id}" for person in preview.people]
        progress.note(f"Nothing would be left of {listing(everyone)}.")
    for hit in preview.examples:
        progress.note(f"  {hit.id:>6}  {hit.sense or 'fact':<6}  {_cut(hit.text)}")
    if more := preview.events + preview.facts - len(preview.examples):
        progress.note(f"  and {more:,} more")
    for note in preview.notes:
        progress.note(note)
    if not asking:
        raise UsageError("nothing was erased, since there is no terminal to ask in; add --yes to erase it")
    if not (agreed := typer.confirm("Erase it? It cannot be undone.", err=True)):
        progress.note("Nothing was erased.")
    return agreed


def _in_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _amounts(erasure: Erasure) -> str:
    counts = (
        (erasure.events, "event"),
        (erasure.facts, "fact"),
        (erasure.faces, "face track"),
        (erasure.voices, "speech turn"),
        (erasure.clips, "kept clip"),
        (erasure.uploads, "upload"),
    )
    amounts = listing([counted(number, noun, f"{noun}s") for number, noun in counts if number]) or "what is known"
    several = len(erasure.sources) > 1
    sources = [(several and PurePath(source).name) or show.short(source) for source in erasure.sources]
    return f"{amounts} from {listing(sources)}"


def _cut(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= EXAMPLE_WIDTH else f"{line[: EXAMPLE_WIDTH - 1]}…"
