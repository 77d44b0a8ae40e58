"""Reading answers out of passages. Each is read apart, so that code can weigh them and knows what each rests on."""

import math
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from seenit.control.episodes import Episode
from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.tools import Call, Tools
from seenit.meaning.grammar import CONDITIONAL, FIRST_PERSON, content
from seenit.meaning.judge import Judge, log_odds
from seenit.meaning.substance import wordlist
from seenit.models.protocols import LanguageModel
from seenit.results import Hit
from seenit.words import colours_agree, terms

WINDOWS_READ = 4
SENTENCES_BEFORE, SENTENCES_AFTER = 1, 2
# The reranker's log-odds under which a passage is about something else. It scores unrelated text near -11.
LEAST_RELEVANCE, READ_APART = -10.0, 2.0
# In log-odds, from a rounded logistic fit to 163 model-labelled findings. The least is a chance of about one in five.
BEHIND_SHARE, LEAST_MERIT = 0.25, -1.0
PLAINLY_ANSWERS = 0.85
# What an episode loses, in the reranker's log-odds, if nobody named is in it, and for each place down the search.
WITHOUT_THEM, LOWER_HIT = 1.5, 0.2

_OF_ONESELF = re.compile(r"\bI\b")
_OF_ANOTHER = re.compile(r"\b(?:your?|s?he|her|him|his|we|us|our|they|them|too|also|same|n?either)\b", re.I)

Searching = Generator[Call, list[Hit] | None, list[Passage]]
Solving = Generator[Call, list[Hit] | None, Conclusion | None]
"""None leaves the question to the next way of answering."""


@dataclass(frozen=True)
class Finding:
    answer: str
    source: Passage
    """Where the answer stands."""
    anchor: Passage
    """What matched the question."""
    relevance: float
    support: float = 1
    """The chance that these two sentences answer the question."""
    behind: float = 0
    """How much more relevant the best passage was."""

    @property
    def merit(self) -> float:
        return log_odds(self.support) - BEHIND_SHARE * self.behind

    @property
    def evidence(self) -> list[Hit]:
        return evidence_of([self.source, self.anchor])

    @property
    def conclusion(self) -> Conclusion:
        return Conclusion(self.answer, self.evidence)


