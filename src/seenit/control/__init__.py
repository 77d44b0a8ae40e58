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
    served = {role for role, setting in models.config.models.items() if setting.url}
    # Frames go only to the server that the user chose to describe them.
    tools = Tools(searcher, view, (lambda: models["scenes"]) if "scenes" in served else None)
    policy: Policy = (ChatPolicy if "answers" in served else BuiltinPolicy)(lambda: models["answers"], tools)
    with models.running("answers"):
        return run(policy, tools, question.strip(), guess=guess, rounds=models.config.rounds, on_step=on_step)
