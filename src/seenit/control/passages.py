"""Hits as a reader gets them: in passages that make sense alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from seenit.control.tools import Tools
from seenit.results import Hit
from seenit.words import terms

MOST_CHARACTERS = 700


@dataclass(frozen=True, eq=False)
class Passage:
    hits: tuple[Hit, ...]
    """One hit, or a question that was asked aloud and its reply."""
    text: str

    @property
    def order(self) -> tuple[float, int]:
        return self.hits[0].at.timestamp(), self.hits[0].id

    @property
    def bare_text(self) -> str:
        """Without who said it."""
        return " ".join(hit.text for hit in self.hits)

    def evidence(self, tools: Tools) -> list[Hit]:
        """A reply comes before its question, and a fact before the events that it cites."""
        return [*reversed(self.hits), *tools.searcher.cited_by(tools.view, self.hits[0])]


def passages(tools: Tools, hits: Sequence[Hit]) -> list[Passage]:
    groups = [(hit, *tools.searcher.following(tools.view, hit)) if hit.text.endswith("?") else (hit,) for hit in hits]
    replies = {hit.id for group in groups for hit in group[1:]}
    return [
        Passage(group, " ".join(word for hit in group for word in tools.view.passage(hit)[:MOST_CHARACTERS].split()))
        for group in groups
        if len(group) > 1 or group[0].id not in replies
    ]


def by_relevance(tools: Tools, query: str, found: Sequence[Passage]) -> list[tuple[float, Passage]]:
    """With the reranker's log-odds, the best first. It scores unrelated text near -11."""
    odds = tools.searcher.relevance(query, [passage.text for passage in found])
    return sorted(zip(odds, found, strict=True), key=lambda pair: -pair[0])


def stems(text: str) -> set[str]:
    return {term[:4] for term in terms(text)}
