"""The built-in policy. Code decides what to search for and when to give up; a small model only reads."""

import re
from collections.abc import Callable, Generator

from seenit.control import describing, whereabouts
from seenit.control.loop import Conclusion, Deliberation
from seenit.control.reading import ASKS_FOR_WORDS, Reading
from seenit.control.tools import Call, Tools
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line
from seenit.results import Hit
from seenit.words import colours_agree

# The reranker's log-odds from which a picture or a caption shows the person described.
# The same clothes in other words scored about -5, and something that nobody wore or held under -9.
LEAST_LIKENESS = -7.0

_POLITENESS = re.compile(r"^(?:(?:can|could) you (?:tell|remind) me|do you (?:know|remember)) (?=wh|how )", re.I)
_ASKS_WHO = re.compile(
    r"(?:who (?:is|was)|who['’]s|what(?: is| was|['’]s) the name of) @\W*|what (?:is|was) @(?:['’]s name| called)\W*",
    re.I,
)


class BuiltinPolicy:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools) -> None:
        self._model, self._tools = model, tools
        self._roster = tools.view.roster
        self._reading = Reading(model, tools)

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        question = self._tidied(question)
        if conclusion := (yield from whereabouts.answer(self._tools, question)):
            return conclusion
        hits = yield Call("search_node", question)
        if not hits:
            return Conclusion(None)
        if not self._model().reads(question):
            return self._reading.quote_by_keyword(question, hits, guess)
        clues: list[Hit] = []
        description = None if self._roster.named_in(question) else describing.description(self._model(), question)
        identified = (yield from self._identify(description)) if description else None
        if description and not identified and ASKS_FOR_WORDS.fullmatch(question) and not guess:
            return Conclusion(None)  # Whatever was said on the subject, it cannot be put in this person's mouth.
        if description and identified:
            name, clues = identified
            if _ASKS_WHO.fullmatch(question.replace(description, "@")):
                return Conclusion(name, clues)
            question = question.replace(description, name)
        found = hits
        for call in self._further_calls(question, reworded=bool(clues)):
            if call and (hits := (yield call)) is None:
                break
            found = hits or found
            if (conclusion := self._reading.answer(question, hits or [])).answer:
                return Conclusion(
                    conclusion.answer, [*conclusion.evidence, *(c for c in clues if c not in conclusion.evidence)]
                )
        return self._reading.guess(question, found) if guess else Conclusion(None)

    def _tidied(self, question: str) -> str:
        """The reader learned from questions with capitals and a question mark, and does worse without them."""
        question = _POLITENESS.sub("", one_line(question))
        for person in self._roster.named_in(question):
            for word in self._roster.label(person).split() if question[1:].islower() else ():
                question = re.sub(rf"\b{re.escape(word)}\b", lambda match: match[0].capitalize(), question, flags=re.I)
        return question[0].upper() + question[1:] + "?" * (question.isascii() and question[-1].isalnum())

    def _further_calls(self, question: str, *, reworded: bool) -> list[Call | None]:
        """None stands for reading what the first search found."""
        named = {self._roster.label(person) for person in self._roster.named_in(question)}
        theirs = [Call("search_node", question, named.pop())] if len(named) == 1 else []
        first = Call("search_node", question) if reworded else None
        if theirs and ASKS_FOR_WORDS.fullmatch(question):
            return list(theirs)
        return [first, *theirs, Call("search_clip", question)]

    def _identify(self, description: str) -> Generator[Call, list[Hit] | None, tuple[str, list[Hit]] | None]:
        hits = (yield Call("search_node", description)) or []
        odds = self._tools.searcher.relevance(description, [self._tools.view.passage(hit) for hit in hits])
        for chance, hit in sorted(zip(odds, hits, strict=True), key=lambda pair: -pair[0]):
            if chance < LEAST_LIKENESS or hit.sense not in ("scene", "screen"):
                break
            if (
                hit.people
                and (hit.sense == "screen" or self._tools.view.is_caption(hit))
                and colours_agree(description, hit.text)
            ):
                return self._roster.label(hit.people[0]), [hit]
        clause = description.partition(" who ")[2] or f"is {description}"
        who = self._reading.answer(f"Who {clause}?", hits)
        people = self._roster.named_in(who.answer or "")
        return (self._roster.label(min(people)), who.evidence) if people else None
