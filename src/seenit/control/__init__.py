"""Answering: one loop, in which a policy searches the memory until it can answer."""

from collections.abc import Callable

from seenit.control.builtin import BuiltinPolicy
from seenit.control.chat import ChatPolicy
from seenit.control.loop import Policy, run
from seenit.control.tools import Tools
from seenit.models.roles import Models
from seenit.recall.search import Searcher, check_query
from seenit.recall.view import View
from seenit.results import Answer, Step


def ask(
    question: str,
    searcher: Searcher,
    view: View,
    models: Models,
    *,
    guess: bool,
    on_step: Callable[[Step], None] | None,
) -> Answer:
    check_query(question)
    setting = models.config.models.get("answers")
    tools = Tools(searcher, view)
    policy: Policy = (ChatPolicy if setting and setting.url else BuiltinPolicy)(lambda: models["answers"], tools)
    with models.running("answers"):
        return run(policy, tools, question.strip(), guess=guess, rounds=models.config.rounds, on_step=on_step)
