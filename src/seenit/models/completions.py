"""One chat request by a provider's rules, tried again until its reply is whole and of use."""

import json
import random
import re
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import openai

from seenit.config import ModelSetting
from seenit.errors import ModelError
from seenit.models.connection import MISSHAPEN, Connection
from seenit.models.context import Context
from seenit.models.packing import Part, text_part
from seenit.models.protocols import Reply
from seenit.models.providers import PROVIDERS
from seenit.models.replies import Declined, Json, Unusable, assembled, object_in, reply_in
from seenit.prompting import prompt

T = TypeVar("T")

MOST_REPLIES = 3  # Each is paid for, unlike a request that is turned away.
FIRST_PAUSE = 0.25
_NO_SCHEMAS = re.compile(r"response_format|json_schema|grammar|guided", re.IGNORECASE)


class _Interrupted(Unusable):
    """The fault is the line's or the server's, so the model need not be told of it."""


class Completions:
    def __init__(self, setting: ModelSetting, connection: Connection, context: Context) -> None:
        self._setting, self._connection, self._context = setting, connection, context
        self._provider = PROVIDERS[setting.provider]
        self._takes_schemas = self._provider.json_schema

    def chat(self, messages: list[Json], tools: Sequence[Json] = ()) -> Reply:
        request: Json = {"tools": tools} if tools else {}
        pattern = self._provider.tools_without_reasoning
        if tools and pattern and re.match(pattern, self._setting.model):
            request["reasoning_effort"] = "none"
        return self._tried(messages, request, lambda reply: reply)

    def structured(self, system: str, content: str | list[Part], schema: Json, read: Callable[[Json], T]) -> T:
        """`read` may raise Unusable. The system prompt comes from `with_schema`."""
        messages: list[Json] = [{"role": "system", "content": system}, {"role": "user", "content": content}]
        known = {"name": "reply", "strict": True, "schema": _without(schema, self._provider.unknown_keywords)}
        request = {"response_format": {"type": "json_schema", "json_schema": known}}
        return self._tried(messages, request, lambda reply: read(object_in(reply, schema)))

    def plain(self, system: str, content: str, read: Callable[[Reply], T]) -> T:
        """`read` may raise Unusable."""
        return self._tried([{"role": "system", "content": system}, {"role": "user", "content": content}], {}, read)

    def _tried(self, messages: list[Json], request: Json, read: Callable[[Reply], T]) -> T:
        connection, sent, tries = self._connection, messages, min(MOST_REPLIES, 1 + self._setting.retries)
        for number in range(tries):
            body = {"model": self._setting.model, "messages": sent, **self._provider.request, **self._setting.request}
            self._context.check_request(body | request)
            try:
                with connection.explained():
                    return read(self._reply(body | request))
            except Declined as refusal:
                raise ModelError(f"{connection.name} declined to reply: {connection.quoted(refusal)}") from None
            except _Interrupted as fault:
                problem = str(fault)
                if number + 1 < tries:
                    time.sleep(FIRST_PAUSE * 2**number * random.uniform(0.5, 1))
            except Unusable as fault:
                # The same request would often get the same reply.
                problem = str(fault)
                sent = _reminded(messages, prompt(__file__, "again", problem=problem))
        raise ModelError(f"{connection.name} gave no usable reply in {tries} tries: the last {problem}")

    def _reply(self, body: Json) -> Reply:
        if not self._takes_schemas:
            body.pop("response_format", None)
        try:
            completion = self._streamed(body) if self._provider.streamed else self._post(body)
            self._connection.count(usage := completion.get("usage") or {})
            self._context.check_reply(usage)
            return reply_in(completion)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if "response_format" not in body or not _NO_SCHEMAS.search(str(error.body)):
                raise
            self._takes_schemas = False  # The prompt has the schema too.
            return self._reply(body)
        except MISSHAPEN:
            raise _Interrupted("was not in OpenAI's format; does the url end in /v1?") from None

    def _streamed(self, body: Json) -> Json:
        body = body | {"stream": True, "stream_options": {"include_usage": True}}
        with self._post(body, stream=True, stream_cls=openai.Stream[object]) as chunks:
            try:
                return assembled(chunks)
            except openai.APITimeoutError:
                raise _Interrupted(f"took over {self._setting.timeout:g} s; raise `timeout` if it is slow") from None
            except openai.APIError as error:
                raise _Interrupted(f"broke off: {self._connection.quoted(error)}") from None

    def _post(self, body: Json, **options: Any) -> Any:
        return self._connection.client.post("/chat/completions", body=body, cast_to=object, **options)


def with_schema(instructions: str, schema: Json) -> str:
    """A local server holds a reply to the schema without showing it to the model, so the prompt always has it."""
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return prompt(__file__, "json", instructions=instructions, schema=compact)


def _without(schema: Json, keywords: frozenset[str]) -> Json:
    kept = {keyword: value for keyword, value in schema.items() if keyword not in keywords}
    if "items" in kept:
        kept["items"] = _without(kept["items"], keywords)
    if "properties" in kept:
        kept["properties"] = {name: _without(each, keywords) for name, each in kept["properties"].items()}
    return kept


def _reminded(messages: list[Json], reminder: str) -> list[Json]:
    """In the first message, since many chat templates allow no two of the user's in a row."""
    first, *others = messages
    content = first["content"]
    content = f"{reminder}\n\n{content}" if isinstance(content, str) else [*content, text_part(reminder)]
    return [first | {"content": content}, *others]
