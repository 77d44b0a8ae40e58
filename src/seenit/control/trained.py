"""The policy of a model that `seenit train control` has taught: one line a turn, `TOOL: QUERY` or `answer: WORDS`.

Such a model needs no long instructions, and every token that it is spared makes training and asking faster.
"""

import re
from collections.abc import Callable, Sequence

from seenit.control.actions import inert
from seenit.control.concluding import by_fit, fallback, has_words, stated
from seenit.control.loop import Conclusion, Deliberation
from seenit.control.tools import Call, Tools
from seenit.languages import ENGLISH
from seenit.meaning.grammar import third_person
from seenit.models.card import Manner
from seenit.models.protocols import ChatModel
from seenit.prompting import prompt
from seenit.results import Hit
from seenit.wording import day_and_time

ANSWER, UNKNOWN = "answer", "unknown"
_LINE = re.compile(r"(?:(\w+): *)?(.*)")


def line(action: str, content: str) -> str:
    return f"{action}: {content}"


def to_show(tool: str, hits: list[Hit], manner: Manner) -> list[Hit]:
    """Of a ranking the best comes last, where a small model reads best. Other tools choose their own order."""
    return hits[: manner.hits][::-1] if tool == "search_node" else hits


class TrainedPolicy:
    def __init__(self, model: Callable[[], ChatModel], tools: Tools, manner: Manner) -> None:
        self._model, self._tools, self._manner = model, tools, manner
        self._offered = [name for name in manner.tools if name in tools.descriptions]

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        messages = [{"role": "system", "content": self._instructions()}]

        def reply_to(text: str) -> tuple[str | None, str]:
            messages.append({"role": "user", "content": text})
            reply = self._model().chat(messages, []).text
            messages.append({"role": "assistant", "content": reply})
            return self._read(reply)

        found: dict[int, Hit] = {}
        made: list[Call] = []
        call = Call(self._offered[0], question)
        while True:
            hits = None if call in made else (yield call)
            if hits is None:
                tool, content = reply_to(prompt(__file__, "trained_last"))
                break
            hits = to_show(call.tool, hits, self._manner)
            found |= {hit.id: hit for hit in hits}
            tool, content = reply_to(("" if made else f"{_flat(question)}\n\n") + self._shown(hits))
            if not tool:
                break
            made.append(call)
            call = Call(tool, content)
        answer = None if tool else stated(content, self._tools)
        if answer is None and guess:
            tool, content = reply_to(fallback(guess))
            answer = None if tool else stated(content, self._tools)
        if answer is None or not (found or guess):
            return Conclusion(None)
        return Conclusion(answer, self._evidence(question, answer, list(found.values())))

    def _instructions(self) -> str:
        described = self._tools.descriptions if self._offered[1:] else {self._offered[0]: "a query"}
        return prompt(__file__, "trained", tools="\n".join(line(name, described[name]) for name in self._offered))

    def _read(self, reply: str) -> tuple[str | None, str]:
        """The tool and its query. Any other first line is the answer."""
        said = _LINE.match(reply.strip())
        action, content = (said[1] or "", said[2].strip()) if said else ("", "")
        if action in self._offered:
            return action, content
        return None, content if action.lower() in (ANSWER, "") else line(action, content)

    def _shown(self, hits: Sequence[Hit]) -> str:
        lines = (
            f"{day_and_time(hit.at)}: " * self._manner.dated
            + "No longer true: " * (not hit.current)
            + _flat(self._told(hit))
            for hit in hits
        )
        return "\n".join(lines) or "Nothing was found."

    def _told(self, hit: Hit) -> str:
        """With the speaker's name for "I", which a small model does not resolve."""
        view = self._tools.view
        if hit.sense != "speech" or view.language_of(hit) != ENGLISH:
            return view.passage(hit)
        told = third_person(hit.text, speaker := view.roster.label(hit.speaker))
        names_them = told.startswith(speaker) and told != hit.text
        return f"{speaker}: {told}" if self._manner.attributed and not names_them else told

    def _evidence(self, question: str, answer: str, found: list[Hit]) -> list[Hit]:
        """The model cites nothing, so this is what fits best of the memories that have the answer's words."""
        telling = [hit for hit in found if has_words(self._tools.view.passage(hit), answer)] or found
        return telling if len(telling) < 2 else [by_fit(question, answer, telling, self._tools)[0][0]]


def _flat(text: str) -> str:
    return " ".join(inert(text).split())
