"""Giving each answer its verdict. Only what code cannot settle goes to the judge, and only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from seenit.errors import ModelError, SeenitError, SetupError
from seenit.evaluate.benchmark import Question
from seenit.evaluate.choosing import chosen
from seenit.evaluate.judge import AnswerJudge
from seenit.evaluate.outcomes import Outcome, Trial
from seenit.evaluate.records import Records
from seenit.evaluate.workshop import fingerprint
from seenit.models.roles import Models

FAILURES_IN_A_ROW = 5


class Patience:
    """A server that is down would otherwise be waited for, with its retries, at each of thousands of questions."""

    def __init__(self) -> None:
        self._failures: list[SeenitError] = []

    @contextmanager
    def trying(self) -> Iterator[None]:
        if len(self._failures) >= FAILURES_IN_A_ROW:
            raise ModelError(f"not tried, after {FAILURES_IN_A_ROW} failures in a row: {self._failures[-1]}")
        try:
            yield
        except (ModelError, SetupError) as error:
            self._failures.append(error)
            raise
        self._failures.clear()


class Marker:
    def __init__(self, models: Models, folder: Path) -> None:
        self._models, self._patience = models, Patience()
        self._verdicts = Records(folder / "verdicts.jsonl", bool)

    @cached_property
    def _judge(self) -> AnswerJudge:
        return AnswerJudge(self._models)

    @property
    def judge(self) -> str:
        """Its name, or nothing where no answer needed it."""
        return self._judge.name if "_judge" in vars(self) else ""

    def marked(self, trial: Trial) -> Trial:
        outcomes = []
        with self._models.progress.task(f"Judging {trial.system}", len(trial.outcomes)) as advance:
            for outcome in trial.outcomes:
                outcomes.append(self._marked(outcome))
                advance(1)
        return replace(trial, outcomes=outcomes)

    def _marked(self, outcome: Outcome) -> Outcome:
        if outcome.response is None:
            return outcome
        try:
            return replace(outcome, right=self.is_right(outcome.question, outcome.response.answer))
        except SeenitError as error:
            return replace(outcome, error=f"the judge failed: {error}")

    def is_right(self, question: Question, answer: str | None) -> bool:
        if question.answer is None or not answer:
            return question.answer is None and not answer
        if question.choices:
            return chosen(question, answer) == question.answer
        key = fingerprint(self._judge.identity, question.text, question.answer, answer)
        if (verdict := self._verdicts.get(key)) is None:
            with self._patience.trying():
                verdict = self._verdicts.add(key, self._judge.is_right(question.text, question.answer, answer))
        return verdict
