"""Answering: one loop, in which a policy searches the memory until it can answer."""

from collections.abc import Callable

from seenit.config import Role
from seenit.control.asker import Asker
from seenit.control.builtin import BuiltinPolicy
from seenit.control.chat import ChatPolicy
from seenit.control.dialogue import DialoguePolicy
from seenit.control.loop import Policy, run
from seenit.control.tools import Tools, descriptions
from seenit.models.roles import Models
from seenit.recall.search import Searcher, check_query
from seenit.recall.view import View
from seenit.results import Answer, Step


def toolbox(searcher: Searcher, view: View, models: Models) -> Tools:
    role = _viewer(models)
    return Tools(searcher, view, (lambda: models[role]) if role else None)


def tool_descriptions(models: Models) -> dict[str, str]:
    return descriptions(looking=bool(_viewer(models)))


def ask(
    question: str,
    tools: Tools,
    models: Models,
    *,
    guess: bool,
    asker: Asker | None,
    on_step: Callable[[Step], None] | None,
) -> Answer:
    check_query(question)
    question, rounds, setting = question.strip(), models.config.rounds, models.config.models.get("answers")
    policy: Policy
    if not (setting and setting.url):
        policy = BuiltinPolicy(lambda: models["answers"], tools, asker)
    else:
        if asker:
            question = asker.named_in(question, tools.searcher.language(tools.view, question), for_a_chat_model=True)
        if setting.speaks_text_protocol:
            policy = DialoguePolicy(lambda: models["answers"], tools, rounds)
        else:
            policy = ChatPolicy(lambda: models["answers"], tools)
    with models.running("answers"):
        return run(policy, tools, question, guess=guess, rounds=rounds, on_step=on_step)


def _viewer(models: Models) -> Role | None:
    """Frames go only to a server that the user already has look at them."""
    roles: tuple[Role, ...] = "scenes", "clips"
    settings = models.config.models
    return next((role for role in roles if role in settings and settings[role].url and settings[role].frames), None)
