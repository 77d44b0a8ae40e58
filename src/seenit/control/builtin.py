"""The built-in policy. Code decides what to search for and when to give up; a small model only reads."""

import re
from collections.abc import Callable
from functools import partial

from seenit.control.asker import Asker
from seenit.control.loop import Conclusion, Deliberation
from seenit.control.question import Question, in_plain_order, of_someone
from seenit.control.quotation import quote
from seenit.control.reading import Reader, Solving
from seenit.control.tools import Call, Tools
from seenit.control.ways import (
    character,
    comparing,
    gathering,
    headcount,
    hops,
    inferring,
    labels,
    listing,
    looking,
    ordering,
    quoting,
    retrying,
    ties,
    when,
    whereabouts,
    why,
    yes_no,
)
from seenit.languages import ENGLISH
from seenit.meaning.grammar import AUXILIARIES, capitalized, sentences
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line

MOST_HOPS = 2
# Of a longer question, the reader gets the last sentence.
MOST_CHARACTERS = 300
# Each takes only the questions of its own form. The first to conclude has the last word.
WAYS: tuple[Callable[[Reader, Question], Solving], ...] = (
    gathering.summary,
    gathering.about,
    quoting.answer,
    ties.answer,
    labels.answer,
    comparing.which_first,
    comparing.whether_before,
    comparing.how_long_between,
    yes_no.answer,
    why.answer,
    when.count,
    when.answer,
    ordering.step,
    ordering.first_or_last,
    gathering.instruction,
    listing.items,
    inferring.one_or_more,
    comparing.how_long_it_took,
)

_POLITENESS = re.compile(
    r"^(?:(?:(?:can|could) you |please )?(?:tell|remind) me,?|do you (?:know|remember)) (?=wh|how )", re.I
)
_CONTRACTED = re.compile(r"^(wh\w+|how)['’](s|d|re)\b(?=( been| got| happened)?)", re.I)
_SPELLED_OUT = {"s": "is", "d": "did", "re": "are"}
_OPENS_A_QUESTION = re.compile(
    rf"(?:(?:in|on|at|to|for|from|with|by) )?(?:wh\w+|how)\b|(?:{AUXILIARIES})(?:n['’]t)? ", re.I
)
_ASKS_WHO = re.compile(
    r"(?:who (?:is|was)|what (?:is|was) the name of) @\W*|what (?:is|was) @(?:['’]s name| called)\W*",
    re.I,
)


