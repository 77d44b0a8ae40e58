"""How a route calls `Memory` on a lane, and turns the result into a response."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request, Response

from seenit.interfaces.http.lanes import Lanes, Name
from seenit.interfaces.show import plain
from seenit.memory import Memory
from seenit.results import Media

T = TypeVar("T")


def encoded(result: object) -> str:
    """As `--json` has it. Results are trusted, so FastAPI's validation, which is far slower, is passed by."""
    return json.dumps(result, default=plain, separators=(",", ":"))


def as_json(result: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encoded(result), status, headers, "application/json")


class Caller:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.lanes: Lanes = request.app.state.lanes

    async def result(self, lane: Name, call: Callable[[Memory], T]) -> T:
        """The request's body must have been read."""
        work = asyncio.wrap_future(self.lanes[lane].submit(call))
        ends: list[asyncio.Future[Any]] = [*map(asyncio.create_task, (self._leaving(), self.lanes.stopping.wait()))]
        try:
            await asyncio.wait([work, *ends], return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                return work.result()
            raise stopping()
        finally:
            for each in (work, *ends):
                each.cancel()

    async def json(self, lane: Name, call: Callable[[Memory], object], status: int = 200) -> Response:
        return await self.result(lane, lambda memory: as_json(call(memory), status))

    async def page(self, call: Callable[[Memory], Sequence[object]], limit: int | None, offset: int) -> Response:
        def cut(memory: Memory) -> Response:
            everything = call(memory)
            end = offset + limit if limit else len(everything)
            more = self.link_to_next(offset=end) if end < len(everything) else {}
            return as_json(everything[offset:end], headers={"X-Total-Count": str(len(everything)), **more})

        return await self.result("lists", cut)

    async def media(self, lane: Name, call: Callable[[Memory], Media | None]) -> Response:
        if (media := await self.result(lane, call)) is None:
            return Response(status_code=204)
        return Response(media.data, headers={"X-Media-Start": str(media.start)}, media_type=media.type)

    def link_to_next(self, **place: int) -> dict[str, str]:
        url = self.request.url.include_query_params(**place)
        return {"Link": f'<{url.path}?{url.query}>; rel="next"'}

    async def _leaving(self) -> None:
        while (await self.request.receive())["type"] != "http.disconnect":
            pass


def stopping() -> HTTPException:
    return HTTPException(503, "the server is stopping", {"Retry-After": "5"})


async def _caller(request: Request) -> Caller:
    # FastAPI would make a class in a worker thread, which takes longer than the rest of a short request.
    return Caller(request)


Call = Annotated[Caller, Depends(_caller)]
