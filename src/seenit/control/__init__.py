"""Answering: one loop, in which a policy searches the memory until it can answer."""

from collections.abc import Callable

from seenit.config import Role
from seenit.control.asker import Asker
from seenit.control.builtin import BuiltinPolicy
from seenit.control.chat import ChatPolicy
from seenit.control.dialogue import DialoguePolicy
from seenit.control.loop import Policy, run
from seenit.control.rounds import RoundsPolicy
from seenit.control.tools import Tools, descriptions
from seenit.control.trained import TrainedPolicy
from seenit.models.card import card_of
from seenit.models.protocols import Viewer
from seenit.models.roles import Models
from seenit.recall.search import Searcher, check_query
from seenit.recall.view import View
from seenit.results import Answer, Step


def toolbox(searcher: Searcher, view: View, models: Models) -> Tools:
    role = _viewer(models)

    def viewer() -> Viewer | None:
        """Asking never downloads a vision model."""
        local = not models.config.serves("scenes") and models.ready("scenes")
        model = models[role or "scenes"] if role or local else None
        return model if hasattr(model, "look") else None

    return Tools(searcher, view, viewer, looking=bool(role))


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
    question, config, model = question.strip(), models.config, lambda: models["answers"]
    rounds, as_the_paper = config.rounds, config.policy == "paper"
    if asker and (as_the_paper or models.chats):
        question = asker.named_in(question, tools.searcher.language(tools.view, question), for_a_chat_model=True)
    policy: Policy
    if card := card_of(config, "answers"):
        policy = TrainedPolicy(model, tools, card.manner)
    elif not config.serves("answers"):
        policy = RoundsPolicy(model, tools) if as_the_paper else BuiltinPolicy(model, tools, asker)
    elif as_the_paper or config.models["answers"].speaks_text_protocol:
        policy = DialoguePolicy(model, tools, rounds)
    else:
        policy = ChatPolicy(model, tools)
    with models.running("answers"):
        return run(policy, tools, question, guess=guess, rounds=rounds, on_step=on_step)


def _viewer(models: Models) -> Role | None:
    """Frames go only to a server that the user already has look at them."""
    roles: tuple[Role, ...] = "scenes", "clips"
    settings = models.config.models
    return next((role for role in roles if role in settings and settings[role].url and settings[role].frames), None)