class Reader:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools) -> None:
        self._model, self.tools, self.roster = model, tools, tools.view.roster
        self._found: dict[Call, list[Passage]] = {}

    @cached_property
    def model(self) -> LanguageModel:
        return self._model()

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.model)

    def search(self, query: str, tool: str = "search_node", person: str | None = None) -> Searching:
        """A call that was made before costs no round. Once the rounds are spent, nothing is found."""
        if (call := Call(tool, query, person)) not in self._found:
            self._found[call] = self.tools.script.passages((yield call) or [])
        return self._found[call]

    def episodes(self, question: str, passages: Sequence[Passage]) -> dict[Episode, float]:
        """Those that the passages are part of, with the reranker's log-odds, the most relevant first."""
        found, named = self.tools.episodes.of(each.event for each in passages), self.roster.named_in(question)
        odds = self.tools.relevance(question, [each.text(question) for each in found])
        ranked = {
            each: chance - WITHOUT_THEM * bool(named and named.isdisjoint(each.people)) - LOWER_HIT * place
            for place, (each, chance) in enumerate(zip(found, odds, strict=True))
        }
        return dict(sorted(ranked.items(), key=lambda pair: -pair[1]))

    def relevance(self, query: str, passages: Sequence[Passage]) -> dict[Passage, float]:
        """The most relevant first."""
        odds = self.tools.relevance(query, passages)
        return dict(sorted(zip(passages, odds, strict=True), key=lambda pair: -pair[1]))

    def findings(
        self, question: str, passages: Sequence[Passage], *, most: int = WINDOWS_READ, least: float = LEAST_MERIT
    ) -> list[Finding]:
        """The best first. Each of the most relevant passages is read with what was said around it."""
        relevance = self.relevance(question, passages)
        ranks = {passage: min(number, passages.index(passage) + 0.5) for number, passage in enumerate(relevance)}
        windows: dict[Passage, list[Passage]] = {}
        for anchor in sorted(ranks, key=ranks.__getitem__):
            covered = any(anchor in window[:-1] for window in windows.values())
            if len(windows) < most and not covered and (relevance[anchor] >= LEAST_RELEVANCE or not windows):
                near = [*anchor.earlier(SENTENCES_BEFORE), anchor, *anchor.later(SENTENCES_AFTER)]
                # Given two answers at once, the reader gives one or none.
                apart = {
                    each
                    for each in near
                    if min(relevance.get(each, 0), relevance[anchor]) > READ_APART and not each.asks
                }
                windows[anchor] = [each for each in near if each is anchor or anchor.asks or each not in apart]
        return self.findings_in(question, windows, least=least)

    def findings_in(
        self, question: str, windows: Mapping[Passage, Sequence[Passage]], *, least: float = LEAST_MERIT
    ) -> list[Finding]:
        """With no least merit, the reader is made to guess."""
        top = max(self.tools.relevance(question, list(windows)), default=0)
        answers = self.read(question, [context(window) for window in windows.values()], guess=least == -math.inf)
        found: dict[Passage, Finding] = {}
        for (anchor, window), answer in zip(windows.items(), answers, strict=True):
            answer = answer or self._second_reading(question, anchor)
            if answer and (source := self._source(question, answer, window, anchor)):
                odds = max(self.tools.relevance(question, [anchor, source]))
                found.setdefault(source, Finding(self._as_written(answer, source), source, anchor, odds))
        sound = [found[source] for source in self.sound(list(found))]
        supports = self.answering(question, [context(sorted({each.source, each.anchor}, key=_order)) for each in sound])
        checked = [
            replace(each, support=chance, behind=max(0, top - each.relevance))
            for each, chance in zip(sound, supports, strict=True)
        ]
        # A caption always has some noun to offer.
        checked = [
            each
            for each in checked
            if each.support >= PLAINLY_ANSWERS or not self._only_pictured(question, each.source)
        ]
        return sorted((each for each in checked if each.merit >= least), key=lambda each: -each.merit)

    def answering(self, question: str, texts: Sequence[str]) -> list[float]:
        return self.judge.chances("answers", "yes", "no", [{"text": text, "question": question} for text in texts])

    def read(self, question: str, contexts: Sequence[str], *, guess: bool = False) -> list[str | None]:
        return self.judge.read(question, contexts, guess=guess)

    def sound(self, passages: Sequence[Passage]) -> list[Passage]:
        """Without suppositions, and what was outvoted. A fact has been checked already."""
        loose = (each.said for each in passages if not each.fact and not each.asks)
        doubtful = {said for said in loose if CONDITIONAL.search(said) or FIRST_PERSON.search(said)}
        unreal = doubtful - self.judge.real(doubtful)
        return [each for each in passages if each.said not in unreal and not each.outvoted]

    def are_people(self, phrases: Sequence[str]) -> list[bool]:
        chances = self.judge.chances("person", "person", "thing", [{"phrase": each} for each in phrases])
        return [chance > 0.5 for chance in chances]

    def names_in(self, text: str, *, unmet: bool = False) -> list[str]:
        return [self.roster.label(person) for person in sorted(self.roster.named_in(text, unmet=unmet))]

    def concerns(self, question: str, passages: Sequence[Passage]) -> bool:
        """A reader would gladly give one person what another said."""
        named = self.roster.named_in(question)
        there = {person for each in passages for person in (*each.event.people, *self.roster.named_in(each.text))}
        return not named or not named.isdisjoint(there)

    def _only_pictured(self, question: str, source: Passage) -> bool:
        """A scene that has none of the question's words, but for a name."""
        asked = content(question) - content(" ".join(self.names_in(question)))
        return self.tools.view.is_caption(source.event) and bool(asked) and asked.isdisjoint(content(source.text))

    def _second_reading(self, question: str, passage: Passage) -> str | None:
        """The reader balks at the barest cases, such as "Nora likes tea. What does Nora like?"."""
        bare = content(question) <= content(passage.text) and not re.match(r"Why|How|When", question)
        sure = bare and self.answering(question, [passage.text])[0] >= PLAINLY_ANSWERS
        return self.read(question, [passage.text], guess=True)[0] if sure else None

    def _source(self, question: str, answer: str, window: Sequence[Passage], anchor: Passage) -> Passage | None:
        """An answer in words that no sentence has is the model's own."""
        wanted, asked = content(answer) or set(terms(answer)), content(question)
        if (wanted <= asked and " or " not in question) or wordlist("courtesy") >= set(terms(answer)):
            return None
        shared = {each: len(wanted & {*content(each.in_a_dialogue), *terms(each.text)}) for each in window}
        source = max(window, key=lambda each: (shared[each], len(asked & content(each.text)), each is anchor))
        quoted = source.quoted is not None and content(source.speaker) & (asked | wanted)
        if re.match(r"When|Why|How (?:long|much|many|often|old)", question) and answer in self.names_in(answer):
            return None
        if source.event.sense == "scene" and not colours_agree(question, source.text):
            return None
        if quoted or self._is_of_the_speaker_alone(question, answer, source):
            return None
        return source if shared[source] and self.concerns(question, [source, anchor, *window]) else None

    def _is_of_the_speaker_alone(self, question: str, answer: str, source: Passage) -> bool:
        """Ben's "I drink tea" is no answer about Nora, though she has just spoken."""
        named = self.roster.named_in(question)
        return bool(
            named
            and source.event.speaker
            and _OF_ONESELF.search(source.said)
            and not _OF_ANOTHER.search(source.said)
            and named.isdisjoint(self.roster.named_in(source.text))
            and source.speaker not in answer
        )

    def _as_written(self, answer: str, source: Passage) -> str:
        """Stop an answer where it runs on into the next sentence, and give it back its own letter case."""
        answer = re.split(r"(?<=\w{3})\. (?=[A-Z])", answer)[0]
        answer = f"Person {answer}" if f"Person {answer}" in source.in_a_dialogue else answer
        named = next((label for label in self.names_in(answer) if terms(label) == terms(answer)), None)
        shown = source.event.sense == "screen" and re.search(re.escape(answer), source.said, re.I)
        return named or (shown[0] if shown else answer)


def context(passages: Sequence[Passage]) -> str:
    return " ".join(passage.in_a_dialogue for passage in passages)


def evidence_of(passages: Sequence[Passage]) -> list[Hit]:
    return list({hit.id: hit for passage in passages for hit in passage.evidence}.values())


def _order(passage: Passage) -> tuple[float, int, int]:
    return passage.order