class BuiltinPolicy:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools, asker: Asker | None = None) -> None:
        self._asker = asker
        self._tools, self._roster, self._reader = tools, tools.view.roster, Reader(model, tools)
        self._guessing = False
        self._reworded: str | None = None
        """The question with a name for whoever it described."""

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        tools, view, searcher, self._guessing = self._tools, self._tools.view, self._tools.searcher, guess
        if self._asker and (conclusion := self._asker.own_name(self._tidied(question))):
            return conclusion
        in_view = searcher.languages(view)
        if searcher.language(view, question) != ENGLISH or (in_view and ENGLISH not in in_view):
            return (yield from self._quotation(question, guess=guess))
        asked = self._tidied(question)
        with view.in_english():
            if conclusion := (yield from whereabouts.answer(tools, asked, self._asker.name if self._asker else None)):
                return conclusion
            if not in_view:
                return Conclusion(None)
            asked = self._asker.named_in(asked, ENGLISH) if self._asker else of_someone(asked)
            legible = self._reader.model.reads(asked)
            if legible and (conclusion := (yield from self._read(asked))):
                return conclusion
        if len(in_view) > 1 or not legible:
            quoted = yield from self._quotation(question, guess=False)
            if quoted.answer and (not legible or view.language_of(quoted.evidence[0]) != ENGLISH):
                return quoted
        with view.in_english():
            return (yield from self._guess(self._reworded or asked)) if guess else Conclusion(None)

    def _quotation(self, question: str, *, guess: bool) -> Deliberation:
        if self._asker:
            question = self._asker.named_in(question, self._tools.searcher.language(self._tools.view, question))
        return quote(self._tools, question, (yield Call("search_node", question)) or [], guess=guess)

    def _read(self, asked: str) -> Solving:
        reader = self._reader
        conclusion = yield from self._by_hops(asked, MOST_HOPS)
        conclusion = conclusion or (yield from retrying.answer(reader, self._question(asked)))
        if conclusion and conclusion.answer and looking.is_of_the_kind(Question(asked), conclusion):
            return conclusion
        if "look" in self._tools.descriptions and (seen := (yield Call("look", asked))):
            return Conclusion(seen[0].text, seen)
        return None

    def _by_hops(self, text: str, hops_left: int) -> Solving:
        """Where the question describes someone, an answer must either speak of them so, or be found by their name."""
        reader = self._reader
        phrase = hops.description(reader, text) if hops_left else None
        direct = None
        if not (phrase and hops.needs_a_name(text, phrase)):
            direct = yield from self._solve(text)
            if not phrase or (direct and direct.answer and hops.is_answered_as_asked(text, phrase, direct.evidence)):
                return direct
        identified = yield from hops.seen_as(reader, phrase)
        if _ASKS_WHO.fullmatch(text.replace(phrase, "@")):
            return Conclusion(*identified) if identified else (yield from self._solve(text))
        identified = identified or (yield from hops.told_as(reader, phrase))
        if not (identified := identified or (yield from ties.related_as(reader, phrase))):
            if (words := quoting.ASKS_FOR_WORDS.fullmatch(text)) and phrase in words[1]:
                return Conclusion(None)  # Whatever was said on the subject, it cannot be put in this person's mouth.
            return (yield from self._solve(text))
        name, clues = identified
        self._reworded = reworded = text.replace(phrase, name)
        found = yield from self._by_hops(reworded, hops_left - 1)
        found = found or (yield from retrying.answer(reader, self._question(reworded)))
        if found and found.answer:
            return Conclusion(found.answer, list({hit.id: hit for hit in [*found.evidence, *clues]}.values()))
        return (yield from self._solve(text)) if direct is None and phrase[0].isupper() else Conclusion(None)

    def _solve(self, text: str) -> Solving:
        question, read = self._question(text), None
        if counted := headcount.answer(self._reader, question, guess=self._guessing):
            return counted
        for way in WAYS:
            if read := (yield from way(self._reader, question)):
                break
        if looking.says_it_outright(question, read):
            return read
        return (yield from looking.answer(self._reader, question, guess=self._guessing)) or read

    def _guess(self, text: str) -> Deliberation:
        reader, question = self._reader, self._question(text)
        for way in (character.guess, partial(yes_no.answer, guess=True), inferring.guess):
            if (guessed := (yield from way(reader, question))) and guessed.answer:
                return guessed
        found = yield from reader.search(text)
        return Conclusion(found[0].text, found[0].evidence) if found else Conclusion(None)

    def _question(self, text: str) -> Question:
        return Question(text, self._tools.searcher.period(self._tools.view, text))

    def _tidied(self, question: str) -> str:
        """The reader learned from questions with capitals and a question mark, and does worse without them."""
        question = one_line(question)
        question = _POLITENESS.sub(
            "", question if len(question) <= MOST_CHARACTERS else sentences(question)[-1][-MOST_CHARACTERS:]
        )
        question = _CONTRACTED.sub(
            lambda found: f"{found[1]} {_SPELLED_OUT[found[2].lower()] if not found[3] else 'has'}", question
        )
        for person in self._roster.named_in(question, unmet=True):
            for word in self._roster.label(person).split() if question[1:].islower() else ():
                question = re.sub(rf"\b{re.escape(word)}\b", lambda match: match[0].capitalize(), question, flags=re.I)
        if question.isascii() and _OPENS_A_QUESTION.match(question):
            question = question.rstrip(".!?") + "?"
        return in_plain_order(capitalized(question))
