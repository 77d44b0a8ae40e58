"""What came of each question. The field names are also the keys of the JSON report."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from seenit.evaluate.benchmark import Missing, Question
from seenit.results import Answer, Hit


@dataclass(frozen=True)
class Passage:
    """Something that a system found or cited."""

    text: str
    source: str
    start: float
    end: float
    at: datetime
    ref: Any = None

    @classmethod
    def of(cls, hit: Hit) -> Self:
        return cls(hit.text, hit.source, hit.start, hit.end, hit.at, hit.ref)


@dataclass(frozen=True)
class Round:
    tool: str
    query: str
    found: list[Passage]


@dataclass(frozen=True)
class Response:
    answer: str | None
    evidence: list[Passage] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    """Empty for a system that does not search."""

    @classmethod
    def of(cls, answer: Answer) -> Self:
        rounds = [Round(step.tool, step.query, [*map(Passage.of, step.hits)]) for step in answer.steps]
        return cls(answer.answer, [*map(Passage.of, answer.evidence)], rounds)


@dataclass(frozen=True)
class Outcome:
    subject: str
    question: Question
    response: Response | None
    """None if the system failed."""
    right: bool | None
    """None if the system or the judge failed. It then counts neither way."""
    error: str | None = None
    tokens: int = 0
    """Read and written by language and vision-language models to answer it."""
    seconds: float = 0.0


@dataclass(frozen=True)
class Trial:
    """One system on one benchmark."""

    system: str
    models: dict[str, str]
    """By role, those that really ran."""
    outcomes: list[Outcome]
    memorizing_seconds: float = 0.0
    """Whenever its memories were built, in this run or an earlier one."""


@dataclass(frozen=True)
class Evaluation:
    benchmark: str
    judge: str
    """The model's name."""
    trials: list[Trial]
    missing: list[Missing]
