"""What someone is like, which nobody says outright. This is always a guess, from all that they have said and done."""

import re
from collections.abc import Generator

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Searching, Solving, context, evidence_of
from seenit.control.tools import Call
from seenit.meaning.substance import telling_words
from seenit.results import Hit

SENTENCES_READ, SENTENCES_CITED = 16, 3

_IS_SO = re.compile(r"(?:Is|Was|Can) @ (?:be )?(?!\w+ing |in |at |on |the )", re.I)
_ATTRIBUTE = re.compile(r"What (?:is|was) @['’]s \w+\?")
_MORE = re.compile(
    r"(?:who|which \w+) (?:is|was|seems) (?:the )?(more|less|most|least|(?=\w+er\b)) ?([\w -]+?)(?:,.*)?\?", re.I
)


def guess(reader: Reader, question: Question) -> Solving:
    names = reader.names_in(question.text)
    if len(names) == 1 and question.is_yes_or_no and _IS_SO.match(question.text.replace(names[0], "@")):
        chance, told = yield from _weighed(reader, question, names[0], question.text)
        return Conclusion("Yes" if chance > 0.5 else "No", evidence_of(told)) if told else None
    if len(names) == 1 and _ATTRIBUTE.fullmatch(question.text.replace(names[0], "@")):
        told = yield from _told(reader, question, names[0])
        (answer,) = reader.read(question.text, [_in_order(told)], guess=True) if told else [None]
        return Conclusion(answer, evidence_of(told[:SENTENCES_CITED]))
    if len(names) != 2 or not (asked := _MORE.fullmatch(question.text)):
        return None
    weighed = {}
    for name in names:
        weighed[name] = yield from _weighed(reader, question, name, f"Is {name} {asked[2]}?")
    name = (min if asked[1].lower() in ("less", "least") else max)(weighed, key=lambda name: weighed[name][0])
    return Conclusion(name, evidence_of(weighed[name][1]))


def _weighed(
    reader: Reader, question: Question, name: str, asked: str
) -> Generator[Call, list[Hit] | None, tuple[float, list[Passage]]]:
    """The chance of a yes, and what bears on it most."""
    told = yield from _told(reader, question, name)
    (chance,) = reader.judge.chances("character", "Yes", "No", [{"context": _in_order(told), "question": asked}])
    return chance, told[:SENTENCES_CITED]


def _told(reader: Reader, question: Question, name: str) -> Searching:
    found = yield from reader.search(question.asked, "list_all", name)
    return [each for each in found if each.event.sense in ("speech", "note") and telling_words(each.said)][
        :SENTENCES_READ
    ]


def _in_order(told: list[Passage]) -> str:
    return context(sorted(told, key=lambda each: each.order))
