"""The dates that a sentence speaks of, as seen from when it was said."""

import re

from seenit.dates import Period, periods
from seenit.meaning.grammar import capitalized, is_in_the_past

# A day longer ago than this, as in "I was born on 5 May", may be of any year.
RECENT_SECONDS = 90 * 86_400
ANY_DAY = 1_772_000_000

_LOOKS_AHEAD = re.compile(r"\b(?:to|until|till|by|for) $|\b(?:decid|agre|promis|plann|arrang|offer)ed (?:to|that|on) ")
_HENCEFORTH = re.compile(r"\b(?:from now on|in (?:the )?future|going forward)\b", re.I)
_DESCRIBED = re.compile(r"\b(?:an? \w+|[Mm]y) $")  # "A productive Sunday" is a noun, which no date can stand for.
_REPLACED = re.compile(r"\b(?:on|in|at|over|during) $", re.I)
_KEPT = re.compile(r"\b(?:to|until|till|by|for|from|since|before|after|of|starting) $", re.I)


def spoken_of(sentence: str, said_at: float) -> list[Period]:
    """Tense says which Tuesday is meant. In the plain present it may be every Tuesday, and is left out."""
    found = []
    for latest, coming in zip(periods(sentence, said_at), periods(sentence, said_at, future=True), strict=False):
        past = False if _LOOKS_AHEAD.search(sentence[: latest.start]) else is_in_the_past(sentence)
        past = None if _HENCEFORTH.search(sentence[: latest.start]) else past
        period = coming if past is False else latest
        yearless = period.recurs == "year" and period.unit == "day" and said_at - period.after > RECENT_SECONDS
        if not period.recurs or (past is not None and not yearless):
            found.append(period)
    return found


def with_dates(sentence: str, said_at: float) -> str:
    """From "I called yesterday", "I called on Monday 2 March 2026"."""
    for period in reversed(spoken_of(sentence, said_at)):
        before, after = sentence[: period.start], sentence[period.end :]
        if period.relative and not after.startswith(("'s", "’s")) and not (period.recurs and _DESCRIBED.search(before)):
            words = period.words.partition(" ")[2] if _KEPT.search(before) else period.words
            sentence = capitalized(_REPLACED.sub("", before) + words + after)
    return sentence


def without_dates(sentence: str) -> str:
    """A model's sense of what goes with what is put off by them."""
    for period in reversed(periods(sentence, ANY_DAY)):
        sentence = _REPLACED.sub("", sentence[: period.start]).rstrip() + sentence[period.end :]
    return capitalized(sentence.lstrip(", "))
