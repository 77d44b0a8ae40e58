"""What passes between the DAPO trainer and the code that makes its rollouts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from seenit.models.conversation import Template, Written


@dataclass(frozen=True)
class Rollout:
    tokens: list[int]
    written: list[int]
    """1 for each token that the model wrote, and 0 for prompts and search results."""
    logs: list[float]
    reward: float
    counts: bool = True
    """False if it only fills up a batch."""


@dataclass(frozen=True)
class Explorer:
    """The model as it stands."""

    template: Template
    write: Callable[[Sequence[Sequence[int]]], list[Written]]
    anyone: Callable[[bool], bool] = bool
    """Whether it is true in any process. All must make the same calls, so this decides whether a loop goes on."""
    step: int = 0


Explore = Callable[[Explorer, int], tuple[list[Rollout], dict[str, float]]]
"""So many groups of rollouts, one after another, and figures for the curves."""
