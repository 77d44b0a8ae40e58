"""What the layouts share: checked records, and the fields that several of them have."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from string import ascii_uppercase
from textwrap import shorten
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from seenit.errors import InputError, in_one_line
from seenit.evaluate.benchmark import Question
from seenit.times import local_time, parse_time

MAX_TEXT = 2000
# Published videos have no date. One that never changes lets a run on any day, in any zone, reuse their memories.
UNDATED = datetime(2025, 1, 6, 10, tzinfo=UTC)
_LETTERED = re.compile(r"\(?([A-Za-z])[.):]\s*(.+)", re.DOTALL)


def _spelled(value: Any) -> Any:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return " ".join(value.split()) if isinstance(value, str) else value


def dated(value: Any) -> datetime:
    if not isinstance(value, str):
        raise ValueError("expected a time such as 2026-03-02T08:00")
    return local_time(parse_time(value))


Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT), BeforeValidator(_spelled)]
Time = Annotated[datetime, BeforeValidator(dated)]
# Its spaces stay as they are.
FileName = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)

    @classmethod
    def read(cls, value: object, place: str) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise InputError(f"{place}: {shorten(in_one_line(error), 400, placeholder=' ...')}") from error


def with_unique_ids(questions: Iterable[Question]) -> tuple[Question, ...]:
    uses: Counter[str] = Counter()
    unique = {}
    for question in questions:
        name = question.id
        while name in unique:
            uses[question.id] += 1
            name = f"{question.id}#{uses[question.id] + 1}"
        unique[name] = replace(question, id=name)
    return tuple(unique.values())


def multiple_choice(options: Sequence[str], answer: str | None, place: str) -> tuple[tuple[str, ...], str]:
    """The options without their letters, and the right one, which the answer gives by its text or its letter."""
    if not 2 <= len(options) <= len(ascii_uppercase):
        raise InputError(f"{place}: there must be 2 to {len(ascii_uppercase)} choices, as in 'tea | coffee'")
    letters, found = ascii_uppercase[: len(options)], [*filter(None, map(_LETTERED.fullmatch, options))]
    lettered = "".join(match[1] for match in found).upper() == letters
    choices = tuple(match[2] for match in found) if lettered else tuple(options)
    # Where a choice is itself a letter, printed letters settle what "B" means.
    for names in (letters, options, choices) if lettered else (choices, letters):
        for name, choice in zip(names, choices, strict=True):
            if answer and name.strip("().").casefold() == answer.strip("().").casefold():
                return choices, choice
    raise InputError(f"{place}: the answer {answer or ''!r} is neither one of the choices nor the letter of one")
