"""Outcomes, made up, for the tests of scores and reports."""

from datetime import UTC, datetime

from seenit.evaluate.benchmark import Question
from seenit.evaluate.outcomes import Evaluation, Outcome, Passage, Response, Trial


def passage(start=0, end=0, source="/videos/den.mp4", ref=None, text="Hello."):
    return Passage(text, source, start, end, datetime(2026, 3, 2, tzinfo=UTC), ref)


def trial(system, marks):
    """+ is right, - is wrong, S is a failure of the system, and J one of the judge. Odd questions have a type."""
    outcomes = [
        Outcome(
            "den",
            Question(str(number), "Who came?", "Nora", ("odd",) * (number % 2)),
            None if mark == "S" else Response("Ben"),
            {"+": True, "-": False}.get(mark),
            "it timed out" if mark in "SJ" else None,
            *((0, 0) if mark == "S" else (100, 2.0)),
        )
        for number, mark in enumerate(marks)
    ]
    return Trial(system, {"answers": f"model of {system}"}, outcomes, 60)


def evaluation(*trials, missing=()):
    return Evaluation("quiz", "the judge's model", list(trials), list(missing))
