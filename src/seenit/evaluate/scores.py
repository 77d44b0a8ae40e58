"""The figures of a report. A question without a verdict counts neither way. The field names are keys of the JSON."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from statistics import NormalDist, fmean
from typing import Self

from seenit.evaluate.benchmark import Missing, Moment
from seenit.evaluate.outcomes import Evaluation, Outcome, Passage, Response, Trial

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Accuracy:
    right: int
    wrong: int
    share: float
    low: float
    high: float
    """The ends of the 95% Wilson interval."""

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Self | None:
        verdicts = [outcome.right for outcome in outcomes if outcome.right is not None]
        if not verdicts:
            return None
        right, count = sum(verdicts), len(verdicts)
        centre = (right + _Z**2 / 2) / (count + _Z**2)
        reach = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4) / (count + _Z**2)
        return cls(right, count - right, right / count, max(0.0, centre - reach), min(1.0, centre + reach))


@dataclass(frozen=True)
class Score:
    system: str
    models: dict[str, str]
    questions: int
    accuracy: Accuracy | None
    by_type: dict[str, Accuracy | None]
    system_failures: int
    judge_failures: int
    evidence_recall: float | None
    rounds: float | None
    tokens: float | None
    seconds: float | None
    """These four are means over the questions that the system answered."""
    memorizing_seconds: float


@dataclass(frozen=True)
class Comparison:
    """A system beside the best one, on the questions that both have a verdict for."""

    system: str
    best: str
    questions: int
    errors: int
    errors_of_best: int
    only_this_right: int
    only_best_right: int
    p: float
    """McNemar's exact test: how often two equally good systems would differ this much."""


@dataclass(frozen=True)
class Scores:
    benchmark: str
    judge: str
    types: list[str]
    systems: list[Score]
    comparisons: list[Comparison]
    missing: list[Missing]

    @property
    def failures(self) -> int:
        return sum(score.system_failures + score.judge_failures for score in self.systems)


def score(evaluation: Evaluation) -> Scores:
    trials = evaluation.trials
    types = sorted({kind for trial in trials for outcome in trial.outcomes for kind in outcome.question.types})
    systems = [_score(trial, types) for trial in trials]
    ranked = [(each.accuracy.share, trial) for each, trial in zip(systems, trials, strict=True) if each.accuracy]
    ranked.sort(key=lambda pair: -pair[0])
    comparisons = [_compare(trial, ranked[0][1]) for _, trial in ranked[1:]]
    return Scores(evaluation.benchmark, evaluation.judge, types, systems, comparisons, evaluation.missing)


def evidence_found(labels: Sequence[Moment | str], response: Response) -> list[bool]:
    passages = [*response.evidence, *(passage for each in response.rounds for passage in each.found)]
    return [any(_holds(passage, label) for passage in passages) for label in labels]


def _holds(passage: Passage, label: Moment | str) -> bool:
    if isinstance(label, str):
        return passage.ref is not None and str(passage.ref) == label
    overlap = min(passage.end, label.end) - max(passage.start, label.start)
    # Stretches that only touch share nothing, but a photo or a single frame has no length to share.
    an_instant = passage.start == passage.end or label.start == label.end
    meets = overlap > 0 or (overlap == 0 and an_instant)
    return meets and label.source in (passage.source, PurePath(passage.source).name)


def _score(trial: Trial, types: list[str]) -> Score:
    outcomes = trial.outcomes
    answered = [(outcome, outcome.response) for outcome in outcomes if outcome.response]
    searched = answered if any(response.rounds or response.evidence for _, response in answered) else []
    labelled = [(outcome.question.evidence, response) for outcome, response in searched if outcome.question.evidence]
    return Score(
        trial.system,
        trial.models,
        len(outcomes),
        Accuracy.of(outcomes),
        {kind: Accuracy.of(each for each in outcomes if kind in each.question.types) for kind in types},
        system_failures=len(outcomes) - len(answered),
        judge_failures=sum(outcome.right is None for outcome, _ in answered),
        evidence_recall=_mean([fmean(evidence_found(labels, response)) for labels, response in labelled]),
        rounds=_mean([len(response.rounds) for _, response in searched]),
        tokens=_mean([outcome.tokens for outcome, _ in answered]),
        seconds=_mean([outcome.seconds for outcome, _ in answered]),
        memorizing_seconds=trial.memorizing_seconds,
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _compare(trial: Trial, best: Trial) -> Comparison:
    these, bests = (
        {(each.subject, each.question.id): each.right for each in one.outcomes if each.right is not None}
        for one in (trial, best)
    )
    pairs = [(these[key], bests[key]) for key in these.keys() & bests.keys()]
    wins, losses, neither = (pairs.count(pair) for pair in ((True, False), (False, True), (False, False)))
    tail = sum(math.comb(wins + losses, fewer) for fewer in range(min(wins, losses) + 1))
    p = min(1.0, 2 * tail / 2 ** (wins + losses))
    return Comparison(trial.system, best.system, len(pairs), losses + neither, wins + neither, wins, losses, p)
