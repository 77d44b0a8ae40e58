"""Reading an answer out of a few hits, and finding the hit that proves it."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from seenit.control import yes_no
from seenit.control.loop import Conclusion
from seenit.control.passages import Passage, by_relevance, passages, stems
from seenit.control.tools import Tools
from seenit.models.protocols import LanguageModel
from seenit.prompting import prompt
from seenit.results import Hit
from seenit.words import terms

PASSAGES_READ = 5
QUOTES_WITHOUT_A_TOPIC = 3
LATER_SECONDS = 120
# The reranker's log-odds under which a passage is about something else than a question, or than a bare topic.
LEAST_RELEVANCE, LEAST_TOPIC_RELEVANCE = -7.0, -8.0

ASKS_FOR_WORDS = re.compile(
    r"what (?:did|does|do|has|was|is) (.+?) (?:say|said|saying|tell \w+|talk|talking|think|mention)"
    r"(?: (?:about|of|on)(?: (.+?))?)?\W*",
    re.IGNORECASE,
)


class Reading:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools) -> None:
        self._model, self._tools, self._roster = model, tools, tools.view.roster

    def answer(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        if (words := ASKS_FOR_WORDS.fullmatch(question)) and (speakers := self._roster.named_in(words[1])):
            return self._quote(words[2], [hit for hit in hits if hit.sense == "speech" and hit.speaker in speakers])
        found = passages(self._tools, hits)
        if named := self._roster.named_in(question):
            # The reader would gladly give one person what another said.
            found = [p for p in found if named & {*p.hits[-1].people, *self._roster.named_in(p.bare_text)}]
        return self._read(question, found, guess=False)

    def guess(self, question: str, hits: Sequence[Hit]) -> Conclusion:
        read = self._read(question, passages(self._tools, hits), guess=True)
        return read if read.answer else Conclusion(hits[0].text, [hits[0]])

    def quote_by_keyword(self, question: str, hits: Sequence[Hit], guess: bool) -> Conclusion:
        """For a script that the reader does not know: the hit that shares the most words, as it stands."""
        wanted = {term for term in terms(question) if len(term) > 1}
        best = max(hits, key=lambda hit: len(wanted.intersection(terms(hit.text))))
        return Conclusion(best.text, [best]) if guess or wanted.intersection(terms(best.text)) else Conclusion(None)

    def _quote(self, topic: str | None, said: list[Hit]) -> Conclusion:
        chosen = sorted(said[:QUOTES_WITHOUT_A_TOPIC], key=lambda hit: hit.at)
        if topic:
            ranked = by_relevance(self._tools, topic, [Passage((hit,), self._tools.view.passage(hit)) for hit in said])
            chosen = [passage.hits[0] for chance, passage in ranked[:1] if chance >= LEAST_TOPIC_RELEVANCE]
        return Conclusion(" ".join(f"“{hit.text}”" for hit in chosen) or None, chosen)

    def _read(self, question: str, found: list[Passage], *, guess: bool) -> Conclusion:
        if yes_no.QUESTION.match(question):
            return yes_no.decide(self._model(), self._tools, question, found, guess=guess)
        least = -math.inf if guess else LEAST_RELEVANCE
        found = [p for chance, p in by_relevance(self._tools, question, found)[:PASSAGES_READ] if chance >= least]
        if not found:
            return Conclusion(None)
        # Oldest first, so that the latest word on a thing comes last.
        in_order = sorted(found, key=lambda passage: passage.order)
        context = in_order[0].text + "".join(
            f" {'Later, ' * (later.order[0] - earlier.order[0] > LATER_SECONDS)}{later.text}"
            for earlier, later in pairwise(in_order)
        )
        request = prompt(__file__, "guess" if guess else "read", context=context, question=question)
        answer = self._as_written(self._model().complete([request])[0], found)
        shared = [len(stems(answer) & stems(passage.text)) for passage in found]
        # An answer in words that no passage has is the model's own.
        if answer.lower().startswith("unanswerable") or not max(shared):
            return Conclusion(None)
        return Conclusion(answer, found[shared.index(max(shared))].evidence(self._tools))

    def _as_written(self, answer: str, found: list[Passage]) -> str:
        """Stop an answer where it runs on into the next passage, and give it back its own letter case."""
        for passage in found:
            answer = answer.partition(f". {passage.text[:12]}")[0]
        labels = map(self._roster.label, self._roster.named_in(answer))
        shown = (re.search(re.escape(answer), p.bare_text, re.I) for p in found if p.hits[0].sense == "screen")
        named = next((label for label in labels if terms(label) == terms(answer)), None)
        return named or next((match[0] for match in shown if match), answer)
