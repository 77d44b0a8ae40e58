"""Results on stdout, for people and as JSON. Stored text is never read as markup."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seenit.interfaces.terminal import harmless
from seenit.languages import ENGLISH
from seenit.phrases import not_held
from seenit.results import Answer, Hit, Person, Report, Source, Summary
from seenit.senses import SENSES
from seenit.times import clock
from seenit.wording import brief_moment, counted, day_and_time, listing, offset, source_name, span

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from seenit.doctor import Check

Part = str | tuple[str, str]
"""Text, or text and its style."""

SENSE_WORDS = {"scene": "seen", "screen": "on screen", "note": "note", None: "fact"}
_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "problem": ("✗", "red")}


def plain(value: Any) -> Any:
    """The `default` of `json.dumps`, for every interface."""
    return value.isoformat() if isinstance(value, datetime) else vars(value)


def as_json(result: object) -> None:
    print(json.dumps(result, default=plain), flush=True)


def line(*parts: Part) -> None:
    _console().print(_text(*parts), soft_wrap=True)


def report(result: Report) -> None:
    length = f"{clock(result.seconds)}, " if result.seconds >= 1 else ""
    added = counted(result.memories, "memory", "memories")
    outcome = f"{length}{added if result.memories else 'watched'}" if result.status == "watched" else "nothing new"
    line(_MARKS["ok"], " ", (short(result.source), "bold"), f"  {outcome}")


def timeline(events: Sequence[Hit], people: Sequence[Person]) -> None:
    """Recordings that overlap in time are shown one after the other."""
    by_id = {person.id: person for person in people}
    days: dict[tuple[str, date], list[Hit]] = defaultdict(list)
    for hit in events:
        days[hit.source, hit.at.date()].append(hit)
    for (source, _), day in days.items():
        line((short(source), "bold"), (f"  {day_and_time(day[0].at)}", "dim"))
        grid([(offset(hit) or f"{hit.at:%H:%M:%S}", "dim"), _who(hit, by_id), _words(hit, by_id)] for hit in day)
        line()


def summary(result: Summary, people: Sequence[Person]) -> None:
    by_id = {person.id: person for person in people}
    for chapter in result.chapters:
        who = listing([by_id[person].label for person in chapter.people if person in by_id])
        line((chapter.title, "bold"), (f"  {span(chapter.at, chapter.until)}", "dim"))
        _console().print(_text((counted(chapter.events, "event", "events") + (who and f", with {who}"), "dim")))
        grid(
            [
                _who(hit, by_id),
                _words(hit, by_id) + _text((f"  [{brief_moment(hit, dated=chapter.spans_days)}]", "dim")),
            ]
            for hit in chapter.highlights
        )
        line()


def hits(found: Sequence[Hit], people: Sequence[Person]) -> None:
    by_id = {person.id: person for person in people}
    grid([_who(hit, by_id), _words(hit, by_id) + "\n" + _text((_moment(hit), "dim"))] for hit in found)


def answer(result: Answer, people: Sequence[Person], language: str = ENGLISH) -> None:
    if result.answer is None:
        line((not_held(language), "yellow"))
        return
    _console().print(_text((result.answer, "bold")))
    hits(result.evidence, people)


def sources(known: Sequence[Source]) -> None:
    folders: dict[str, list[list[Part]]] = defaultdict(list)
    for each in known:
        path, length = Path(each.source), clock(each.seconds) if each.seconds else each.kind
        senses = "" if each.kind == "notes" or len(each.senses) == len(SENSES) else f"only {', '.join(each.senses)}"
        count = counted(each.memories, "memory", "memories")
        heading = "live" if each.kind == "stream" else short(str(path.parent)) if path.is_absolute() else "remembered"
        folders[heading].append(
            [
                (path.name if path.is_absolute() else each.source, "bold"),
                day_and_time(each.at),
                length,
                count,
                senses if each.senses else "unfinished",
            ]
        )
    for heading, rows in folders.items():
        line((heading, "dim"))
        grid(rows)


def checks(results: Sequence[Check]) -> None:
    grid(
        [_MARKS[check.status], (check.subject, "bold"), _text(check.detail) + ("\n" + check.fix if check.fix else "")]
        for check in results
    )


def short(source: str) -> str:
    """A path under the working folder is shown from there."""
    path = Path(source)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else source


def _who(hit: Hit, by_id: dict[int, Person]) -> Part:
    if hit.sense == "speech":
        return by_id[hit.speaker].label if hit.speaker in by_id else "Someone", "cyan"
    return SENSE_WORDS[hit.sense], "magenta"


def _words(hit: Hit, by_id: dict[int, Person]) -> Text:
    shown = [by_id[person] for person in hit.people if hit.sense == "scene" and person in by_id]
    known = ", ".join(person.label for person in shown if not person.passing and person.label not in hit.text)
    return _text(hit.text, (known and f" ({known})", "cyan"), ("" if hit.current else " (outdated)", "yellow"))


def _moment(hit: Hit) -> str:
    within = f" {offset(hit)}–{clock(hit.end + 0.5)}" if offset(hit) else ""
    return f"{source_name(hit)}{within}, {day_and_time(hit.at)}"


def grid(rows: Iterable[Sequence[Part | Text]], headings: Sequence[str] = ()) -> None:
    from rich.table import Table

    table = Table(box=None, show_header=bool(headings), header_style="dim", padding=(0, 0, 0, 2))
    for row in rows:
        for column in range(len(table.columns), len(row)):
            table.add_column(headings[column] if headings else "", overflow="fold")
        table.add_row(*(_text(cell) if isinstance(cell, str | tuple) else cell for cell in row))
    console = _console()
    with console.capture() as capture:
        console.print(table)
    # A table pads every line to its full width.
    for text in capture.get().splitlines():
        print(text.rstrip(), flush=True)


def _text(*parts: Part) -> Text:
    from rich.text import Text

    return Text.assemble(*(harmless(p) if isinstance(p, str) else (harmless(p[0]), p[1]) for p in parts))


@cache
def _console() -> Console:
    from rich.console import Console

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 160)
    return console
