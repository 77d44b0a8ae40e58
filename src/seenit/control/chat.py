"""The policy for a chat model behind an OpenAI-compatible server: it calls the tools itself."""

import json
import re
from collections.abc import Callable, Container
from dataclasses import astuple
from typing import Any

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
_CITATION = re.compile(r",? ?\[(\d{1,18}(?:, ?\d{1,18})*)\]")
_UNKNOWN = re.compile(r"\W*(unknown\W*)?", re.IGNORECASE)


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
        call: Call | None = Call("search_node", question)
        while True:
            hits = None
            if call and call not in made and (hits := (yield call)) is not None:
                made.append(call)
                found |= {hit.id: hit for hit in hits}
            # A spent budget, a repeated call or a malformed one takes the tools away, so the next reply is the answer.
            tools = self._offered if hits is not None else []
            reply = self._model().chat(self._messages(question, found, made, guess), tools)
            if not (tools and reply.calls):
                return self._conclusion(question, reply.text, found, guess)
            call = _call(reply, self._tools.descriptions)

    def _messages(self, question: str, found: dict[int, Hit], made: list[Call], guess: bool) -> list[dict[str, Any]]:
        records = (
            {"id": hit.id, "at": f"{hit.at:%a %Y-%m-%d %H:%M:%S}", "text": self._tools.view.passage(hit)}
            | ({} if hit.current else {"outdated": True})
            for hit in sorted(found.values(), key=lambda hit: (hit.at, hit.id))
        )
        turn = prompt(
            __file__,
            "chat_turn",
            found="\n".join(json.dumps(record, ensure_ascii=False) for record in records) or "none",
            searches=json.dumps([astuple(call) for call in made], ensure_ascii=False),
            question=question,
        )
        system = prompt(__file__, "chat", fallback=prompt(__file__, "chat_guess" if guess else "chat_unknown"))
        return [{"role": "system", "content": system}, {"role": "user", "content": turn}]

    def _conclusion(self, question: str, text: str, found: dict[int, Hit], guess: bool) -> Conclusion:
        answer = _CITATION.sub("", text).strip()
        if _UNKNOWN.fullmatch(answer) or "UNKNOWN" in answer or not (found or guess):
            return Conclusion(None)
        cited = (int(number) for group in _CITATION.findall(text) for number in group.split(","))
        if evidence := [found[number] for number in dict.fromkeys(cited) if number in found]:
            return Conclusion(answer, evidence)
        # Small models forget to cite. The reranker then picks the memory that best fits their answer.
        hits = list(found.values())
        odds = self._tools.searcher.relevance(f"{question} {answer}", [self._tools.view.passage(hit) for hit in hits])
        return Conclusion(answer, [hits[odds.index(max(odds))]] if hits else [])


def _call(reply: Reply, tools: Container[str]) -> Call | None:
    name, arguments = reply.calls[0]
    try:
        given = json.loads(arguments)
        query, person = given["query"], given.get("person")
    except (ValueError, TypeError, KeyError):
        return None
    return Call(name, query, str(person) if person else None) if name in tools and isinstance(query, str) else None
