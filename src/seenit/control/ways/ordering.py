"""Before, after, first and last. Things are ordered by when they took place, and within a story as they were told."""

import re
from collections.abc import Iterable, Sequence

from seenit.control.doings import OPENS_A_STEP, SEQUENCE, Doing, doings, likest, with_doer
from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, context, evidence_of
from seenit.control.ways import values
from seenit.meaning.grammar import content, is_in_the_past
from seenit.meaning.substance import telling_words

STORIES_SOUGHT, DOINGS_READ = 20, 6

_DOES_ANYTHING = re.compile(r"\b(?:do|did|doing|done|happen(?:ed)?|things?|came|come|up to)\W*$|\bthing\b", re.I)
_TELLS_AN_ORDER = re.compile(rf"\b{SEQUENCE}\b(?! (?:day|time|night|week))", re.I)
_HAS_TWO_TIMES = re.compile(r"\b(?:before|after) (?!that)", re.I)


def step(reader: Reader, question: Question) -> Solving:
    """As in "What did Ben do after lunch?", and "Where did Ben live before he moved?"."""
    if not (question.relative_to and question.word not in ("why", None) and question.is_past):
        return None
    main, way, event = question.relative_to
    found = yield from reader.search(question.asked)
    state = values.earlier(reader, main, found) if way == "before" and not _DOES_ANYTHING.search(main) else None
    if state and state.source.current and is_in_the_past(state.source.text):
        state = None  # That is a deed.
    if state and " did " not in main:
        return state.conclusion
    event = with_doer(reader, event, main)
    near = yield from reader.search(event, way, _doer(reader, main))
    anchor = likest(reader, event, [each for each in near if each.event is near[0].event])
    if not anchor or (_is_for_the_reader(anchor, event) and reader.findings(question.text, found)):
        return state.conclusion if state else None
    told = _in_order((each for each in near if _is_done_by(reader, main, each)), backwards=way == "before")
    told = [each for each in told if each != anchor and (each.happened < anchor.happened) == (way == "before")]
    one_story = bool(told) and told[0].passage is anchor.passage
    return state.conclusion if state and not one_story else _first_that_answers(reader, main, told, one_story=one_story)


def first_or_last(reader: Reader, question: Question) -> Solving:
    """As in "What was the last thing that Ben did on Sunday?". Without "last", all that he did."""
    main, period = question.timeless, question.within
    all_day = period and _DOES_ANYTHING.search(main)
    if (
        not question.is_past
        or question.word in ("why", "when", "how", None)
        or (question.extreme is None and not all_day)
    ):
        return None
    found = yield from reader.search(question.asked, "list_all", _doer(reader, main) if period else None)
    found = [*found, *(each for best in found[:1] for each in best.later(3))]
    found = [each for each in found if _is_done_by(reader, main, each) and (not period or each.is_within(period))]
    if question.extreme is None:
        done = sorted(
            {each for each in reader.sound(found) if is_in_the_past(each.text)}, key=lambda each: each.happened
        )
        return Conclusion(context(done), evidence_of(done)) if done else None
    if stories := [each for each in found[:STORIES_SOUGHT] + found[-3:] if _TELLS_AN_ORDER.search(each.said)]:
        odds = reader.tools.relevance(question.text, [context([*each.earlier(2), each]) for each in stories])
        best = stories[odds.index(max(odds))]
        told = (each for each in best.around if each.event.speaker == best.event.speaker)
        found = [best, *(each for each in told if each in stories or OPENS_A_STEP.match(each.said))]
    elif not all_day:
        return None
    return _first_that_answers(reader, main, _in_order(found, backwards=bool(question.extreme)), one_story=True)


def _in_order(passages: Iterable[Passage], *, backwards: bool) -> list[Doing]:
    told = {each for passage in passages for each in doings(passage)}
    return sorted(told, key=lambda each: each.happened, reverse=backwards)


def _first_that_answers(reader: Reader, main: str, told: Sequence[Doing], *, one_story: bool) -> Conclusion | None:
    if not told or _DOES_ANYTHING.search(main):
        return told[0].conclusion if told else None
    replies = zip(told, reader.read(main, [f"{each.text}." for each in told[:DOINGS_READ]]), strict=False)
    answers = [reply if reply and content(reply) <= content(each.text) else None for each, reply in replies]
    if not answers[0] and one_story:
        return told[0].conclusion
    read = (Conclusion(answer, each.passage.evidence) for each, answer in zip(told, answers, strict=False) if answer)
    return next(read, None)


def _doer(reader: Reader, question: str) -> str | None:
    return names[0] if len(names := reader.names_in(question)) == 1 else None


def _is_done_by(reader: Reader, question: str, passage: Passage) -> bool:
    past, named = is_in_the_past(passage.text), reader.roster.named_in(question)
    noted = passage.event.sense in ("scene", "note") or (passage.fact and past is None)
    done = not passage.asks and passage.quoted is None and (noted or (past and telling_words(passage.said)))
    return bool(done and (not named or named & reader.roster.named_in(passage.text)))


def _is_for_the_reader(anchor: Doing, event: str) -> bool:
    """It is a state with no time ("Ben is retired"), or it has both times itself ("Nora swam before her shift")."""
    passage, (first, *second) = anchor.passage, _HAS_TWO_TIMES.split(anchor.text)
    timeless = passage.event.sense == "speech" and is_in_the_past(passage.text) is None and not passage.dates
    return timeless or bool(
        second and content(first) and (len(doings(passage)) == 1 or content(first) & content(event))
    )
