"""The policy for a chat model behind an OpenAI-compatible server: it calls the tools itself."""

import json
import re
from collections.abc import Callable
from typing import Any

from seenit.control.actions import action_in, inert, with_names
from seenit.control.concluding import by_fit, fallback, stated
from seenit.control.loop import Conclusion, Deliberation
from seenit.control.tools import Call, Tools
from seenit.models.protocols import ChatModel, Reply
from seenit.prompting import prompt
from seenit.results import Hit

_PARAMETERS = {
    "type": "object",
    "properties": {
        "query": {"type": "string"},
        "person": {"type": "string", "description": "Only what this person said or appeared in."},
    },
    "required": ["query"],
}
_CITATION = re.compile(r",? ?[\[【](\d{1,18}(?:[,，、] ?\d{1,18})*)[\]】]")
# How Qwen's and Hermes' templates write a call. A server with no parser for them passes it on as text.
_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


class ChatPolicy:
    def __init__(self, model: Callable[[], ChatModel], tools: Tools) -> None:
        self._model, self._tools = model, tools
        self._offered = [
            {"type": "function", "function": {"name": name, "description": description, "parameters": _PARAMETERS}}
            for name, description in tools.descriptions.items()
        ]

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        found: dict[int, Hit] = {}
        made: list[Call] = []
        # Every question starts with this search, so it is made without paying for a reply.
        calls = [Call("search_node", question)]
        while True:
            hits = None
            for call in calls:
                if call in made:
                    continue
                if (hits := (yield call)) is None:
                    break
                made.append(call)
                found |= {hit.id: hit for hit in hits}
            # A spent budget, a repeated call or a malformed one takes the tools away, so the next reply is the answer.
            tools = self._offered if hits is not None else []
            # No reply is ever sent back, so neither need its reasoning or Gemini's thought signatures be.
            reply = self._model().chat(self._messages(question, found, made, guess), tools)
            asked, text = _read(reply)
            if not (tools and asked):
                return self._conclusion(question, text, found, guess)
            calls = list(filter(None, (self._call(name, arguments) for name, arguments in asked)))

    def _call(self, name: object, arguments: Any) -> Call | None:
        given = _parsed(arguments) if isinstance(arguments, str) else arguments
        if not (
            isinstance(given, dict) and isinstance(given.get("query"), str) and str(name) in self._tools.descriptions
        ):
            return None
        roster, person = self._tools.view.roster, given.get("person")
        return Call(str(name), with_names(given["query"], roster), with_names(str(person), roster) if person else None)

    def _messages(self, question: str, found: dict[int, Hit], made: list[Call], guess: bool) -> list[dict[str, Any]]:
        records = (
            {"id": hit.id, "at": f"{hit.at:%a %Y-%m-%d %H:%M:%S}", "text": inert(self._tools.view.passage(hit))}
            | ({} if hit.current else {"outdated": True})
            for hit in sorted(found.values(), key=lambda hit: (hit.at, hit.id))
        )
        turn = prompt(
            __file__,
            "chat_turn",
            found="\n".join(json.dumps(record, ensure_ascii=False) for record in records) or "none",
            searches=json.dumps([(call.tool, call.query, call.person) for call in made], ensure_ascii=False),
            question=question,
        )
        system = prompt(__file__, "chat", fallback=fallback(guess))
        return [{"role": "system", "content": system}, {"role": "user", "content": turn}]

    def _conclusion(self, question: str, text: str, found: dict[int, Hit], guess: bool) -> Conclusion:
        answer = stated(_CITATION.sub("", text), self._tools)
        if answer is None or not (found or guess):
            return Conclusion(None)
        cited = (int(number) for group in _CITATION.findall(text) for number in re.findall(r"\d+", group))
        if evidence := [found[number] for number in dict.fromkeys(cited) if number in found]:
            return Conclusion(answer, evidence)
        # Small models forget to cite. The reranker then picks the memory that best fits their answer.
        return Conclusion(answer, [hit for hit, _ in by_fit(question, answer, found.values(), self._tools)[:1]])


def _read(reply: Reply) -> tuple[list[tuple[Any, Any]], str]:
    """The calls that a reply asks for, in whichever way, and else its answer. Words beside a call are no answer."""
    if reply.calls:
        return list(reply.calls), ""
    if written := [_parsed(call) for call in _WRITTEN_CALL.findall(reply.text)]:
        return [(call.get("name"), call.get("arguments")) for call in written], ""
    if (action := action_in(reply)) and action.searches:
        return [("search_node", {"query": action.content or None})], ""
    return [], action.content if action else reply.text


def _parsed(text: str) -> dict[str, Any]:
    try:
        return value if isinstance(value := json.loads(text), dict) else {}
    except ValueError:
        return {}
