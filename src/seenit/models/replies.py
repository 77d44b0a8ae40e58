"""A chat completion, whole or streamed, as a `Reply`. What is not a whole reply is refused."""

import json
import re
from collections.abc import Iterable
from typing import Any

from seenit.models.protocols import Reply

Json = dict[str, Any]

# Some chat templates write the opening tag themselves, so a reply may have only the closing one.
_THOUGHT = re.compile(r"\A.*</(?:think|thinking|thought)>", re.DOTALL | re.IGNORECASE)
_OPENING = re.compile(r"<(?:think|thinking|thought)>", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*["}]')
# The word must stand alone, unlike in "No idea" or "Yes and no".
_YES_OR_NO = re.compile(r"\W*(?:\w+[\"'*]*:\W*)?(yes|no)[\"'`*_ ]*(?:$|[.,:;!(}。\r\n—–]|- )", re.IGNORECASE)


class Unusable(Exception):
    """Another try may do better. The text completes "its reply ..."."""


class Declined(Exception):
    """The model or its filter will not reply to this request."""


def assembled(chunks: Iterable[Json]) -> Json:
    """The completion that a stream adds up to. One that never said why it ended has broken off."""
    texts = {"content": "", "refusal": ""}
    calls: list[dict[str, str]] = []
    by_index: dict[int | None, dict[str, str]] = {}
    finish, usage = None, None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            delta, finish = choice.get("delta") or {}, choice.get("finish_reason") or finish
            texts = {name: text + (delta.get(name) or "") for name, text in texts.items()}
            for piece in delta.get("tool_calls") or ():
                index, function = piece.get("index"), piece.get("function") or {}
                if index not in by_index or (index is None and function.get("name")):
                    calls.append({"name": "", "arguments": ""})
                    by_index[index] = calls[-1]
                by_index[index]["name"] = function.get("name") or by_index[index]["name"]
                by_index[index]["arguments"] += _arguments(function)
    message = {**texts, "tool_calls": [{"function": call} for call in calls]}
    return {"choices": [{"message": message, "finish_reason": finish or "broken"}], "usage": usage}


def reply_in(completion: Json) -> Reply:
    """Reasoning that comes in a field of its own is never read."""
    choice = completion["choices"][0]
    message, finish = choice.get("message") or {}, str(choice.get("finish_reason")).lower()
    if message.get("refusal") or finish.startswith("content_filter"):
        raise Declined(message.get("refusal") or finish)
    if finish in ("length", "max_tokens"):
        raise Unusable("was cut off at the limit on its length")
    if finish in ("broken", "error", "abort") or "malformed" in finish:
        raise Unusable("broke off")
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    # A reply that is JSON from its start has no thinking, though it may quote the tags.
    text, unclosed = content.strip(), ""
    if not text.startswith(("{", "```")):
        text, unclosed, *_ = [*_OPENING.split(_THOUGHT.sub("", text), maxsplit=1), ""]
    calls = [(call["function"]["name"], _arguments(call["function"])) for call in message.get("tool_calls") or ()]
    return Reply(text.strip(), calls, unclosed.strip())


def object_in(reply: Reply, schema: Json) -> Json:
    """Words and code fences around it are passed over. An object inside a broken one is not taken for the whole."""
    text, found = reply.text, None
    while start := _OBJECT_START.search(text):
        try:
            found, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise Unusable("was not valid JSON") from None
        # A model that has the schema only in its prompt may leave out an empty list, but not everything.
        if not schema.get("required") or found.keys() & set(schema["required"]):
            return found
        text = text[end:]
    raise Unusable("was not valid JSON" if found is None else "did not follow the schema")


def yes_in(reply: Reply) -> bool:
    if not (said := _YES_OR_NO.match(reply.text)):
        raise Unusable("was neither yes nor no")
    return said[1].lower() == "yes"


def _arguments(function: Json) -> str:
    given = function.get("arguments") or ""
    return given if isinstance(given, str) else json.dumps(given)
