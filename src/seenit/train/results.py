"""What the three steps of training give back. Scores are from 0 to 1, and None after a run on several processes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataResult:
    folder: str
    teacher: str
    recordings: dict[str, int]
    """By split, and so for the next two."""
    clips: dict[str, int]
    questions: dict[str, int]
    notes: list[str]


@dataclass(frozen=True)
class Measures:
    well_formed: float
    precision: float
    recall: float
    equivalence_f1: float | None
    """None if no clip has an equivalence, and none was claimed."""


@dataclass(frozen=True)
class MemorizeResult:
    model: str
    untrained: Measures | None
    trained: Measures | None
    clips: int
    """How many were held out and scored."""
    losses: list[float]


@dataclass(frozen=True)
class ControlResult:
    model: str
    untrained: float | None
    warm_start: float | None
    trained: float | None
    questions: int
    """How many were held out and scored."""
    kinds: dict[str, dict[str, float]]
    """For each of the three, by kind of question."""
    rewards: list[float]
    """At each of DAPO's rounds of sampling, the mean over all rollouts, dropped ones included."""
