"""Reading an answer out of a few hits, and finding the hit that proves it."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import pairwise

from seenit.control.loop import Conclusion
from seenit.control.tools import Tools
from seenit.models.protocols import LanguageModel
from seenit.prompting import prompt
from seenit.results import Hit
from seenit.words import terms

Passage = tuple[Hit, ...]

PASSAGES_READ = 5
QUOTES_WITHOUT_A_TOPIC = 3
LATER = timedelta(minutes=2)
PASSAGE_CHARACTERS = 700
# The reranker's log-odds under which a hit is about something else. It scores unrelated text near -11.
LEAST_RELEVANCE = -7.0
# On 40 yes-or-no cases, these two let through all 30 that the passage decides, and 1 of the 10 that it does not.
LEAST_RELEVANCE_FOR_YES_OR_NO, MOST_DOUBT = -9.0, 0.9
# Of passages this close to the best, the latest decides.
AS_RELEVANT = 1.0
LEAST_TOPIC_RELEVANCE = -8.0

_YES_OR_NO = re.compile(
    r"(?:am|is|are|was|were|do|does|did|has|have|had|ca|can|could|wo|will|would|shall|should|may|must)"
    r"(?:n['’]t)? (?!.* or )",
    re.IGNORECASE,
)
_ASKS_FOR_WORDS = re.compile(
    r"what (?:did|does|do|has|was|is) .+? (?:say|said|saying|tell \w+|talk|talking|think|mention)"
    r"(?: (?:about|of|on)(?: (.+?))?)?\W*",
    re.IGNORECASE,
)


class Reading:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools) -> None:
        self._model, self._view, self._searcher = model, tools.view, tools.searcher

    def asks_for_words(self, question: str) -> bool:
        return bool(_ASKS_FOR_WORDS.fullmatch(question))

    def answer(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        roster = self._view.roster
        words = _ASKS_FOR_WORDS.fullmatch(question)
        speakers = roster.named_in(question[: words.start(1)] if words[1] else question) if words else None
        if words and speakers:
            return self._quote(words[1], [hit for hit in hits if hit.sense == "speech" and hit.speaker in speakers])
        passages = self._passages(hits)
        if named := roster.named_in(question):
            # The reader would gladly give one person what another said.
            passages = [p for p in passages if named & {*p[-1].people, *roster.named_in(" ".join(h.text for h in p))}]
        if _YES_OR_NO.match(question):
            return self._decide(question, passages, guess=False)
        relevant = self._relevant(question, passages, LEAST_RELEVANCE)
        return self._read(question, relevant, guess=False) if relevant else Conclusion(None)

    def guess(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        passages = self._relevant(question, self._passages(hits), -math.inf)
        read = (self._decide if _YES_OR_NO.match(question) else self._read)(question, passages, guess=True)
        return read if read.answer else Conclusion(self._text(passages[0]), list(passages[0]))

    def quote_by_keyword(self, question: str, hits: Sequence[Hit], guess: bool) -> Conclusion:
        """For a script that the reader does not know: the hit that shares the most words, as it stands."""
        wanted = {term for term in terms(question) if len(term) > 1}
        best = max(hits, key=lambda hit: len(wanted.intersection(terms(hit.text))))
        return Conclusion(best.text, [best]) if guess or wanted.intersection(terms(best.text)) else Conclusion(None)

    def _passages(self, hits: Sequence[Hit]) -> list[Passage]:
        """A question that was asked aloud is read with its reply, which may make no sense alone."""
        passages = [
            (hit, *self._searcher.following(self._view, hit)) if hit.text.endswith("?") else (hit,) for hit in hits
        ]
        replies = {hit.id for passage in passages for hit in passage[1:]}
        return [passage for passage in passages if len(passage) > 1 or passage[0].id not in replies]

    def _text(self, passage: Passage) -> str:
        return " ".join(word for hit in passage for word in self._view.passage(hit)[:PASSAGE_CHARACTERS].split())

    def _relevant(self, question: str, passages: Sequence[Passage], least: float) -> list[Passage]:
        odds = self._searcher.relevance(question, [self._text(passage) for passage in passages])
        ranked = sorted(zip(odds, passages, strict=True), key=lambda pair: -pair[0])
        return [passage for chance, passage in ranked[:PASSAGES_READ] if chance >= least]

    def _quote(self, topic: str | None, said: list[Hit]) -> Conclusion:
        chosen = sorted(said[:QUOTES_WITHOUT_A_TOPIC], key=lambda hit: hit.at)
        if topic:
            chosen = [hit for (hit,) in self._relevant(topic, [(hit,) for hit in said], LEAST_TOPIC_RELEVANCE)[:1]]
        return Conclusion(" ".join(f"“{hit.text}”" for hit in chosen) or None, chosen)

    def _read(self, question: str, passages: list[Passage], *, guess: bool) -> Conclusion:
        """`passages` come most relevant first. The model gets them oldest first, so that the latest word is last."""
        in_order = sorted(passages, key=lambda passage: (passage[0].at, passage[0].id))
        context = self._text(in_order[0]) + "".join(
            f" {'Later, ' * (later[0].at - earlier[0].at > LATER)}{self._text(later)}"
            for earlier, later in pairwise(in_order)
        )
        (answer,) = self._model().complete(
            [prompt(__file__, "guess" if guess else "read", context=context, question=question)]
        )
        answer = self._as_written(answer, passages)
        shared = [len(_stems(answer) & _stems(self._text(passage))) for passage in passages]
        # An answer in words that no passage has is the model's own.
        if answer.lower().startswith("unanswerable") or not max(shared):
            return Conclusion(None)
        return Conclusion(answer, self._evidence(passages[shared.index(max(shared))]))

    def _decide(self, question: str, passages: Sequence[Passage], *, guess: bool) -> Conclusion:
        """Yes or no, from one passage, so that the evidence shown is all that the answer rests on."""
        roster, model = self._view.roster, self._model()
        names = {word for person in roster.named_in(question) for word in terms(roster.label(person))}
        # With the name in it, any question looks relevant to anything that person said.
        topic = re.sub(r"\w+", lambda word: "someone" if word[0].casefold() in names else word[0], question)
        odds = self._searcher.relevance(topic, [" ".join(hit.text for hit in passage) for passage in passages])
        if not passages or (max(odds) < LEAST_RELEVANCE_FOR_YES_OR_NO and not guess):
            return Conclusion(None)
        best = [passage for chance, passage in zip(odds, passages, strict=True) if chance >= max(odds) - AS_RELEVANT]
        proof = max(best, key=lambda passage: (passage[0].at, -passages.index(passage)))
        text = self._text(proof)
        yes = model.prefers([prompt(__file__, "yes_no", context=text, question=question)], "Yes", "No")[0] > 0.5
        three_way = prompt(__file__, "decidable", context=text, question=question)
        undecidable = model.prefers([three_way], "It", "Yes" if yes else "No")[0] > MOST_DOUBT
        unmentioned = _stems(" ".join(re.findall(r"(?<= )(?:[A-Z]\w+|\d+)", question))) - _stems(
            f"{text} {' '.join(names)}"
        )
        if not guess and (undecidable or (yes and unmentioned)):
            return Conclusion(None)
        return Conclusion(f"{'Yes' if yes else 'No'}. {text}", self._evidence(proof))

    def _as_written(self, answer: str, passages: list[Passage]) -> str:
        """Stop an answer where it runs on into the next passage, and give it back its own letter case."""
        for passage in passages:
            answer = answer[:1] + answer[1:].partition(f". {self._text(passage)[:12]}")[0]
        labels = map(self._view.roster.label, self._view.roster.named_in(answer))
        shown = (re.search(re.escape(answer), hit.text, re.I) for p in passages for hit in p if hit.sense == "screen")
        named = next((label for label in labels if terms(label) == terms(answer)), None)
        return named or next((match[0] for match in shown if match), answer)

    def _evidence(self, passage: Passage) -> list[Hit]:
        """A reply comes before its question, and a fact before the events that it cites."""
        return [*reversed(passage), *self._searcher.cited_by(self._view, passage[0])]


def _stems(text: str) -> set[str]:
    return {term[:4] for term in terms(text)}
