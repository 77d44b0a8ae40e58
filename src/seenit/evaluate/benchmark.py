"""A benchmark, whatever file it came from: things to remember, and questions about each."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from string import ascii_uppercase
from typing import Any

LETTERS = ascii_uppercase


@dataclass(frozen=True)
class Moment:
    source: str
    """A recording's path."""
    start: float
    end: float


@dataclass(frozen=True)
class Question:
    id: str
    """Unique within its subject."""
    text: str
    answer: str | None
    """The reference. Of choices, the right one's text. None where the right reply is that it is not known."""
    types: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """Without their letters."""
    before: datetime | None = None
    """Nothing from this time on may be used."""
    evidence: tuple[Moment | str, ...] = ()
    """Where the answer lies: moments, or the `ref`s of turns."""

    @property
    def in_full(self) -> str:
        """With its options, if it has any."""
        return "\n".join(
            [self.text, *(f"{letter}. {choice}" for letter, choice in zip(LETTERS, self.choices, strict=False))]
        )


@dataclass(frozen=True)
class Part:
    """A recording, a photo or a transcript."""

    path: Path
    at: datetime
    """When it began, with a zone."""


@dataclass(frozen=True)
class Subject:
    """What one memory is built from: parts, or else turns, or else a memory graph."""

    id: str
    questions: tuple[Question, ...]
    parts: tuple[Part, ...] = ()
    """Oldest first."""
    turns: tuple[dict[str, Any], ...] = ()
    """As `Memory.remember` takes them, each with a `ref` of its own."""
    graph: Part | None = None
    """A file for `Memory.load`, and when the video that it was made from is taken to begin."""


@dataclass(frozen=True)
class Missing:
    """A subject with nothing to build its memory from."""

    subject: str
    path: str
    questions: int


@dataclass(frozen=True)
class Benchmark:
    name: str
    subjects: tuple[Subject, ...]
    missing: tuple[Missing, ...] = ()
