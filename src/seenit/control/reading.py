"""Reading an answer out of a few hits, and finding the hit that proves it."""

import re
from collections.abc import Callable, Sequence

from seenit.control.loop import Conclusion
from seenit.control.tools import Tools
from seenit.models.protocols import Reader
from seenit.prompting import one_line, prompt
from seenit.results import Hit
from seenit.words import terms

PASSAGES_READ = 5
PASSAGE_CHARACTERS = 700
# The reranker's log-odds under which a hit is about something else. It scores unrelated text near -11.
LEAST_RELEVANCE = -7.0
# A small model answers yes or no to anything, so that needs evidence that is plainly on the subject.
LEAST_RELEVANCE_FOR_YES_OR_NO = -1.0
LEAST_TOPIC_RELEVANCE = -8.0

_YES_OR_NO = re.compile(
    r"(?:am|is|are|was|were|do|does|did|has|have|had|ca|can|could|wo|will|would|shall|should|may|must)(?:n['’]t)? (?!.* or )",
    re.I,
)
_ASKS_FOR_WORDS = re.compile(
    r"what (?:did|does|do|has|was|is) .+? (?:say|said|saying|tell \w+|talk|talking|think|mention)(?: (?:about|of|on) (.+?))?\W*",
    re.I,
)


class Reading:
    def __init__(self, model: Callable[[], Reader], tools: Tools) -> None:
        self._model, self._view, self._searcher = model, tools.view, tools.searcher

    def asks_for_words(self, question: str) -> bool:
        return bool(_ASKS_FOR_WORDS.fullmatch(question))

    def answer(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        words = _ASKS_FOR_WORDS.fullmatch(question)
        speakers = self._view.roster.named_in(question[: words.start(1)] if words[1] else question) if words else None
        if words and speakers:
            return self._quote(words[1], [hit for hit in hits if hit.sense == "speech" and hit.speaker in speakers])
        relevant = self._relevant(
            question, hits, LEAST_RELEVANCE_FOR_YES_OR_NO if _YES_OR_NO.match(question) else LEAST_RELEVANCE
        )
        return self._read(question, relevant, "read") if relevant else Conclusion(None)

    def guess(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        return self._read(question, list(hits[:PASSAGES_READ]), "guess")

    def quote_by_keyword(self, question: str, hits: Sequence[Hit], guess: bool) -> Conclusion:
        """For a script that the reader does not know: the hit that shares the most words, as it stands."""
        wanted = {term for term in terms(question) if len(term) > 1}
        best = max(hits, key=lambda hit: len(wanted.intersection(terms(hit.text))))
        return Conclusion(best.text, [best]) if guess or wanted.intersection(terms(best.text)) else Conclusion(None)

    def _relevant(self, question: str, hits: Sequence[Hit], least: float) -> list[Hit]:
        odds = self._searcher.relevance(self._view, question, list(hits))
        ranked = sorted(zip(odds, hits, strict=True), key=lambda pair: -pair[0])
        return [hit for chance, hit in ranked[:PASSAGES_READ] if chance >= least]

    def _quote(self, topic: str | None, said: list[Hit]) -> Conclusion:
        chosen = (
            self._relevant(topic, said, LEAST_TOPIC_RELEVANCE)[:1]
            if topic
            else sorted(said[:3], key=lambda hit: hit.at)
        )
        return Conclusion(" ".join(f"“{hit.text}”" for hit in chosen) or None, chosen)

    def _read(self, question: str, hits: list[Hit], template: str) -> Conclusion:
        model = self._model()
        if yes_or_no := _YES_OR_NO.match(question):
            template = "yes_no"

        def request(read: Sequence[Hit]) -> str:
            # Oldest first, so that the latest word on a thing comes last.
            passages = (self._view.passage(hit)[:PASSAGE_CHARACTERS] for hit in sorted(read, key=lambda hit: hit.at))
            return prompt(__file__, template, context=" ".join(" ".join(passages).split()), question=question)

        if yes_or_no:
            answer = "yes" if model.prefers([request(hits)], "yes", "no")[0] > 0.5 else "no"
        else:
            (answer,) = model.complete([request(hits)])
        if not terms(answer) or answer.lower().startswith("unanswerable"):
            return Conclusion(None)
        support = model.likelihood([request([hit]) for hit in hits], answer)
        evidence = self._searcher.with_sources(self._view, hits[support.index(max(support))])
        if yes_or_no:
            return Conclusion(f"{answer.capitalize()}. {self._view.passage(evidence[0])}", evidence)
        # An answer in words that the evidence lacks is the model's own.
        known = {term[:4] for term in terms(self._view.passage(evidence[0]))}
        grounded = any(term[:4] in known for term in terms(answer))
        return Conclusion(one_line(answer), evidence) if grounded or template == "guess" else Conclusion(None)
