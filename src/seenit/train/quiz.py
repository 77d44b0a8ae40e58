"""Questions with known answers over a user's memory.

A language model asks about one fact or line, and the question is kept only if reading that text gives an answer. Code
then makes harder ones: with the person described in place of named, and about someone of whom it is not known.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from seenit.control.tools import Call, Tools
from seenit.meaning.grammar import content
from seenit.meaning.judge import Judge
from seenit.models.roles import Models
from seenit.prompting import one_line, prompt
from seenit.results import Hit
from seenit.train.questions import KnownQuestion, Search, Split
from seenit.words import whole

AT_ONCE, READ_FOR_UNKNOWN = 16, 6
# Of the text's own words, a question must have so many to point to it among all else that is remembered.
LEAST_SHARED = 2
LONGEST_ANSWER, LONGEST_TEXT = 8, 400
UNKNOWN_SHARE = 0.2


class _Asked(NamedTuple):
    question: str
    answer: str
    hit: Hit


class Quiz:
    def __init__(self, tools: Tools, models: Models, split: Split, seed: int) -> None:
        self._tools, self._view, self._models, self._split = tools, tools.view, models, split
        self._random, self._judge = Random(seed), Judge(models["facts"])
        memories, scope = self._view.store.memories, self._view.scope
        self._facts = self._legible(self._view.hits(memories.facts(scope)))
        # An event that a fact cites is asked about through the fact, unless that has been superseded.
        cited = memories.cited_by(each.id for each in memories.facts(scope))
        self._events = self._legible(self._view.hits([each for each in memories.events(scope) if each.id not in cited]))

    def questions(self, most: int) -> list[KnownQuestion]:
        by_question = defaultdict(list)
        with self._models.running("facts"):
            for each in self._asked([*self._facts, *self._events][:most]):
                by_question[each.question.casefold()].append(each)
            plain = [first for first, *rest in by_question.values() if all(r.answer == first.answer for r in rest)]
            unknown = islice(filter(None, map(self._unknown, plain)), round(UNKNOWN_SHARE * len(plain)))
            made = [*map(self._recall, plain), *filter(None, map(self._two_steps, plain)), *unknown]
        made = list({each.question: each for each in made}.values())
        return self._random.sample(made, min(most, len(made)))

    def _legible(self, hits: list[Hit]) -> list[Hit]:
        view = self._view
        hits = [
            hit
            for hit in hits
            if hit.current and len(hit.text) <= LONGEST_TEXT and self._models.reads("facts", view.language_of(hit))
        ]
        return self._random.sample(hits, len(hits))

    def _asked(self, hits: list[Hit]) -> Iterator[_Asked]:
        with self._models.progress.task(f"Writing questions to {self._split} on", len(hits)) as advance:
            for start in range(0, len(hits), AT_ONCE):
                batch = hits[start : start + AT_ONCE]
                texts = [one_line(self._view.passage(hit)) for hit in batch]
                written = self._judge.model.complete([prompt(__file__, "question", text=text) for text in texts])
                for hit, text, question in zip(batch, texts, map(one_line, written), strict=True):
                    if question.endswith(("?", "？")) and len(content(question) & content(hit.text)) >= LEAST_SHARED:
                        (answer,) = self._judge.read(question, [text])
                        new = content(answer or "") - content(question)
                        if answer and new and new <= content(text) and len(answer.split()) <= LONGEST_ANSWER:
                            yield _Asked(question, answer.rstrip("."), hit)
                advance(len(batch))

    def _recall(self, asked: _Asked) -> KnownQuestion:
        return self._known("recall", asked.question, asked.answer, self._search(asked.question, asked.hit))

    def _two_steps(self, asked: _Asked) -> KnownQuestion | None:
        if not (name := self._subject(asked)):
            return None
        for fact in self._facts:
            does = fact.text.removeprefix(f"{name} ").rstrip(".")
            apart = not content(does) & (content(asked.question) | content(asked.answer))
            if fact.text.startswith(f"{name} ") and apart and sum(does in other.text for other in self._facts) == 1:
                question = re.sub(whole([name]), f"the person who {does}".replace("\\", r"\\"), asked.question)
                searches = self._search(f"Who {does}?", fact), self._search(asked.question, asked.hit)
                return self._known("two steps", question, asked.answer, *searches)
        return None

    def _unknown(self, asked: _Asked) -> KnownQuestion | None:
        """The same question of someone else, unless what is found for it answers it."""
        name, roster = self._subject(asked), self._view.roster
        names = {roster.name(person) for fact in self._facts for person in fact.people} - {None, name}
        if not (name and names):
            return None
        other = self._random.choice(sorted(map(str, names)))
        question = re.sub(whole([name]), other.replace("\\", r"\\"), asked.question)
        found = self._tools.run(Call("search_node", question))[:READ_FOR_UNKNOWN]
        theirs = [text for text in map(self._view.passage, found) if other in text]
        if any(self._judge.read(question, theirs)):
            return None
        return self._known("unknown", question, None, Search(query=question))

    def _subject(self, asked: _Asked) -> str | None:
        """The name of the one person whom the question is about."""
        roster = self._view.roster
        named = [roster.label(person) for person in roster.named_in(asked.question, unmet=True)]
        plain = len(named) == 1 and re.search(rf"(?:{whole(named)})(?!['’])", asked.question)
        return named[0] if plain and named[0] not in asked.answer else None

    def _search(self, query: str, hit: Hit) -> Search:
        return Search(query=query, finds=(hit.text,))

    def _known(self, kind: str, question: str, answer: str | None, *searches: Search) -> KnownQuestion:
        return KnownQuestion(question=question, answer=answer, split=self._split, kind=kind, searches=searches)
