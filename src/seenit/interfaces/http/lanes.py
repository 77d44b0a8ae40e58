"""Lanes: a thread and a Memory for each kind of work, so that quick calls never wait behind slow ones."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Literal, TypeVar, get_args

from fastapi import HTTPException

from seenit.memory import Memory
from seenit.results import Usage

T = TypeVar("T")
Name = Literal["search", "lists", "surveys", "ask", "samples", "pictures", "playback", "corrections", "writing", "live"]

# A browser asks for a whole page of pictures at once. Questions take seconds each.
_WAITING: dict[Name, int] = {"pictures": 512, "ask": 16, "writing": 32}
_WAITING_ELSEWHERE = 128


class Lane:
    def __init__(self, name: Name, opener: Callable[[], Memory]) -> None:
        self._opener = opener
        self._limit = _WAITING.get(name, _WAITING_ELSEWHERE)
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[Memory], Any]] | None] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self.usage: list[Usage] = []
        # A daemon, since nothing can interrupt a model and the server must still stop.
        self.thread = threading.Thread(target=self._work, name=name, daemon=True)
        self.thread.start()

    def submit(self, call: Callable[[Memory], T]) -> Future[T]:
        """Cancelling the future drops the call, unless it has begun."""
        if len(self._unfinished) >= self._limit:
            raise HTTPException(503, "too many such requests are waiting; try again shortly", {"Retry-After": "1"})
        future: Future[T] = Future()
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        self._queue.put((future, call))
        return future

    def stop(self) -> None:
        for future in self._unfinished.copy():
            future.cancel()
        self._queue.put(None)

    def _work(self) -> None:
        memory: Memory | None = None
        while job := self._queue.get():
            future, call = job
            if future.set_running_or_notify_cancel():
                try:
                    memory = memory or self._opener()
                    try:
                        result = call(memory)
                    finally:
                        self.usage = memory.usage()
                    future.set_result(result)
                except Exception as error:  # noqa: BLE001  (It is raised again in whoever waits.)
                    future.set_exception(error)
        if memory:
            memory.close()


class Lanes(dict[Name, Lane]):
    def __init__(self, opener: Callable[[], Memory]) -> None:
        super().__init__({name: Lane(name, opener) for name in get_args(Name)})
        self.stopping = asyncio.Event()

    def usage(self) -> list[Usage]:
        totals: dict[tuple[str, str], list[tuple[int, int, int]]] = {}
        for used in (used for lane in self.values() for used in lane.usage):
            totals.setdefault((used.host, used.model), []).append((used.calls, used.input_tokens, used.output_tokens))
        return [Usage(*key, *map(sum, zip(*counts, strict=True))) for key, counts in totals.items()]

    def close(self) -> bool:
        """False if a lane is still in the middle of a call."""
        for lane in self.values():
            lane.stop()
        # It ends the memorization process, which must not be left behind.
        self["live"].thread.join()
        for lane in self.values():
            lane.thread.join(0.1)
        return not any(lane.thread.is_alive() for lane in self.values())
