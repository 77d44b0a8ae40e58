"""The things that a sentence says were done, clause by clause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.reading import Reader
from seenit.control.tools import PLANNED
from seenit.meaning.grammar import capitalized, content, is_clause, is_in_the_past, is_past
from seenit.words import terms

# The reranker's log-odds from which a clause tells of the event that a question describes, and what a word adds.
LEAST_LIKENESS, SHARED_WORD = -6.0, 2.0

SEQUENCE = r"(?:then|after that|afterwards?|finally|lastly|last of all|at the end|later(?: on)?|next|first(?: of all)?)"
OPENS_A_STEP = re.compile(rf"^(?:and )?{SEQUENCE}(?:,? |$)", re.I)
_SURE_JOINT = rf"(?:,? and |,? but |[,;] )(?={SEQUENCE}\b)| (?=after that|then\b)|, and "
_JOINT = re.compile(rf"({_SURE_JOINT})|,? and |, ", re.I)


@dataclass(frozen=True)
class Doing:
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
    text, clauses, start = passage.text, [], 0
    for joint in _JOINT.finditer(text):
        if joint[1] or any(map(is_past, terms(text[joint.end() :])[:2])):
            clauses.append(text[start : joint.start()])
            start = joint.end()
    clauses = [OPENS_A_STEP.sub("", each).rstrip(".!") for each in [*clauses, text[start:]]]
    if len(clauses) > 1:  # "..., and I feel fine" is no step of the story.
        clauses = [each for each in clauses if any(map(is_past, terms(each))) or not is_clause(each)]
    told = [each for each in clauses if content(each) - content(passage.speaker)]
    return [Doing(passage, number, capitalized(clause)) for number, clause in enumerate(told)]


def likest(reader: Reader, event: str, found: Sequence[Passage]) -> Doing | None:
    told = [each for passage in reader.sound([each for each in found if not each.asks]) for each in doings(passage)]
    odds = dict(zip(told, reader.tools.relevance(event, [each.text for each in told]), strict=True))

    def likeness(doing: Doing) -> float:
        shared = len(content(event) & content(doing.text))
        return odds[doing] + SHARED_WORD * shared - PLANNED * (not is_in_the_past(doing.text))

    best = max(told, key=likeness, default=None)
    return best if best and odds[best] >= LEAST_LIKENESS else None


def with_doer(reader: Reader, event: str, question: str) -> str:
    """Where the question has named Ben, "he called" is "Ben called"."""
    name = min(reader.names_in(question, unmet=True), key=question.find, default=None)
    if not name or reader.roster.named_in(event):
        return event
    event = re.sub(r"^(?:he|she|they|(his|her|their))\b", lambda found: name + "'s" * bool(found[1]), event)
    return f"{name} {event}" if re.match(r"\w+ing\b", event) else event
