"""When, on which days, and how many times. A reader picks out the occasions, and code does the rest."""

import re
from collections.abc import Sequence
from datetime import date

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import PLAINLY_ANSWERS, Reader, Solving, evidence_of
from seenit.control.ways import values, yes_no
from seenit.meaning.grammar import capitalized, content, is_in_the_past
from seenit.wording import counted, full_day, listing

OCCASIONS_TRIED, DATED_TRIED = 12, 2

_REST = r" ((?:did|has|have|was|were|does|do|is|are|will) .+)"
_WHEN = re.compile(
    rf"(?:when|(?:on |in )?(?:what|which) (?:day|date|month|year|night|evening|morning)(s)?(?: of the week)?){_REST}",
    re.I,
)
_HOW_MANY_TIMES = re.compile(
    rf"(?:(?:on )?how many (?:times|days|occasions|mornings|evenings|nights)|(how often)){_REST}", re.I
)
_STATED_COUNT = re.compile(r"\b(?:twice|\w+ times)\b")


def count(reader: Reader, question: Question) -> Solving:
    if not (asked := _HOW_MANY_TIMES.fullmatch(question.timeless)):
        return None
    found = yield from reader.search(asked[2], "list_all")
    stated = (
        reader.findings(question.timeless, found, most=2)
        if asked[1] or any(_STATED_COUNT.search(each.said) for each in found[:4])
        else []
    )
    if stated and (asked[1] or _STATED_COUNT.search(stated[0].source.said)):
        return (values.choose(reader, question, found) or stated[0]).conclusion
    if not (times := occasions(reader, question, asked[2], found)):
        return None
    return Conclusion(f"{counted(len(times), 'time', 'times')}: {listing([*map(day_of, times)])}", evidence_of(times))


def answer(reader: Reader, question: Question) -> Solving:
    if not (asked := _WHEN.fullmatch(question.timeless)):
        return None
    if asked[1] or question.extreme is not None:
        found = yield from reader.search(asked[2], "list_all")
        if times := occasions(reader, question, asked[2], found) if question.is_past or " has " in asked[0] else []:
            times = times if asked[1] else [times[question.extreme or 0]]
            return Conclusion(listing([*map(day_of, times)]), evidence_of(times))
    found = yield from reader.search(question.asked)
    if best := values.choose(reader, question, found):
        return best.conclusion
    dated = reader.sound([each for each in found[:DATED_TRIED] if each.dates and each.current and each.quoted is None])
    for each, chance in zip(dated, reader.answering(question.timeless, [each.text for each in dated]), strict=True):
        if (
            chance >= PLAINLY_ANSWERS
            and content(asked[2]) <= content(each.text)
            and reader.concerns(question.text, [each])
        ):
            return Conclusion(day_of(each), each.evidence)
    # Nothing says when, but it is known when it was told.
    done = [each for each in found if question.is_past and is_in_the_past(each.said)]
    times = occasions(reader, question, asked[2], done)[:1]
    return Conclusion(day_of(times[0]), evidence_of(times)) if times else None


def occasions(reader: Reader, question: Question, happened: str, found: Sequence[Passage]) -> list[Passage]:
    """The passages that say that it took place, in order. Of those that tell of one day, the first is kept."""
    period = question.within
    told = [each for each in found if is_in_the_past(each.said) is not False and (not period or each.is_within(period))]
    decided = yes_no.verdicts(reader, capitalized(happened), told, most=OCCASIONS_TRIED)
    times = [each for each, happened in decided.items() if happened]
    dated = [each for each in times if each.dates]
    days: dict[date, Passage] = {}
    for each in sorted(
        [each for each in times if each.dates or is_in_the_past(each.said) or not dated], key=lambda each: each.happened
    ):
        days.setdefault(each.day, each)
    return list(days.values())


def day_of(passage: Passage) -> str:
    if passage.dates:
        return re.sub(r"^(?:on|in) (?:the \w+ of (?=\w+day))?", "", passage.dates[0].words)
    return full_day(passage.event.at)
