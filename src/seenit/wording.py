"""Times, moments and counts in words, the same in a summary's text as in the terminal."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from seenit.results import Hit
from seenit.times import clock

LONGEST_TOLD_OFFSET = 3600

MOST_LISTED = 8


def day(at: datetime) -> str:
    return f"{at:%a} {at.day} {at:%b %Y}"


def full_day(at: datetime) -> str:
    return f"{at:%A} {at.day} {at:%B %Y}"


def day_and_time(at: datetime) -> str:
    return f"{day(at)} {at:%H:%M}"


def span(first: datetime, last: datetime) -> str:
    if first.date() != last.date():
        return f"{day(first)} to {day(last)}"
    return day_and_time(first) + (f"–{last:%H:%M}" if f"{first:%H:%M}" != f"{last:%H:%M}" else "")


def offset(hit: Hit) -> str:
    """Nothing for a photo or typed text, which has no place in a recording, nor for a stream that has run for long."""
    in_a_recording = hit.end and (hit.start < LONGEST_TOLD_OFFSET or Path(hit.source).is_absolute())
    return clock(hit.start) if in_a_recording else ""


def source_name(hit: Hit) -> str:
    return hit.source if "://" in hit.source else Path(hit.source).name or hit.source


def brief_moment(hit: Hit, *, dated: bool) -> str:
    """Enough to find a hit, under a heading that gives the year, and unless it is `dated` the day."""
    date = f", {hit.at.day} {hit.at:%b}" if dated else ""
    if offset(hit):
        return f"{source_name(hit)} {offset(hit)}{date}"
    return f"{source_name(hit)}{date or ','} {hit.at:%H:%M}"


def in_place(name: str) -> str:
    """It is "in the kitchen", but "in Lab 3" and "in my study"."""
    common = re.fullmatch(r"(?!(?:the|an?|my|our|your|his|her|their) )[a-z -]+", name)
    return f"in the {name}" if common else f"in {name}"


def counted(number: float, one: str, many: str) -> str:
    return f"{number:,.10g} {one if number == 1 else many}"


def listing(names: Sequence[str]) -> str:
    if len(names) > MOST_LISTED:
        names = [*names[: MOST_LISTED - 1], "others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
