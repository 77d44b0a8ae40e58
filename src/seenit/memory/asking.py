"""Questions, the tools that answer them, and who is in a picture or a sound."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from seenit.errors import UsageError
from seenit.memory.core import Core
from seenit.paths import StrPath
from seenit.recall.view import Filters
from seenit.results import Answer, Hit, Person, Step
from seenit.times import When

if TYPE_CHECKING:
    from seenit.control.tools import Tools
    from seenit.recall.recognition import Shown


class Asking(Core):
    def ask(
        self,
        question: str,
        *,
        guess: bool = False,
        asker: Person | str | int | None = None,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
        on_step: Callable[[Step], None] | None = None,
    ) -> Answer:
        """Search and answer. The answer is None when the memory does not hold it, unless you let it `guess`.

        `asker` is who "I" and "my" are, and "you" is the voice that is marked as the agent's own.
        """
        from seenit.control import agent, ask, toolbox
        from seenit.control.asker import Asker
        from seenit.recall.search import check_query

        view = self._view(Filters(person, source, after, before, language))
        who = None
        if own := agent.agent_of(view):
            check_query(question)
            if agent.asks_its_name(question):
                question, asker = "Who am I?", own
            question = agent.addressed(view, own, question)
        if asker is not None:
            with self._store.reading():
                today = self._today()
                who = Asker(view, today, today.resolve_one(asker.id if isinstance(asker, Person) else asker))
        tools = toolbox(self._searcher, view, self._models)
        return ask(question, tools, self._models, guess=guess, asker=who, on_step=on_step)

    def _toolbox(self, sources: Collection[str] | None) -> Tools:
        """For training: the tools of `ask`, kept to these sources."""
        from seenit.control import toolbox

        view = self._view(Filters())
        if sources is not None:
            ids = frozenset(each.id for each in self._store.sources.all() if each.name in sources)
            view.scope = replace(view.scope, sources=ids)
        return toolbox(self._searcher, view, self._models)

    def tools(self) -> dict[str, str]:
        """The names of the tools that `ask` searches with, and what each does, for an agent of your own."""
        from seenit.control import tool_descriptions

        return tool_descriptions(self._models)

    def use(
        self,
        tool: str,
        query: str,
        *,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[Hit]:
        """What one of `tools` finds, as a step of `ask` would."""
        from seenit.control import toolbox
        from seenit.control.tools import Call
        from seenit.recall.search import check_query

        check_query(query)
        view = self._view(Filters(person, source, after, before, language))
        return toolbox(self._searcher, view, self._models).use(Call(tool, query))

    def identify(self, *, image: Shown = None, audio: Shown = None, rate: int = 16_000) -> list[Person]:
        """The known people in a photo, a recording or an array, the most prominent first.

        Of an array of sound, at `rate` samples a second, the last six seconds of speech count.
        """
        if image is None and audio is None:
            raise UsageError("give an image or audio")
        entities, roster = self._recognizer.identify(image, audio, rate), self._view(Filters()).roster
        agent = roster.people_of(roster.marked("own"))
        return [roster.person(person) for person in roster.people_of(entities) if person not in agent]
