"""Questions, the tools that answer them, and who is in a picture or a sound."""

from __future__ import annotations

from collections.abc import Callable

from seenit.errors import UsageError
from seenit.memory.core import Core
from seenit.paths import StrPath
from seenit.recall.view import Filters
from seenit.results import Answer, Person, Step
from seenit.times import When


class Asking(Core):
    def ask(
        self,
        question: str,
        *,
        guess: bool = False,
        asker: str | int | None = None,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
        on_step: Callable[[Step], None] | None = None,
    ) -> Answer:
        """Search and answer. The answer is None when the memory does not hold it, unless you let it `guess`."""
        from seenit.control import ask

        view = self._view(Filters(person, source, after, before, language))
        return ask(question, self._searcher, view, self._models, guess=guess, on_step=on_step)

    def identify(self, *, image: StrPath | None = None, audio: StrPath | None = None) -> list[Person]:
        """The known people in a photo or a recording, the most prominent first."""
        if image is None and audio is None:
            raise UsageError("give an image or audio")
        entities, roster = self._recognizer.recognize(image, audio).entities, self._view(Filters()).roster
        return [roster.person(person) for person in roster.people_of(entities)]
