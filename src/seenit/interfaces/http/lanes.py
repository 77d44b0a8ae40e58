"""Lanes: a thread and a Memory for each kind of work, so that quick calls never wait behind slow ones."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal, TypeVar, get_args

from fastapi import HTTPException

from seenit.memory import Memory
from seenit.results import Usage

T = TypeVar("T")
Name = Literal[
    "search", "lists", "surveys", "ask", "samples", "pictures", "playback", "corrections", "writing", "live", "clips"
]

# A browser asks for a whole page of pictures at once. Questions take seconds each.
_WAITING: dict[Name, int] = {"pictures": 512, "ask": 16, "writing": 32}
_WAITING_ELSEWHERE = 128
# These give way to the others. On two cores, that halves the time of a search that runs beside a question.
_PATIENT, _NICENESS = ("ask", "surveys", "playback", "writing", "clips"), 10
# The live lane has recorded clips to put on disk. Whatever another is doing can be lost.
_LIVE_CLOSING_SECONDS, _CLOSING_SECONDS = 10, 0.2


class Lane:
    def __init__(self, name: Name, opener: Callable[[], Memory]) -> None:
        self.usage: list[Usage] = []
        self._opener = opener
        self._memory: Memory | None = None
        self._limit = _WAITING.get(name, _WAITING_ELSEWHERE)
        self._waiting: dict[Future[Any], Callable[[Memory], Any]] = {}
        self._changed, self._stopped = threading.Condition(), False
        # A daemon, since nothing can interrupt a model and the server must still stop.
        self.thread = threading.Thread(target=self._work, args=[name in _PATIENT], name=name, daemon=True)
        self.thread.start()

    def submit(self, call: Callable[[Memory], T]) -> Future[T]:
        """Cancelling the future drops the call, unless it has begun."""
        future: Future[T] = Future()
        future.add_done_callback(self._drop)
        with self._changed:
            if len(self._waiting) >= self._limit:
                raise HTTPException(503, "too many such requests are waiting; try again shortly", {"Retry-After": "1"})
            self._waiting[future] = call
            self._changed.notify()
        return future

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def _drop(self, future: Future[Any]) -> None:
        with self._changed:
            self._waiting.pop(future, None)

    def _work(self, patient: bool) -> None:
        if patient and sys.platform == "linux":  # Elsewhere it would slow the whole process.
            os.nice(_NICENESS)
        while self._do_next():
            pass
        if self._memory:
            self._memory.close()

    def _do_next(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopped)
            if self._stopped:
                return False
            call = self._waiting.pop(future := next(iter(self._waiting)))
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(self._run(call))
            except Exception as error:  # noqa: BLE001  (It is raised again in whoever waits.)
                future.set_exception(error)
        return True

    def _run(self, call: Callable[[Memory], T]) -> T:
        self._memory = self._memory or self._opener()
        try:
            return call(self._memory)
        finally:
            self.usage = self._memory.usage()


class Lanes(dict[Name, Lane]):
    def __init__(self, opener: Callable[[], Memory]) -> None:
        super().__init__({name: Lane(name, opener) for name in get_args(Name)})
        self.stopping = asyncio.Event()

    def usage(self) -> list[Usage]:
        return Usage.totals(used for lane in self.values() for used in lane.usage)

    def close(self) -> bool:
        """False if a lane is still in the middle of a call."""
        for lane in self.values():
            lane.stop()
        for name, lane in self.items():
            lane.thread.join(_LIVE_CLOSING_SECONDS if name == "live" else _CLOSING_SECONDS)
        return not any(lane.thread.is_alive() for lane in self.values())
