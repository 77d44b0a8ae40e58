"""Routes that answer a question, at once or step by step."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from seenit.interfaces.http.bodies import LimitedRoute
from seenit.interfaces.http.calls import Call, Caller, as_json, encoded
from seenit.interfaces.http.problems import explained
from seenit.interfaces.http.shapes import Question
from seenit.results import Answer, Step

router = APIRouter(route_class=LimitedRoute, tags=["Asking"])
# Proxies close a connection that says nothing for long.
_KEEP_ALIVE_SECONDS = 15
_EVENT = {
    "oneOf": [
        {
            "type": "object",
            "required": ["event", "data"],
            "properties": {
                "event": {"const": name},
                "data": {
                    "contentMediaType": "application/json",
                    "contentSchema": {"$ref": f"#/components/schemas/{of}"},
                },
            },
        }
        for name, of in {"step": "Step", "answer": "Answer", "error": "Problem"}.items()
    ]
}


@router.post("/ask", response_model=Answer, summary="Answer a question, with the moments that prove it")
async def ask(call: Call, asked: Question) -> Response:
    return as_json(await _answer(call, asked, lambda step: None))


@router.post(
    "/ask/stream",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {"schema": _EVENT}}}},
    summary="Answer a question, showing each search",
)
async def ask_in_steps(call: Call, asked: Question) -> Response:
    """Server-sent events: a `step` (Step) as each happens, then an `answer` (Answer) or an `error` (Problem)."""
    loop, events = asyncio.get_running_loop(), asyncio.Queue[str | None]()
    answering = asyncio.create_task(
        _answer(call, asked, lambda step: loop.call_soon_threadsafe(events.put_nowait, _event("step", step)))
    )
    answering.add_done_callback(lambda _: events.put_nowait(None))
    await asyncio.sleep(0)
    if answering.done():
        answering.result()  # A full lane refuses with a status, not with an event.

    async def sent() -> AsyncIterator[str]:
        try:
            while event := await _next(events):
                yield event
            error = answering.exception()
            yield (
                _event("error", {"detail": explained(error).detail}) if error else _event("answer", answering.result())
            )
        finally:
            if not answering.cancel():
                answering.exception()

    return StreamingResponse(sent(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _answer(call: Caller, asked: Question, on_step: Callable[[Step], object]) -> Answer:
    """If the client leaves, the search stops at its next step."""
    abandoned = threading.Event()

    def stepped(step: Step) -> None:
        if abandoned.is_set():
            raise CancelledError
        on_step(step)

    try:
        return await call.result("ask", lambda memory: memory.ask(on_step=stepped, **asked.but()))
    finally:
        abandoned.set()


async def _next(events: asyncio.Queue[str | None]) -> str | None:
    try:
        return await asyncio.wait_for(events.get(), _KEEP_ALIVE_SECONDS)
    except TimeoutError:
        return ": thinking\n\n"


def _event(name: str, data: object) -> str:
    return f"event: {name}\ndata: {encoded(data)}\n\n"
