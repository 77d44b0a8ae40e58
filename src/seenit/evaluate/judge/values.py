"""Numbers and dates, which a small model can neither convert nor tell from their neighbours."""

import re
import time
from contextlib import suppress
from datetime import date

from text_to_num import alpha2digit

from seenit.dates import Period, periods
from seenit.meaning.grammar import NEGATION, content

_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_CLOCK = re.compile(r"\b(1[3-9]|2[0-3]):([0-5]\d)\b(?!:| ?[ap]m)")
_BEFORE = re.compile(r"(?:the )?(\w+day|week|weekend) before (.*)", re.I)


def spelled_out(text: str) -> str:
    """With dates and times as they are said."""
    for written in _ISO_DATE.findall(text):
        with suppress(ValueError):
            day = date.fromisoformat(written)
            text = text.replace(written, f"{day.day} {day:%B %Y}")
    return _CLOCK.sub(lambda at: f"{int(at[1]) - 12}:{at[2]} pm".replace(":00", ""), text)


def swaps_a_number(question: str, reference: str, answer: str) -> bool:
    """Whether the answer lacks a number of the reference, and has another. "A dozen" is left to the model."""
    asked, wanted, given = (_numbers(text) for text in (question, reference, answer))
    # "One" is as often a pronoun.
    return bool(wanted - given - asked - {"1"} and given - wanted - asked)


def same_date(reference: str, answer: str) -> bool | None:
    """None unless the reference is only a date, such as "The Friday before 9 June 2023", and the answer gives one."""
    before = _BEFORE.fullmatch(reference)
    date_alone = before[2] if before else reference
    wanted, given = _dates(date_alone), _dates(answer)
    if len(wanted) != 1 or len(given) != 1 or NEGATION.search(answer) or re.search(r"\b(?:before|after)\b", answer):
        return None
    if content(date_alone[: wanted[0].start] + date_alone[wanted[0].end :]):
        return None
    start, end = wanted[0].after, wanted[0].before
    if before:
        if not (last := periods(f"last {before[1]}", start)):
            return None
        start, end = last[0].after, start if before[1].lower() == "week" else last[0].before
    shared = min(end, given[0].before) - max(start, given[0].after)
    return shared > (given[0].before - given[0].after) / 2


def _dates(text: str) -> list[Period]:
    return [period for period in periods(text, time.time()) if not period.relative]


def _numbers(text: str) -> set[str]:
    digits = re.sub(r"(?<=\d),(?=\d{3}\b)", "", alpha2digit(text, "en", 0))
    return set(re.findall(r"[1-9]\d*", digits))
