"""The memory graph as `Memory.graph` and its two searches return it. Field names are also the keys of `--json`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

TEXT_TYPES = ("event", "fact")
ENTITY_TYPES = ("face", "voice", "name", "place", "object")


@dataclass(frozen=True)
class Node:
    """The paper's six fields."""

    id: str
    """Its type and a number, such as "fact_12" or "face_3". The number of an event or a fact is its hit's id."""
    type: str
    """One of TEXT_TYPES or ENTITY_TYPES."""
    content: str | None
    """Raw text, or a sample as a base64 `data:` URL, or the name on a speaker tag. None if no sample is kept."""
    embedding: list[float] | None = field(repr=False)
    weight: float
    """For a fact, the statements of its claim that still count. For an entity, its sightings."""
    extra: dict[str, Any]


@dataclass(frozen=True)
class Edge:
    from_id: str
    to_id: str
    kind: str
    weight: float
    holds: bool = True
    """False for an equivalence that links nobody, and for a conflict that sets no two claims against each other."""


@dataclass(frozen=True)
class Vote:
    """One speech turn's say on a link, with the part of it that the face was in view for."""

    method: str
    weight: float
    """As counted. Below zero it is a vote against."""
    clip: int
    source: str
    start: float
    end: float
    at: datetime
    words: str


@dataclass(frozen=True)
class Link:
    """What joined two entities, or failed to."""

    from_id: str
    to_id: str
    by: Literal["votes", "tag", "correction", "name"]
    outcome: Literal["linked", "short", "overruled"]
    """Overruled votes were enough, but the user has split the two or named them differently."""
    reason: str | None = None
    """The correction's summary, or the name that they share."""
    total: float | None = None
    needed: float | None = None
    """The least total that links them, while every other pair's stays as it is."""
    votes: list[Vote] = field(default_factory=list)
    """Oldest first."""
    rivals: dict[str, float] = field(default_factory=dict)
    """Whoever else has votes with either of them, and their totals, the strongest first."""
    left_out: int = 0
    """How many earlier votes `latest` kept back. They count in the total."""


@dataclass(frozen=True)
class Character:
    """A person, as a set of nodes."""

    id: str
    person: int
    name: str | None
    nodes: list[str]
    links: list[Link]
    """Those that made the set come first. Any other is also listed by the character at its far end."""


@dataclass(frozen=True)
class ClipSpan:
    number: int
    """Unique in the memory, not only in its source."""
    source: str
    start: float
    end: float
    at: datetime


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    """The one that was asked for, if any, then entities, then events and facts from the oldest."""
    edges: list[Edge]
    """One end may lie outside the part that was asked for."""
    characters: list[Character]
    clips: list[ClipSpan]
    left_out: int = 0
    """How many events and facts `latest` kept back."""
    focus: str | None = None
    """The id of the node that was asked for."""


@dataclass(frozen=True)
class FoundNode(Node):
    score: float


@dataclass(frozen=True)
class FoundClip(ClipSpan):
    score: float
    events: list[Node]
    facts: list[Node]
