"""The built-in policy. Code decides what to search for and when to give up; a small model only reads."""

import re
from collections.abc import Callable, Generator

from seenit.control.loop import Conclusion, Deliberation
from seenit.control.reading import Reading
from seenit.control.tools import Call, Tools
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line, prompt
from seenit.results import Hit

# The reranker's log-odds from which a picture or a caption shows the person described.
LEAST_LIKENESS = -4.0

_ARTICLE = re.compile(r"\b(?:the|that) ", re.IGNORECASE)
_POSSESSED = re.compile(r"['’]s \w+")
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
        question = one_line(question)
        hits = yield Call("search_node", question)
        if not hits:
            return Conclusion(None)
        if not self._model().reads(question):
            return self._reading.quote_by_keyword(question, hits, guess)
        clues: list[Hit] = []
        description = self._description(question)
        if description and (identified := (yield from self._identify(description))):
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

    def _further_calls(self, question: str, *, reworded: bool) -> list[Call | None]:
        """None stands for reading what the first search found."""
        named = {self._roster.label(person) for person in self._roster.named_in(question)}
        theirs = [Call("search_node", question, named.pop())] if len(named) == 1 else []
        first = Call("search_node", question) if reworded else None
        if theirs and self._reading.asks_for_words(question):
            return [*theirs]
        return [first, *theirs, Call("search_clip", question)]

    def _description(self, question: str) -> str | None:
        """The words that pick out a person without naming them, such as "the woman in the red jacket"."""
        articles = [match.start() for match in _ARTICLE.finditer(question)]
        if not articles or self._roster.named_in(question[: articles[0]]):
            return None
        # The model finds where the description ends, but often gives only its last words.
        (subject,) = self._model().complete([prompt(__file__, "subject", question=question)])
        at = question.lower().rfind(subject.lower()) if subject else -1
        end = at + len(subject)
        end = possessed.end() if (possessed := _POSSESSED.match(question, end)) else end
        ends = dict.fromkeys([at + len(subject), end])
        phrases = [question[start:end] for start in reversed(articles) if start <= at for end in ends]
        chances = self._model().prefers([prompt(__file__, "person", phrase=p) for p in phrases], "person", "thing")
        return next((phrase for phrase, chance in zip(phrases, chances, strict=True) if chance > 0.5), None)

    def _identify(self, description: str) -> Generator[Call, list[Hit] | None, tuple[str, list[Hit]] | None]:
        hits = (yield Call("search_node", description)) or []
        odds = self._tools.searcher.relevance(description, [self._tools.view.passage(hit) for hit in hits])
        ranked = [
            hit
            for chance, hit in sorted(zip(odds, hits, strict=True), key=lambda pair: -pair[0])
            if chance >= LEAST_LIKENESS
        ]
        if ranked and ranked[0].sense in ("scene", "screen") and ranked[0].people:
            return self._roster.label(ranked[0].people[0]), ranked[:1]
        clause = description.partition(" who ")[2] or f"is {description}"
        who = self._reading.answer(f"Who {clause}?", hits)
        people = self._roster.named_in(who.answer or "")
        return (self._roster.label(min(people)), who.evidence) if people else None
