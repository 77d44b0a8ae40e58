"""What the online methods share: one pass over a subject's frames, and answers from the memory at each cutoff."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import ClassVar, NamedTuple, Protocol

from seenit.arrays import Floats
from seenit.errors import SetupError, UsageError
from seenit.evaluate.benchmark import Question, Subject
from seenit.evaluate.outcomes import Response
from seenit.evaluate.systems import Recall
from seenit.evaluate.systems.online.frames import FRAME_SECONDS, SAME_PICTURE, Frames, encode, has_pictures
from seenit.evaluate.workshop import Workshop, building, deciding
from seenit.models.protocols import VideoReader

# The model's state after one cutoff's frames takes up to 100 MB.
_READINGS_KEPT = 4


class Slot(NamedTuple):
    """A frame, or what stands for several."""

    time: float
    """Seconds of footage before it. Gaps between parts do not count."""
    grid: Floats
    """Tokens by features."""


class TokenMemory(Protocol):
    def add(self, frame: Slot) -> None: ...

    def recall(self) -> list[Slot]:
        """What the language model is given, as whole grids. It changes nothing, and needs a frame to be there."""


class OnlineSystem:
    memory: ClassVar[Callable[[], TokenMemory]]

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        config = workshop.models.config
        # A server takes no tokens, so the built-in model stands in for one, and is the one named.
        local = {role: setting for role, setting in config.models.items() if not setting.url}
        self._models = workshop.models.under(config.model_copy(update={"models": local}))
        self.settings = deciding(self._models.config, ["scenes"])["models"]

    def models(self) -> dict[str, str]:
        return {"scenes": self._models.name("scenes")}

    @contextmanager
    def memorize(self, subject: Subject) -> Iterator[Recall]:
        if not any(map(has_pictures, subject.parts)):
            raise UsageError(f"this method remembers only pictures, and {subject.id} has none")
        serving, reader = self._models.serving("scenes"), self._models["scenes"]
        if not isinstance(reader, VideoReader):
            raise SetupError(f"models.scenes: {serving.name} gives no visual tokens; it needs `encode` and `read`")
        folder = self._workshop.place(subject, "frames", serving.identity, FRAME_SECONDS, SAME_PICTURE)
        with building(folder) as build:
            encode(folder, subject.parts, self._models)
        began = time.perf_counter()
        frames = Frames(folder, subject.parts)
        recalled = self._recalled(frames, (frames.count(question.before) for question in subject.questions))

        @lru_cache(_READINGS_KEPT)
        def reading(count: int) -> Callable[[str], str]:
            return reader.read((recalled if count in recalled else self._recalled(frames, [count]))[count])

        def answer(question: Question) -> Response:
            if not (count := frames.count(question.before)) and not self._workshop.guess:
                return Response(None)
            with self._models.running("scenes"):
                return Response(reading(count)(question.in_full))

        yield Recall(answer, build.seconds + time.perf_counter() - began)

    def _recalled(self, frames: Frames, counts: Iterable[int]) -> dict[int, list[Slot]]:
        """The memory as it stands after each of these numbers of frames."""
        memory, wanted = type(self).memory(), set(counts)
        recalled: dict[int, list[Slot]] = {0: []}
        for number, grid in enumerate(islice(frames, max(wanted, default=0))):
            memory.add(Slot(number * FRAME_SECONDS, grid))
            if number + 1 in wanted:
                recalled[number + 1] = memory.recall()
        return recalled
