"""The dates in running English text. Patterns find the phrases, since dateparser's own search sees one in "may"."""

# ruff: noqa: DTZ001, DTZ006 - naive times keep midnight at midnight when the clocks change.

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

Unit = Literal["part", "day", "week", "month", "year"]
Recurrence = Literal["week", "year"]

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)
# Hours from midnight. They overlap, as people's use of them does, and each starts at its own hour.
_PARTS = {"morning": (4, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}
_WEEKDAYS = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_COUNTS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty"  # noqa: E501
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|thirteenth|fourteenth|fifteenth|sixteenth|seventeenth|eighteenth|nineteenth|twentieth"  # noqa: E501
_NUMBERS = {word: n for words in (_COUNTS, _ORDINALS) for n, word in enumerate(words.split("|"), 1)}
_NUMBERS |= {"a": 1, "couple": 1, "thirty": 30, "thirtieth": 30}  # Added up: "twenty-first", "a couple of".
_STEPS = {"last": -1, "this past": -1, "this": 0, "this coming": 1, "next": 1}

_PART, _STEP, _YEAR = "|".join(_PARTS), "|".join(_STEPS), r"(?:19|20)\d\d"
_MONTH = rf"{_MONTHS}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:\.(?= ?\d))?"
_NTH = rf"\d\d?(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[- ])?(?:{_ORDINALS})|thirtieth"
_COUNT = rf"\d{{1,3}}|a couple(?: of)?|a|(?:(?:twenty|thirty)[- ])?(?:{_COUNTS})|thirty"
_WITHIN = rf"(?:the (?P<within>{_PART}|week|weekend) of )?(?:(?:{_WEEKDAYS}),? )?"
_AND_YEAR, _AND_PART = rf"(?:(?:,? |,| of )(?P<year>{_YEAR}))?", rf"(?: (?P<part>{_PART}))?"
_PHRASES = (
    rf"{_WITHIN}(?P<iso>{_YEAR}-\d\d-\d\d)(?:T[\d:]+Z?)?",
    rf"{_WITHIN}(?:the )?(?P<day>{_NTH})(?: of)? (?P<month>{_MONTH}){_AND_YEAR}",
    rf"{_WITHIN}(?P<month>{_MONTH}) (?:the )?(?P<day>{_NTH}){_AND_YEAR}(?![:.]\d)",
    rf"(?:the )?(?P<nth>first|second|third|fourth|last) (?P<of>week|weekend) (?:of|in) (?P<month>{_MONTHS}){_AND_YEAR}",
    rf"(?P<month>{_MONTH})(?:,? | of )(?P<year>{_YEAR})",
    rf"(?:(?P<step>{_STEP}) )?(?P<month>{_MONTHS})(?: (?P<years>last|this|next) year)?",
    rf"(?P<year>{_YEAR})(?![-/.,]?\d)",
    rf"(?:(?P<step>{_STEP}) )?(?P<weekday>{_WEEKDAYS}){_AND_PART}(?:(?: of)? (?P<weeks>last|this|next) week)?",
    rf"(?:the )?(?P<near>day before yesterday|day after tomorrow)|(?P<near2>yesterday|today|tomorrow){_AND_PART}",
    rf"(?P<near>tonight|last night|this (?:{_PART}))",
    rf"(?P<step>{_STEP}) (?P<unit>weekend|week|month|year)|(?:(?<=\bat )|(?<=\bover ))the (?P<unit2>weekend)",
    rf"(?P<count>{_COUNT}) (?P<unit>day|week|month|year)s? (?P<way>ago|from now)",
    rf"(?<=\bin )(?P<count>{_COUNT}) (?P<unit>day|week|month|year)s?(?:['’]s? time)?",
)
# Nearly all text has none of these, and so never pays for compiling the phrases.
_HINT = rf"day|night|morrow|week|month|year|this (?:{_PART})|\d{{4}}|\b(?:{_MONTH})\b"
# Before a phrase: a habit ("every Monday and Thursday"), or a place in a series ("our last night").
_HABIT = rf"\b(?:every|each|any|most) (?:other |second |single )?(?:(?:{_WEEKDAYS}|{_MONTHS})(?:,|,? and|,? or) )*$"
_SERIES = r"\b(?:the|my|our|your|his|their|its) $"
# A bare month or year needs one of these before it. "From June" and "by April" may be people, so they have fewer.
_IN = r"\b(?:in|during|since|until|till|throughout|early|late|mid|(?:start|beginning|middle|end|month|as) of)[- ]$"
_ANY_PREPOSITION = r"\b(?:on|by|from|to|of|for|before|after|between|and|around|through|spring|summer|autumn|winter) $"
_ALSO_NAMES = ("april", "may", "june", "august", "jan")
# What can follow a date, but not the verb "may" or a number that counts something.
_ENDS = r"\s*(?:$|[^\w\s])| (?:and|or|but|at|in|on|to|for|with|when|so|is|was|did|the|i|we|he|she|they|it)\b"


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    """The phrase's characters in the text, without a leading preposition."""
    after: float
    before: float
    unit: Unit
    """A weekend is a short "week"."""
    relative: bool
    """Its meaning depends on when it was said."""
    recurs: Recurrence | None
    """The same words could mean one so much earlier."""

    @property
    def words(self) -> str:
        """A wording, with its preposition, that means the same whenever it is read."""
        first = datetime.fromtimestamp(self.after)
        month = f"{_MONTHS.split('|')[first.month - 1]} {first.year}"
        day = f"{_WEEKDAYS.split('|')[first.weekday()]} {first.day} {month}"
        part = min(_PARTS, key=lambda part: abs(_PARTS[part][0] - first.hour))
        week = "on the weekend" if self.before - self.after < 3 * DAY.total_seconds() else "in the week"
        return {
            "part": f"on the {part} of {day}",
            "day": f"on {day}",
            "week": f"{week} of {first.day} {month}",
            "month": f"in {month}",
            "year": f"in {first.year}",
        }[self.unit]


class _Span(NamedTuple):
    first: datetime
    until: datetime
    unit: Unit


def periods(text: str, now: float, *, future: bool = False) -> list[Period]:
    """In order of appearance. With `future`, a bare weekday or month is the coming one, not the latest."""
    found = []
    for start, end, phrase in _phrases(text):
        with suppress(ValueError, OverflowError, OSError):  # 31 February, or a year that the platform cannot hold.
            today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)
            first, until, unit = _span(phrase, today, future)
            relative = not phrase.keys() & {"year", "iso"}
            found.append(Period(start, end, first.timestamp(), until.timestamp(), unit, relative, _recurs(phrase)))
    return found


