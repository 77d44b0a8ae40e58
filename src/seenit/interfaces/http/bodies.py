"""Request bodies, held to limits before anything else looks at them."""

import json
import math
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

MAX_BODY = 16 << 20
MAX_DEPTH = 32
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"


async def limited(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body. One that says that it is too long is not read at all."""
    too_long = HTTPException(413, f"the request is over the limit of {limit >> 20:,} MiB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_long
        yield chunk


class _Request(Request):
    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            self._body = b"".join([chunk async for chunk in limited(self, MAX_BODY)])
        if self._body and not self.headers.get("content-type", "").lower().startswith("application/json"):
            raise HTTPException(415, "send JSON, with `Content-Type: application/json`")
        return self._body

    async def json(self) -> Any:
        try:
            _check(value := json.loads(await self.body()), MAX_DEPTH)
        except (ValueError, RecursionError) as error:
            cause = _TOO_DEEP if isinstance(error, RecursionError) else str(error).partition(";")[0]
            raise HTTPException(400, f"the body cannot be taken as JSON: {cause}") from error
        return value


class LimitedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def within_limits(request: Request) -> Response:
            return await handle(_Request(request.scope, request.receive))

        return within_limits


def _check(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if not depth:
            raise ValueError(_TOO_DEEP)
        for each in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(each, depth - 1)
    elif isinstance(value, str):
        if "\0" in value or value.encode(errors="ignore").decode() != value:
            raise ValueError("a string holds NUL or half of a surrogate pair")
    elif isinstance(value, int) and abs(value) >= 2**63:
        raise ValueError("an integer has more than 64 bits")
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number is not finite")
