"""Two events side by side: which came first, and how long lay between them."""

import re
from collections.abc import Generator

from seenit.control.doings import Doing, likest, with_doer
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, evidence_of
from seenit.control.tools import Call
from seenit.meaning.grammar import capitalized
from seenit.results import Hit
from seenit.wording import counted

_WHICH = re.compile(
    r"(?:which|what|who) (.*?)\b(?:(first|earlier|sooner)|later|last|more recently)\b[^,:]*[,:] (.+?),? or (.+?)\W*",
    re.I,
)
_WHETHER = re.compile(r"(?:did|was|were) (.+?) (before or after|after or before|before|after) (.+?)\W*", re.I)
_BETWEEN = re.compile(
    r"how (?:long|many days|much time)(?: \w+){0,3}? "
    r"(?:between (.+?) and (.+?)|(?:after|before) (.+?) (?:did|was) (.+?))\W*",
    re.I,
)


_HOW_LONG = re.compile(r"how long (?:did|was) (?:it take )?(.+?)(?: last| take)?\W*", re.I)
_STARTS, _ENDS = re.compile(r"\b(?:start|beg[aiu]n)"), re.compile(r"\b(?:finish|end|stop|complet|done)")


def which_first(reader: Reader, question: Question) -> Solving:
    if not (asked := _WHICH.fullmatch(question.asked)):
        return None
    verb, first, *options = asked.groups()
    # "Who arrived first, Ann or Bo?" is about Ann's arriving and Bo's.
    described = options if any(" " in each for each in options) else [f"{each} {verb}" for each in options]
    if not (pair := (yield from _located(reader, question, described))):
        return None
    in_order = pair[0].happened < pair[1].happened
    return Conclusion(capitalized(options[in_order != bool(first)]), _evidence(pair))


def whether_before(reader: Reader, question: Question) -> Solving:
    asked = _WHETHER.fullmatch(question.asked)
    if not asked or not (pair := (yield from _located(reader, question, [asked[1], asked[3]]))):
        return None
    first, then = sorted(pair, key=lambda doing: doing.happened)
    way = "before" if first is pair[0] else "after"
    word = way.capitalize() if " or " in asked[2] else "Yes" if way == asked[2].lower() else "No"
    return Conclusion(f"{word}. First: {first.text}. Then: {then.text}.", _evidence(pair))


def how_long_between(reader: Reader, question: Question) -> Solving:
    asked = _BETWEEN.fullmatch(question.asked)
    if not asked or not (pair := (yield from _located(reader, question, [*filter(None, asked.groups())]))):
        return None
    return _time_between(pair)


def how_long_it_took(reader: Reader, question: Question) -> Solving:
    """Where nobody said how long, but its start and its end were both told."""
    asked = _HOW_LONG.fullmatch(question.asked)
    ends = [f"{verb} {asked[1]}" for verb in ("started", "finished")] if asked else []
    pair = (yield from _located(reader, question, ends)) if ends else []
    told = pair and _STARTS.search(pair[0].text) and _ENDS.search(pair[1].text) and pair[0].happened < pair[1].happened
    return _time_between(pair) if told else None


def _time_between(pair: list[Doing]) -> Conclusion:
    days = abs(pair[0].passage.day - pair[1].passage.day).days
    hours, minutes = divmod(round(abs(pair[0].happened[0] - pair[1].happened[0]) / 60), 60)
    parts = [counted(hours, "hour", "hours")] * bool(hours) + [counted(minutes, "minute", "minutes")] * bool(
        minutes or not hours
    )
    return Conclusion(counted(days, "day", "days") if days else " ".join(parts), _evidence(pair))


def _located(
    reader: Reader, question: Question, described: list[str]
) -> Generator[Call, list[Hit] | None, list[Doing]]:
    """Both, or neither."""
    found = []
    for event in (with_doer(reader, each, question.asked) for each in described):
        found.append(likest(reader, event, (yield from reader.search(event))))
    pair = [*filter(None, found)]
    return pair if len(set(pair)) == 2 else []


def _evidence(pair: list[Doing]) -> list[Hit]:
    return evidence_of([doing.passage for doing in pair])