@lru_cache(maxsize=4096)
def _phrases(text: str) -> list[tuple[int, int, dict[str, str]]]:
    """Where two overlap, the earlier and then the longer."""
    if not re.search(_HINT, text, re.I):
        return []
    text = re.sub(r"\s", " ", text)
    matches = [match for pattern in _PHRASES for match in re.finditer(rf"\b(?:{pattern})\b", text, re.I | re.A)]
    found, reached = [], 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        phrase = {name.rstrip("2"): words.lower() for name, words in match.groupdict().items() if words}
        if match.start() >= reached and _is_a_date(match, phrase):
            found.append((match.start(), reached := match.end(), phrase))
    return found


def _is_a_date(match: re.Match[str], phrase: dict[str, str]) -> bool:
    lead, rest = match.string[max(0, match.start() - 80) : match.start()].lower(), match.string[match.end() :][:20]
    ends, within, placed = re.match(_ENDS, rest, re.I), re.search(_IN, lead), re.search(_ANY_PREPOSITION, lead)
    if re.search(_HABIT, lead, re.I) or (match[0].lower().startswith(("last", "next")) and re.search(_SERIES, lead)):
        return False
    if phrase.keys() == {"year"}:
        return bool((within or (placed and ends)) and not re.match(r" [a-z]{3,}s\b", rest))
    if "month" not in phrase or phrase.keys() & {"year", "years", "nth"}:
        return True
    if match["month"] in ("may", "MAY", "march") and not ends and not (within and phrase["month"] == "march"):
        return False
    named = phrase["month"] in _ALSO_NAMES
    if "day" in phrase:
        counts = match.start("day") > match.start("month") and not re.search(r"\d[a-z]", phrase["day"])
        return bool(not (named and counts) or ends or within or lead.endswith("on "))
    return bool("step" in phrase or within or (placed and not named)) and not re.match("['’]s", rest, re.I)


def _recurs(phrase: dict[str, str]) -> Recurrence | None:
    if phrase.keys() & {"year", "years", "weeks"}:
        return None
    if "weekday" in phrase:
        return "week" if _STEPS.get(phrase.get("step", "last")) == -1 else None
    if "step" in phrase:
        return None
    return "year" if "month" in phrase else "week" if phrase.get("unit") == "weekend" else None


