"""The systems that can be evaluated. Each is built with a `Workshop`, and implements `System`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from seenit.config import Role
    from seenit.evaluate.benchmark import Question, Subject
    from seenit.evaluate.outcomes import Response


@dataclass(frozen=True)
class Recall:
    """A system's memory of one subject."""

    answer: Callable[[Question], Response]
    seconds: float
    """What building it took, whenever that was."""


class System(Protocol):
    settings: object
    """Answers are kept until this changes."""

    def models(self) -> dict[str, str]:
        """The model that has served each role that it uses."""

    def memorize(self, subject: Subject) -> AbstractContextManager[Recall]:
        """Build the subject's memory in the workshop, or open the one that is there."""


@dataclass(frozen=True)
class Listing:
    name: str
    method: str
    maker: str
    """`module:Class` in this package."""
    providers: Mapping[Role, str] = field(default_factory=dict)
    """The presets that serve its roles."""


SYSTEMS = {
    listing.name: listing
    for listing in (
        Listing("seenit", "seenit, as it is configured", "agents:Seenit"),
        Listing("m3-agent", "cosine search, two clips a search, five rounds, the paper's voting", "agents:M3Agent"),
        Listing("socratic", "clip descriptions, one retrieval, one answer", "socratic:Socratic"),
        Listing("moviechat", "a short-term buffer of frame tokens, merged into long-term memory", "online:MovieChat"),
        Listing("ma-lmm", "a memory bank, compressed by merging its most alike neighbours", "online:MaLmm"),
        Listing("flash-vstream", "spatial, temporal, abstract and retrieved memories", "online:FlashVStream"),
        Listing(
            "gemini-agent",
            "Gemini is sent the clips to memorize, and then searches and answers",
            "agents:M3Agent",
            {"clips": "gemini", "answers": "gemini"},
        ),
        Listing(
            "gemini-gpt4o-hybrid",
            "Gemini is sent the clips to memorize; OpenAI's model searches and answers",
            "agents:M3Agent",
            {"clips": "gemini", "answers": "openai"},
        ),
    )
}
