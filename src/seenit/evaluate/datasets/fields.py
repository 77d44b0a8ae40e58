"""What the layouts share: checked records, and the fields that several of them have."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from textwrap import shorten
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from seenit.errors import InputError, in_one_line
from seenit.evaluate.benchmark import Question
from seenit.times import local_time, parse_time

MAX_TEXT = 2000
# Published videos have no date. One that never changes lets a run on any day, in any zone, reuse their memories.
UNDATED = datetime(2025, 1, 6, 10, tzinfo=UTC)


def _spelled(value: Any) -> Any:
    return ("Yes" if value else "No") if isinstance(value, bool) else value


def _dated(value: Any) -> datetime:
    if not isinstance(value, str):
        raise ValueError("expected a time such as 2026-03-02T08:00")
    return local_time(parse_time(value))


Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT), BeforeValidator(_spelled)]
Time = Annotated[datetime, BeforeValidator(_dated)]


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
