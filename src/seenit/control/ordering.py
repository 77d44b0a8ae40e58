"""Before, after, first and last. Things are ordered by when they took place, and within a story as they were told."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seenit.control import values
from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, context, evidence_of
from seenit.control.tools import PLANNED
from seenit.meaning.grammar import capitalized, content, is_clause, is_in_the_past, is_past
from seenit.meaning.substance import telling_words
from seenit.wording import counted
from seenit.words import terms

# The reranker's log-odds from which a sentence tells of the event that a question describes.
LEAST_LIKENESS = -6.0
DAY_SECONDS = 86_400

_SEQUENCE = (
    r"(?:then|after that|afterwards?|finally|lastly|last of all|at the end|later(?: on)?|next|first(?: of all)?)"
)
_NEXT_CLAUSE = re.compile(
    rf",? (?:and |but )(?={_SEQUENCE}\b)|[,;] (?={_SEQUENCE}\b)| (?=after that|then\b)|, and |,? and (?=(\w+))|, (?=(\w+))",
    re.I,
)
_OPENS_CLAUSE = re.compile(rf"^(?:and )?{_SEQUENCE},? ", re.I)
_WHICH_FIRST = re.compile(
    r"(?:which|what|who)\b.*?\b(first|earlier|sooner|later|last|more recently)\b[^,:]*[,:] (.+?),? or (.+?)\W*", re.I
)
_BEFORE_OR_AFTER = re.compile(r"(?:did|was|were) (.+?) (before or after|after or before|before|after) (.+?)\W*", re.I)
_BETWEEN = re.compile(
    r"how (?:long|many days|much time)(?: \w+){0,3}? (?:between (.+?) and (.+?)|(?:after|before) (.+?) (?:did|was) (.+?))\W*",
    re.I,
)
_DOES_ANYTHING = re.compile(r"\b(?:do|did|doing|done|happen(?:ed)?|things?|came|come)\W*$|\bthing\b", re.I)


@dataclass(frozen=True)
class Doing:
    """One clause of a sentence."""

    passage: Passage
    number: int
    text: str

    @property
    def happened(self) -> tuple[float, ...]:
        return *self.passage.happened, self.number

    @property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.text, self.passage.evidence)


def doings(passage: Passage) -> list[Doing]:
    clauses, start = [], 0
    for joint in _NEXT_CLAUSE.finditer(passage.text):
        rest = terms(passage.text[joint.end() :])
        if not (joint[1] or joint[2]) or any(map(is_past, rest[:2])):
            clauses.append(passage.text[start : joint.start()])
            start = joint.end()
    clauses = [_OPENS_CLAUSE.sub("", each).rstrip(".!") for each in [*clauses, passage.text[start:]]]
    told = (
        clauses
        if len(clauses) == 1 and content(clauses[0]) - content(passage.speaker)
        else [
            each
            for each in clauses
            if content(each) - content(passage.speaker)
            and (any(map(is_past, terms(each))) or not (is_clause(each) or re.fullmatch(_SEQUENCE, each, re.I)))
        ]
    )
    return [Doing(passage, number, capitalized(clause)) for number, clause in enumerate(told)]


def compare(reader: Reader, question: Question) -> Solving:
    text = question.asked
    which, either, gap = _WHICH_FIRST.fullmatch(text), _BEFORE_OR_AFTER.fullmatch(text), _BETWEEN.fullmatch(text)
    if which:
        described = [which[2], which[3]]
        if all(len(each.split()) == 1 for each in described):  # "Who arrived first, Ann or Bo?"
            described = [f"{each} {' '.join(text[: which.start(1)].split()[1:])}" for each in described]
    else:
        described = [either[1], either[3]] if either else [*filter(None, gap.groups())] if gap else []
    events = []
    for each in described:
        found = yield from reader.search(_with_subject(reader, each, text))
        events.append(_likest(reader, _with_subject(reader, each, text), found))
    if len(events) < 2 or not events[0] or not events[1] or events[0] == events[1]:
        return None
    one, other = events[0], events[1]
    evidence, in_order = evidence_of([one.passage, other.passage]), one.happened < other.happened
    if which:
        return Conclusion(
            capitalized(which[2 if in_order == (which[1].lower() in ("first", "earlier", "sooner")) else 3]), evidence
        )
    if either:
        word = (
            ("Before" if in_order else "After")
            if " or " in either[2]
            else "Yes"
            if in_order == (either[2] == "before")
            else "No"
        )
        first, then = (one, other) if in_order else (other, one)
        return Conclusion(f"{word}. First: {first.text}. Then: {then.text}.", evidence)
    days = abs(one.passage.day - other.passage.day).days
    minutes = round(abs(one.happened[0] - other.happened[0]) / 60)
    return Conclusion(counted(days, "day", "days") if days else counted(minutes, "minute", "minutes"), evidence)


def step(reader: Reader, question: Question) -> Solving:
    """ "What did Ben do after lunch?", and "Where did Ben live before he moved?"."""
    if not (question.relative_to and question.word not in ("why", None) and question.is_past):
        return None
    main, way, event = question.relative_to
    found = yield from reader.search(question.asked)
    if way == "before" and not _DOES_ANYTHING.search(main):
        best = values.earlier(reader, main, found)
        if best and not (best.source.current and is_in_the_past(best.source.text)):  # A state, and not a deed.
            return best.conclusion
    named = [reader.roster.label(person) for person in reader.roster.named_in(main)]
    event = _with_subject(reader, event, main)
    near = yield from reader.search(
        event, "before" if way == "before" else "after", named[0] if len(named) == 1 else None
    )
    anchor = _likest(reader, event, [each for each in near if each.event is near[0].event])
    if (
        anchor
        and anchor.passage.event.sense == "speech"
        and is_in_the_past(anchor.passage.said) is None
        and len(anchor.passage.around) > 1
        and not anchor.passage.dates
        and reader.findings(question.text, found, most=2)
    ):
        return None
    if (
        not anchor
        or way not in ("before", "after")
        or (re.search(r"\b(?:before|after) (?!that)", anchor.text, re.I) and _names_the_event(anchor, event))
    ):
        return None  # Where one clause has both, the reader can tell.
    told = [each for passage in near for each in doings(passage) if _is_done_by(reader, main, passage)]
    told = sorted(
        (each for each in told if (each.happened < anchor.happened) == (way == "before") and each != anchor),
        key=lambda each: each.happened,
        reverse=way == "before",
    )
    return _first_that_answers(reader, main, told, one_story=bool(told) and told[0].passage is anchor.passage)


def extreme(reader: Reader, question: Question) -> Solving:
    """ "What was the last thing that Ben did on Sunday?" """
    if question.extreme is None or not question.is_past or question.word in ("why", "when", "how", None):
        return None
    main, period = question.timeless, question.within
    named = [reader.roster.label(person) for person in reader.roster.named_in(main)]
    found = yield from reader.search(question.asked, "list_all", named[0] if len(named) == 1 and period else None)
    found = [each for each in found if _is_done_by(reader, main, each) and (not period or each.is_within(period))]
    near = [each for best in found[:1] for each in best.later(3) if _is_done_by(reader, main, each) and not period]
    story = [
        each
        for each in dict.fromkeys([*found[:20], *near])
        if re.search(rf"\b{_SEQUENCE}\b(?! (?:day|time|night|week))", each.said, re.I)
    ]
    if story:
        odds = reader.tools.relevance(question.text, [context([*each.earlier(2), each]) for each in story])
        best = story[odds.index(max(odds))]
        found = [
            each
            for each in best.around
            if each.event.speaker == best.event.speaker
            and (each is best or each in story or _OPENS_CLAUSE.match(each.said))
        ]
    elif not (period and _DOES_ANYTHING.search(main)):
        return None
    told = sorted(
        (each for passage in found for each in doings(passage)),
        key=lambda each: each.happened,
        reverse=bool(question.extreme),
    )
    return _first_that_answers(reader, main, told, one_story=True)


def _first_that_answers(reader: Reader, main: str, told: Sequence[Doing], *, one_story: bool) -> Conclusion | None:
    if not told or _DOES_ANYTHING.search(main):
        return told[0].conclusion if told else None
    answers = reader.read(main, [f"{each.text}." for each in told[:6]])
    if not answers[0] and one_story:
        return told[0].conclusion
    return next(
        (Conclusion(answer, each.passage.evidence) for each, answer in zip(told, answers, strict=False) if answer), None
    )


def _is_done_by(reader: Reader, question: str, passage: Passage) -> bool:
    named = reader.roster.named_in(question)
    done = (
        (is_in_the_past(passage.text) and telling_words(passage.said))
        or passage.event.sense in ("scene", "note")
        or (passage.fact and is_in_the_past(passage.text) is None)
    )
    return bool(done) and not passage.asks and (not named or bool(named & reader.roster.named_in(passage.text)))


def _likest(reader: Reader, event: str, found: Sequence[Passage]) -> Doing | None:
    told = [each for passage in reader.sound([each for each in found if not each.asks]) for each in doings(passage)]
    odds = dict(zip(told, reader.tools.relevance(event, [each.text for each in told]), strict=True))
    best = max(
        told,
        key=lambda each: (
            odds[each] + 2 * len(content(event) & content(each.text)) - PLANNED * (not is_in_the_past(each.text))
        ),
        default=None,
    )
    return best if best and odds[best] >= LEAST_LIKENESS else None


def _names_the_event(anchor: Doing, event: str) -> bool:
    """In "Nora swam before her shift", either half may be what the question goes by."""
    return len(doings(anchor.passage)) == 1 or not content(event) & content(
        re.split(r"(?i)\b(?:before|after) ", anchor.text)[-1]
    )


def _with_subject(reader: Reader, event: str, question: str) -> str:
    """ "He called" is "Ben called", where the question has named Ben."""
    names = sorted(
        (reader.roster.label(person) for person in reader.roster.named_in(question, unmet=True)), key=question.find
    )
    if not names or reader.roster.named_in(event):
        return event
    event = re.sub(
        r"^(?:his|her|their) ",
        lambda _: f"{names[0]}'s ",
        re.sub(r"^(?:he|she|they) ", lambda _: f"{names[0]} ", event),
    )
    return f"{names[0]} {event}" if re.match(r"\w+ing\b", event) else event