def _span(phrase: dict[str, str], today: datetime, future: bool) -> _Span:
    part = phrase.get("part", "day")
    if "iso" in phrase:
        return _around(datetime.fromisoformat(phrase["iso"]), phrase.get("within", "day"))
    if "month" in phrase:
        return _in_a_month(phrase, today, future)
    if "year" in phrase:
        return _around(datetime(int(phrase["year"]), 1, 1), "year")
    if "weekday" in phrase:
        return _around(_weekday(phrase, today, future), part)
    if near := phrase.get("near"):
        if last_word := re.search(f"(?:{_PART})$", near):
            near, part = "yesterday" if near == "last night" else "today", last_word[0]
        return _around(_parsed(near, today), part)
    unit = phrase["unit"]
    if "count" in phrase:
        steps = _number(phrase["count"]) * (-1 if phrase.get("way") == "ago" else 1)
    elif "step" in phrase:
        steps = 0 if phrase["step"] == "this coming" and unit == "weekend" else _STEPS[phrase["step"]]
    else:
        steps = 0 if future or today.weekday() >= 5 else -1
    length = f"{abs(steps)} {unit.removesuffix('end')}s"
    return _around(_parsed(f"{length} ago" if steps < 0 else f"in {length}", today), unit)


def _weekday(phrase: dict[str, str], today: datetime, future: bool) -> datetime:
    ahead = _WEEKDAYS.lower().split("|").index(phrase["weekday"]) - today.weekday()
    if "weeks" in phrase or (phrase.get("step") == "this" and not future):
        return today + ahead * DAY + _STEPS[phrase.get("weeks", "this")] * WEEK
    if step := _STEPS[phrase.get("step", "this")]:
        return today + step * (step * ahead % 7 or 7) * DAY
    return today + (ahead % 7 if future else -(-ahead % 7)) * DAY


def _in_a_month(phrase: dict[str, str], today: datetime, future: bool) -> _Span:
    words = f"{_number(phrase.get('day', '1'))} {phrase['month']}"
    step = _STEPS[phrase.get("step", "this")]
    if "year" in phrase or "years" in phrase or (phrase.get("step") == "this" and not future):
        day = _parsed(f"{words} {phrase.get('year', today.year + _STEPS[phrase.get('years', 'this')])}", today)
    else:
        # This day or month is both the latest and the coming one, but neither the last nor the next.
        base, forward = today if "day" in phrase else today.replace(day=1), step > 0 if step else future
        day = _parsed(words, base + step * DAY if step else base - DAY if future else base, forward)
    if "nth" not in phrase:
        return _around(day, phrase.get("within", "day") if "day" in phrase else "month")
    first = _around(day, "month").until - WEEK if phrase["nth"] == "last" else day + (_number(phrase["nth"]) - 1) * WEEK
    if phrase["of"] == "weekend":
        return _around(first + (5 - first.weekday()) % 7 * DAY, "weekend")
    return _Span(first, first + WEEK, "week")


def _around(day: datetime, length: str) -> _Span:
    """A part of this day, or the day, weekend, week, month or year that it belongs to."""
    monday = day - day.weekday() * DAY
    if length in _PARTS:
        first, until = (day + timedelta(hours=hour) for hour in _PARTS[length])
        return _Span(first, until, "part")
    if length.startswith("week"):
        return _Span(monday + 5 * DAY if length == "weekend" else monday, monday + WEEK, "week")
    if length == "month":
        return _Span(day.replace(day=1), (day.replace(day=1) + 31 * DAY).replace(day=1), "month")
    if length == "year":
        return _Span(datetime(day.year, 1, 1), datetime(day.year + 1, 1, 1), "year")
    return _Span(day, day + DAY, "day")


def _number(words: str) -> int:
    digits = re.match(r"\d+", words)
    return int(digits[0]) if digits else sum(_NUMBERS.get(word, 0) for word in re.split("[- ]", words))


@lru_cache(maxsize=4096)
def _parsed(words: str, today: datetime, future: bool = False) -> datetime:
    from dateparser.date import DateDataParser

    settings = {"RELATIVE_BASE": today, "PREFER_DATES_FROM": "future" if future else "past", "DATE_ORDER": "DMY"}
    found = DateDataParser(languages=["en"], settings=settings).get_date_data(words).date_obj
    if found is None or (words[0].isdigit() and not words.endswith("ago") and found.day != _number(words)):
        raise ValueError(f"no such date: {words}")
    return datetime(found.year, found.month, found.day)
