"""What `Memory` returns. The field names are also the keys of `--json`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True)
class Hit:
    """An event or a fact, with the moment that it comes from."""

    id: int
    kind: Literal["episodic", "semantic"]
    sense: Literal["speech", "scene", "screen", "note"] | None
    text: str
    source: str
    start: float
    end: float
    at: datetime
    speaker: int | None
    people: list[int]
    ref: Any
    score: float | None
    current: bool


@dataclass(frozen=True)
class Person:
    id: int
    name: str | None
    faces: int
    voices: int
    seen_in: list[str]
    heard_in: list[str]

    @property
    def label(self) -> str:
        return self.name or f"Person {self.id}"


@dataclass(frozen=True)
class Step:
    """One search of the control loop."""

    tool: str
    query: str
    person: str | None
    hits: list[Hit]


@dataclass(frozen=True)
class Answer:
    answer: str | None
    evidence: list[Hit]
    steps: list[Step]


@dataclass(frozen=True)
class Report:
    """What one call to `watch` added from one source."""

    source: str
    status: Literal["watched", "unchanged", "failed"]
    seconds: float = 0.0
    clips: int = 0
    memories: int = 0
    notes: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True)
class Source:
    source: str
    kind: Literal["video", "audio", "photo", "transcript", "notes"]
    at: datetime
    seconds: float
    senses: list[str]
    languages: list[str]
    clips: int
    memories: int
