"""Putting each question to each system, and judging the answers. Nothing that was done before is done again."""

import pkgutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from seenit.config import load_config
from seenit.errors import SeenitError, SetupError
from seenit.evaluate.benchmark import Benchmark, Question, Subject
from seenit.evaluate.marking import Marker, Patience
from seenit.evaluate.outcomes import Evaluation, Outcome, Response, Trial
from seenit.evaluate.records import Records
from seenit.evaluate.systems import SYSTEMS, Recall, System
from seenit.evaluate.workshop import Workshop, fingerprint
from seenit.models.roles import Models
from seenit.paths import StrPath, memory_path
from seenit.progress import Progress


@dataclass(frozen=True)
class Attempt:
    response: Response
    tokens: int
    seconds: float
    memorizing_seconds: float
    models: dict[str, str]


def run(
    benchmark: Benchmark,
    systems: Sequence[str],
    folder: Path,
    *,
    config: StrPath | None,
    preset: str | None,
    memory: StrPath | None,
    progress: Progress,
) -> Evaluation:
    models = Models(load_config(config, preset), progress)
    if unknown := models.config.systems.keys() - SYSTEMS.keys():
        raise SetupError(f"systems.{min(unknown)}: there is no such system; choose from {', '.join(SYSTEMS)}")
    configs = {name: models.config.for_system(name, SYSTEMS[name].providers) for name in systems}
    marker = Marker(models, folder)
    trials = [
        marker.marked(Sitting(name, Workshop(folder, models.under(config), benchmark, memory_path(memory))).trial())
        for name, config in configs.items()
    ]
    return Evaluation(benchmark.name, marker.judge, trials, list(benchmark.missing))


class Sitting:
    """One system takes the benchmark. A failure is never recorded, so the next run tries it again."""

    def __init__(self, name: str, workshop: Workshop) -> None:
        self._name, self._workshop, self._models = name, workshop, workshop.models
        self._system: System = pkgutil.resolve_name(f"seenit.evaluate.systems.{SYSTEMS[name].maker}")(workshop)
        self._records = Records(workshop.folder / f"answers-{name}.jsonl", Attempt)
        self._patience = Patience()
        self._memorizing: dict[str, float] = {}
        self._ran: dict[str, str] = {}

    def trial(self) -> Trial:
        subjects, outcomes = self._workshop.benchmark.subjects, []
        with self._models.progress.task(self._name, sum(len(subject.questions) for subject in subjects)) as advance:
            for outcome in (outcome for subject in subjects for outcome in self._outcomes(subject)):
                outcomes.append(outcome)
                advance(1)
        return Trial(self._name, self._ran, outcomes, sum(self._memorizing.values()))

    def _outcomes(self, subject: Subject) -> Iterator[Outcome]:
        """The memory is opened only if a question is left to answer."""
        recall: Recall | SeenitError | None = None
        with ExitStack() as opened:
            state = self._state(subject)
            for question in subject.questions:
                key = fingerprint(state, question.in_full, question.before and question.before.timestamp())
                try:
                    if not (attempt := self._records.get(key)):
                        recall = recall or self._recall(subject, opened)
                        if isinstance(recall, SeenitError):
                            raise recall
                        with self._patience.trying():
                            attempt = self._records.add(key, self._attempt(recall, question))
                except SeenitError as error:
                    yield Outcome(subject.id, question, None, None, str(error))
                else:
                    self._memorizing[subject.id] = attempt.memorizing_seconds
                    self._ran |= attempt.models
                    yield Outcome(subject.id, question, attempt.response, None, None, attempt.tokens, attempt.seconds)

    def _state(self, subject: Subject) -> str:
        """All that an answer depends on, but for the question."""
        workshop = self._workshop
        settings = self._system.settings
        return fingerprint(version("seenit"), settings, workshop.guess, workshop.content_of(subject))

    def _recall(self, subject: Subject, opened: ExitStack) -> Recall | SeenitError:
        try:
            with self._patience.trying():
                return opened.enter_context(self._system.memorize(subject))
        except SeenitError as error:
            self._models.progress.note(f"{self._name} has no memory of {subject.id}: {error}")
            return error

    def _attempt(self, recall: Recall, question: Question) -> Attempt:
        models = self._models
        tokens, loading, began = models.tokens(), models.progress.seconds["loading"], time.perf_counter()
        response = recall.answer(question)
        seconds = time.perf_counter() - began - (models.progress.seconds["loading"] - loading)
        return Attempt(response, models.tokens() - tokens, seconds, recall.seconds, self._system.models())
