"""Where a control agent is tried: frozen memories, the loop and tools of `ask`, and the judge.

The loop asks its model for one reply at a time, and a model is fast only on many prompts at once. So an episode is run
until it needs a reply that it has not got, all such prompts are answered together, and it is run again from its start.
Searches are cached, which makes that cheap.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from seenit.control.loop import run
from seenit.control.tools import Call, Tools
from seenit.control.trained import ANSWER, UNKNOWN, TrainedPolicy, line, to_show
from seenit.errors import UsageError
from seenit.evaluate.benchmark import Question
from seenit.evaluate.marking import Marker
from seenit.memory import Memory
from seenit.models.card import Manner
from seenit.models.conversation import Messages, Written
from seenit.models.protocols import Reply
from seenit.models.roles import Models
from seenit.models.tuning.exploring import Explorer, Rollout
from seenit.results import Answer, Hit, Step
from seenit.train.folder import Data
from seenit.train.questions import KnownQuestion, Split

SEARCHES_KEPT = 2000


class _Unwritten(Exception):
    """The episode needs a reply that is yet to be written."""


@dataclass
class _Replay:
    """A chat model whose replies come from a function, which gives None where it has none."""

    reply: Callable[[], str | None]
    messages: Messages

    def chat(self, messages: Messages, tools: list[dict[str, Any]]) -> Reply:
        self.messages = messages
        if (text := self.reply()) is None:
            raise _Unwritten
        return Reply(text, [])


@dataclass(frozen=True)
class Episode:
    messages: Messages
    answer: Answer | None
    """None while it waits for a reply."""


class Arena:
    def __init__(self, data: Data, models: Models, manner: Manner, rounds: int, folder: Path) -> None:
        self._data, self._models, self._manner, self._rounds = data, models, manner, rounds
        self._marker, self._opened = Marker(models, folder), ExitStack()
        self._tools: dict[tuple[str, Split], Tools] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._opened.close()

    def play(self, explorer: Explorer, questions: Sequence[KnownQuestion]) -> list[Rollout]:
        """One rollout for each question, which may come several times."""
        template = explorer.template
        replies: list[tuple[Written, ...]] = [()] * len(questions)

        @lru_cache(None)
        def episode(question: KnownQuestion, written: tuple[Written, ...]) -> tuple[Episode, list[int], list[int]]:
            texts = (template.text(reply.tokens) for reply in written)
            played = self._episode(question, lambda: next(texts, None))
            return played, *template.tokens(played.messages, [reply.tokens for reply in written])

        while True:
            episodes = list(map(episode, questions, replies))
            waiting = [number for number, (played, *_) in enumerate(episodes) if played.answer is None]
            if not explorer.anyone(bool(waiting)):
                break
            for number, reply in zip(waiting, explorer.write([episodes[n][1] for n in waiting]), strict=True):
                replies[number] += (reply,)
        rollouts = []
        for question, written, (played, tokens, own) in zip(questions, replies, episodes, strict=True):
            logs = (log for reply in written for log in reply.logs)
            reward = float(self._is_right(question, played.answer.answer if played.answer else None))
            rollouts.append(Rollout(tokens, own, [next(logs, 0.0) if each else 0.0 for each in own], reward))
        return rollouts

    def demonstration(self, question: KnownQuestion) -> Messages | None:
        """The conversation of a teacher who knows the answer. None if the searches do not bear that answer out."""
        made, found = [question.question], list[Hit]()

        def teacher() -> str | None:
            shown = "\n".join(hit.text for hit in found)
            for search in question.searches:
                lacking = not all(text in shown for text in search.finds)
                # The last is made even so, since it is easier to read an answer off a search for it.
                if search.query not in made and (lacking or search is question.searches[-1]):
                    made.append(search.query)
                    return line(self._manner.tools[0], search.query)
                if lacking:
                    return None
            if not question.searches and (question.answer or "").casefold() not in shown.casefold():
                return None
            return line(ANSWER, question.answer or UNKNOWN)

        played = self._episode(
            question, teacher, lambda step: found.extend(to_show(step.tool, step.hits, self._manner))
        )
        ended = played.answer and played.messages[-1]["content"].startswith(ANSWER)
        return played.messages if ended else None

    def _episode(
        self, question: KnownQuestion, reply: Callable[[], str | None], on_step: Callable[[Step], None] | None = None
    ) -> Episode:
        model, tools = _Replay(reply, []), self._toolbox(question)
        try:
            policy = TrainedPolicy(lambda: model, tools, self._manner)
            answer = run(policy, tools, question.question, guess=False, rounds=self._rounds, on_step=on_step)
        except _Unwritten:
            answer = None
        return Episode(model.messages, answer)

    def _is_right(self, question: KnownQuestion, answer: str | None) -> bool:
        if answer and answer.rstrip(".").casefold() in map(str.casefold, question.wrong):
            return False
        return self._marker.is_right(Question("", question.question, question.answer), answer)

    def _toolbox(self, question: KnownQuestion) -> Tools:
        key = question.memory, question.split
        if key not in self._tools:
            memory = self._opened.enter_context(Memory.with_models(self._data.memory(question), self._models))
            tools = memory._toolbox(self._data.recordings(question.split))
            if unknown := set(self._manner.tools) - tools.descriptions.keys():
                raise UsageError(f"the recipe's tool {min(unknown)!r} is not one of {', '.join(tools.descriptions)}")
            cached: Callable[[Call], Any] = lru_cache(SEARCHES_KEPT)(tools.run)
            tools.run = cached  # type: ignore[assignment,method-assign]
            self._tools[key] = tools
        return self._tools[key]
