"""What `Memory` returns. The field names are also the keys of `--json`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

PASSING_SECONDS, PASSING_VOICE_SECONDS = 10, 3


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
    mentioned_in: list[str] = field(default_factory=list)
    seconds: float = 0.0
    voice: Literal["own", "ignored"] | None = None
    """How the user has marked it."""

    @property
    def label(self) -> str:
        return self.name or f"Person {self.id}"

    @property
    def passing(self) -> bool:
        """A passer-by: nameless, and there only for a moment, in one source."""
        briefly = self.seconds < (PASSING_VOICE_SECONDS if self.voices else PASSING_SECONDS)
        return not self.name and briefly and len({*self.seen_in, *self.heard_in}) < 2


@dataclass(frozen=True)
class Relation:
    """What someone else is to a person."""

    person: Person
    stated: str | None
    """In words, such as "Tom is Nora's brother", where one of them has said so."""
    clips: int
    """How many they were both seen or heard in."""
    evidence: list[Hit]


@dataclass(frozen=True)
class Appearance:
    source: str
    start: float
    at: datetime
    place: str | None


@dataclass(frozen=True)
class Profile:
    person: Person
    named_by: Literal["you", "evidence", "label"] | None
    name_evidence: list[Hit]
    last_seen: Appearance | None
    last_heard: Appearance | None
    facts: list[Hit]
    relations: list[Relation]
    talked_about: list[Hit]


@dataclass(frozen=True)
class LikelyMerge:
    people: tuple[int, int]
    reason: str


@dataclass(frozen=True)
class Correction:
    action: Literal["name", "merge", "split", "add", "mark", "undo"]
    summary: str
    people: list[Person]
    """Those whom it touched, as they are now."""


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
class Chapter:
    title: str
    at: datetime
    until: datetime
    sources: list[str]
    people: list[int]
    """Those seen or heard, the most present first."""
    events: int
    """How many it stands for."""
    highlights: list[Hit]
    """Oldest first. A long text is cut down to an excerpt."""

    @property
    def spans_days(self) -> bool:
        return self.at.date() != self.until.date()


@dataclass(frozen=True)
class Summary:
    text: str | None
    chapters: list[Chapter]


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
class Usage:
    """What has been asked of one model on a server. Tokens are as the server counts them."""

    host: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int

    @classmethod
    def totals(cls, usages: Iterable[Self]) -> list[Self]:
        """One for each model on each host."""
        counts: dict[tuple[str, str], list[tuple[int, int, int]]] = {}
        for used in usages:
            counts.setdefault((used.host, used.model), []).append((used.calls, used.input_tokens, used.output_tokens))
        return [cls(*key, *map(sum, zip(*rows, strict=True))) for key, rows in counts.items()]


@dataclass(frozen=True)
class Source:
    source: str
    kind: Literal["video", "audio", "photo", "transcript", "notes", "enrolment", "stream", "graph"]
    at: datetime
    seconds: float
    senses: list[str]
    languages: list[str]
    clips: int
    memories: int


@dataclass(frozen=True)
class Media:
    type: str
    """Such as "video/mp4" or "image/jpeg"."""
    data: bytes = field(repr=False)
    start: float = 0.0
    """The offset in its source at which a recording begins, a little before the moment itself."""


@dataclass(frozen=True)
class Sample:
    id: int
    kind: Literal["face", "voice"]
    entity: int
    source: str
    start: float
    end: float
    at: datetime


@dataclass(frozen=True)
class FactHistory:
    fact: Hit
    evidence: list[Hit]
    """The events that state it or repeat it, oldest first."""
    earlier: list[Hit]
    """The facts that it replaced, oldest first; and so for `later`, which replaced it."""
    later: list[Hit]
    contradicted_by: list[Hit]


@dataclass(frozen=True)
class Erasure:
    """What `forget` erased, or in a preview would."""

    erased: bool
    events: int
    facts: int
    faces: int
    """Face tracks; and `voices` are speech turns."""
    voices: int
    clips: int
    """Kept recordings of live clips."""
    uploads: int
    people: list[Person]
    """Those of whom nothing is left."""
    sources: list[str]
    """Those that lose anything."""
    examples: list[Hit]
    """Up to 20 of the events and facts."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LiveSource:
    source: str
    kind: Literal["stream", "camera", "folder", "pushed"]
    status: Literal["connecting", "live", "reconnecting", "idle", "ended"]
    lag: float
    """Seconds for which the oldest recorded clip has waited for its speech to be stored. For a folder, a file."""
    queued: int
    """Clips that some sense has yet to run on. For a folder, files."""
    thinned: list[str]
    """Senses that were left out of a recent clip, to keep up."""
    gaps: int
    last_at: datetime | None
    """When the latest clip ended."""
    error: str | None


@dataclass(frozen=True)
class Gap:
    source: str
    at: datetime
    until: datetime
    reason: str


@dataclass(frozen=True)
class JobStatus:
    id: int
    source: str
    status: Literal["queued", "running", "done", "failed"]
    at: datetime
    stage: str | None
    """What it is doing, such as "Drawing conclusions"."""
    progress: float | None
    """From 0 to 1 within the stage, if that is known."""
    reports: list[Report]
