"""A user's own questions, a record each, about recordings or else about a memory that exists."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, model_validator

from seenit.errors import InputError
from seenit.evaluate.benchmark import Missing, Moment, Part, Question, Subject
from seenit.evaluate.datasets.fields import FileName, Record, Text, Time, dated, multiple_choice, with_unique_ids
from seenit.evaluate.datasets.finding import Finder
from seenit.evaluate.datasets.recordings import parts_of
from seenit.sources.files import JSON_LINES_SUFFIXES
from seenit.sources.items import MAX_SECONDS, Offset, in_seconds
from seenit.wording import day_and_time

_HEADINGS = {
    "question": ("question", "questions", "query", "问题"),
    "answer": ("answer", "answers", "expected", "expected answer", "correct answer", "reference answer", "答案"),
    "id": ("id", "question id"),
    "source": ("source", "sources", "video", "video path", "file", "recording"),
    "at": ("at",),
    "type": ("type", "types", "category", "question type"),
    "choices": ("choices", "options"),
    "before": ("before",),
    "evidence": ("evidence",),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_OFFSET = r"\d+(?::\d+){0,2}(?:[.,]\d+)?"
_STRETCH = re.compile(rf"(?:(?P<source>.*\S) +)??(?P<start>{_OFFSET})(?: *[-–—] *(?P<end>{_OFFSET}))?")


@lru_cache
def column_of(heading: str) -> str | None:
    return _COLUMNS.get(" ".join(re.findall(r"[^\W_]+", heading.lower())))


def _several(value: Any) -> Any:
    """A cell holds a list as JSON, or with a bar, a line break or a semicolon between its items."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(value), list):
            return listed
    separator = next((mark for mark in "|\n" if mark in value.strip()), ";")
    return [item.strip() for item in value.split(separator) if item.strip()]


def _stretch(value: Any) -> Any:
    """Such as "1:02-1:10" or "kitchen.mp4 1:02". Any other text, and a bare number, is a turn's ref."""
    found = _STRETCH.fullmatch(value) if isinstance(value, str) and len(value) < 500 else None
    if found and (found["end"] or ":" in found["start"]):
        return {"source": found["source"], "start": found["start"], "end": found["end"]}
    return value


def _cutoff(value: Any) -> datetime | timedelta:
    """A time, or how far into the recording."""
    if not re.fullmatch(rf"{_OFFSET}(?:[eE]\+?\d+)?", text := str(value).strip()):
        return dated(value)
    if re.fullmatch(r"\d+,\d{3}", text):
        raise ValueError(f"the comma in {text!r} could mark thousands or a fraction; write it as 20:00 or 1200")
    if (seconds := float(in_seconds(text.replace(",", ".")))) > MAX_SECONDS:
        raise ValueError(f"no recording is {text} seconds long; write a time as 2026-03-02T08:00")
    return timedelta(seconds=seconds)


class _Stretch(Record):
    source: FileName | None = None
    start: Offset
    end: Offset | None = None


class _Row(Record):
    question: Text
    answer: Text | None = None
    id: Text | None = None
    source: Annotated[tuple[FileName, ...], BeforeValidator(_several)] = ()
    at: Time | None = None
    type: Annotated[tuple[Text, ...], BeforeValidator(_several)] = ()
    choices: Annotated[tuple[Text, ...], BeforeValidator(_several)] = ()
    before: Annotated[datetime | timedelta | None, PlainValidator(_cutoff)] = None
    evidence: Annotated[
        tuple[Annotated[_Stretch | Text, BeforeValidator(_stretch)], ...], BeforeValidator(_several)
    ] = ()

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, record: dict[str, Any]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for heading, value in record.items():
            if (column := column_of(heading)) in fields:
                raise ValueError(f"two columns give the {column}; rename {heading!r}")
            if column:
                fields[column] = value
        for heading in record:
            if not column_of(heading) and (meant := _meant(heading, *fields)):
                raise ValueError(f"unknown column {heading!r}; did you mean {meant!r}?")
        # A row that stops short may be a footer, unless it plainly asks something.
        if "answer" not in fields and not str(fields.get("question", "")).rstrip().endswith(("?", "？")):
            raise ValueError("needs a `question` and an `answer`, which is blank if it is not known")
        return {column: value for column, value in fields.items() if value is not None and str(value).strip()}


@lru_cache
def _meant(heading: str, *taken: str) -> str | None:
    return next(iter(get_close_matches(heading.strip().lower(), _HEADINGS.keys() - taken, 1, 0.82)), None)


def read(records: dict[str, dict[str, Any]], finder: Finder) -> Iterator[Subject | Missing]:
    about: dict[tuple[str, ...], dict[str, _Row]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for place, record in records.items():
        row = _Row.read(record, place)
        row.type = tuple(dict.fromkeys(spellings.setdefault(kind.casefold().rstrip("."), kind) for kind in row.type))
        about[row.source][place] = row
    if () in about and len(about) > 1:
        raise InputError(f"{next(iter(about[()]))} names no source, while others do; name one in every row or in none")
    for sources, rows in about.items():
        name, paths = "; ".join(sources) or "memory", [finder.find(source) for source in sources]
        if None in paths:
            yield Missing(name, sources[paths.index(None)], len(rows))
            continue
        parts = parts_of(filter(None, paths), _began(rows))
        questions = (_question(row, place, number, parts) for number, (place, row) in enumerate(rows.items(), 1))
        yield Subject(name, with_unique_ids(questions), parts)


def _began(rows: dict[str, _Row]) -> datetime | None:
    stated = {row.at: place for place, row in rows.items() if row.at}
    if len(stated) > 1:
        raise InputError(f"{' and '.join([*stated.values()][:2])} differ in `at`, which is when their source began")
    return next(iter(stated), None)


def _question(row: _Row, place: str, number: int, parts: Sequence[Part]) -> Question:
    choices, answer = multiple_choice(row.choices, row.answer, place) if row.choices else ((), row.answer)
    before = None if row.before is None else _before(row.before, place, parts)
    evidence = tuple(each if isinstance(each, str) else _moment(each, place, parts) for each in row.evidence)
    return Question(row.id or str(number), row.question, answer, row.type, choices, before, evidence)


def _before(cutoff: datetime | timedelta, place: str, parts: Sequence[Part]) -> datetime:
    if isinstance(cutoff, timedelta):
        if len(parts) != 1:
            raise InputError(f"{place}: unless one recording is the source, `before` is a time: 2026-03-02T08:00")
        return parts[0].at + cutoff
    # Lines of JSON may carry their own times. Any other file that was copied is dated by the copy.
    if parts and all(cutoff < part.at and part.path.suffix.lower() not in JSON_LINES_SUFFIXES for part in parts):
        began = day_and_time(parts[0].at)
        raise InputError(f"{place}: `before` is earlier than its source, which began on {began}; correct that in `at`")
    return cutoff


def _moment(stretch: _Stretch, place: str, parts: Sequence[Part]) -> Moment:
    named = [str(part.path) for part in parts if not stretch.source or part.path.match(stretch.source)]
    sources = named if parts else [stretch.source] if stretch.source else []
    if len(sources) != 1:
        raise InputError(f"{place}: the evidence must name one of the recordings, as in 'kitchen.mp4 1:02-1:10'")
    end = stretch.start if stretch.end is None else stretch.end
    if end < stretch.start:
        raise InputError(f"{place}: the evidence ends before it starts")
    return Moment(sources[0], stretch.start, end)
