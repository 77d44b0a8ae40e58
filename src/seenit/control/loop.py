"""The control loop: a policy calls memory tools, under a budget, until it concludes."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Protocol

from seenit.control.tools import Call, Tools
from seenit.phrases import not_held
from seenit.results import Answer, Hit, Step

MOST_REFUSALS = 20


@dataclass(frozen=True)
class Conclusion:
    answer: str | None
    evidence: list[Hit] = field(default_factory=list)
    final: bool = False
    """It needs no second look."""


Deliberation = Generator[Call, list[Hit] | None, Conclusion]
"""Yields a call and is sent what it found, or None once the budget is spent."""


class Policy(Protocol):
    def deliberate(self, question: str, *, guess: bool) -> Deliberation: ...


def run(
    policy: Policy,
    tools: Tools,
    question: str,
    *,
    guess: bool,
    rounds: int,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    steps: list[Step] = []
    deliberation = policy.deliberate(question, guess=guess)
    try:
        call = next(deliberation)
        while len(steps) < rounds:
            steps.append(Step(call.tool, call.query, call.person, tools.run(call)))
            if on_step:
                on_step(steps[-1])
            call = deliberation.send(steps[-1].hits)
        for _ in range(MOST_REFUSALS):  # It may still conclude from what it has.
            deliberation.send(None)
        conclusion = Conclusion(None)
    except StopIteration as stop:
        conclusion = stop.value
    if conclusion.answer is None:
        language = tools.searcher.language(tools.view, question) if guess else None
        return Answer(language and not_held(language), [], steps)
    return Answer(conclusion.answer, conclusion.evidence, steps)
