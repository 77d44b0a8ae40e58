"""DAPO's dynamic sampling: a group that is all right or all wrong has no gradient, so another takes its place."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from seenit.models.tuning.exploring import Rollout
from seenit.train.questions import KnownQuestion

Play = Callable[[Sequence[KnownQuestion]], list[Rollout]]
# Each wave has a fixed cost, and a group too many is wasted, so one aims a little under what is lacking.
FIRST_WAVE, LEAST_RATE = 1.25, 0.25


def mixed_groups(
    play: Play, questions: Iterator[KnownQuestion], wanted: int, size: int, most: int, anyone: Callable[[bool], bool]
) -> tuple[list[Rollout], dict[str, float]]:
    """So many groups, from at `most` so many questions, and figures on all that were tried.

    If too few are mixed, the others are marked as not counting.
    """
    mixed: list[list[Rollout]] = []
    uniform: list[list[Rollout]] = []
    while True:
        tried, lacking = len(mixed) + len(uniform), max(0, wanted - len(mixed))
        count = lacking / max(LEAST_RATE, len(mixed) / tried) if tried else FIRST_WAVE * wanted
        count = min(math.ceil(count), most - tried)
        if not anyone(count > 0):
            break
        rollouts = play([question for question in islice(questions, count) for _ in range(size)])
        for start in range(0, len(rollouts), size):
            group = rollouts[start : start + size]
            (mixed if len({rollout.reward for rollout in group}) > 1 else uniform).append(group)
    everything = [rollout for group in (*mixed, *uniform) for rollout in group]
    figures = {"reward": fmean(each.reward for each in everything), "mixed": len(mixed) / tried, "questions": tried}
    filling = [replace(rollout, counts=False) for group in uniform for rollout in group]
    return [*everything[: size * len(mixed)], *filling][: size * wanted], figures
