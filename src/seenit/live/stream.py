"""A source that a program pushes to."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from numbers import Real
from threading import Condition, Thread
from typing import Any, NamedTuple, Self

from seenit.arrays import SAMPLE_RATE, Picture, Sound
from seenit.errors import InputError, SeenitError, UsageError
from seenit.live.keeper import Keeper
from seenit.media.clipper import LONGEST_SECONDS, Take
from seenit.media.clips import FRAME_SECONDS
from seenit.media.feeds import Feed
from seenit.media.pieces import Packer, Resampler
from seenit.media.raw import as_picture, as_sound
from seenit.media.recording import Recording
from seenit.media.tracks import open_file
from seenit.paths import StrPath, absolute
from seenit.progress import Progress
from seenit.sources.streams import checked_name
from seenit.times import When, parse_time

# With this many bytes waiting to be compressed, frames thin to the few that are looked at, then stop; then sound does.
THINNED_BYTES, MOST_FRAME_BYTES, MOST_BYTES = 128 << 20, 384 << 20, 512 << 20
# What is held is cut once nothing has been pushed for this long, on top of the length of the last sound.
IDLE_SECONDS = 2
# Sound that is pushed with no time carries on from the sound before, unless it comes this much too late for that.
LATE_SOUND_SECONDS = 1
LONGEST_ADDED_SECONDS = 600
LEAST_RATE, MOST_RATE = 4000, 384_000
# A smaller number is no date (it falls before 2001), but seconds by some clock of the sender's.
_LEAST_EPOCH, _MOST_EPOCH = 10**9, 10**10


class _Pushed(NamedTuple):
    at: float
    frame: Picture | None = None
    sound: Sound | None = None
    rate: int = SAMPLE_RATE


class Stream:
    """`push` may be called from any thread."""

    kind = "pushed"

    def __init__(self, keeper: Keeper, progress: Progress, wait: Callable[[str], None]) -> None:
        self.keeper, self._progress, self._wait = keeper, progress, wait
        self.error: str | None = None
        self.dropped = 0
        """Frames and pieces of sound that came faster than they could be compressed."""
        self._changed = Condition()
        self._queue: deque[_Pushed] = deque()
        self._places: list[tuple[float, str | None]] = []
        self._bytes, self._cutting = 0, False
        self._thread: Thread | None = None
        self._origin: float | None = None
        self._heard_until = self._framed_at = self._sent_at = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.flush() if kind is None else self.stop()

    @property
    def status(self) -> str:
        return "live" if time.monotonic() - self._sent_at < 2 * LONGEST_SECONDS else "idle"

    @property
    def was_pushed_to(self) -> bool:
        return self._heard_until > -math.inf or self._framed_at > -math.inf

    def push(
        self,
        *,
        frame: Any = None,
        audio: Any = None,
        at: When | float | None = None,
        place: str | None = None,
        rate: int = SAMPLE_RATE,
    ) -> None:
        """Copy an RGB frame, a piece of sound or both, and return. `at` is when they begin; `place` holds from then."""
        if frame is None and audio is None and place is None:
            raise UsageError("give a frame, audio or a place")
        if not LEAST_RATE <= (rate := int(rate)) <= MOST_RATE:
            raise UsageError(f"rate must be from {LEAST_RATE:,} to {MOST_RATE:,} samples a second")
        picture, sound = None if frame is None else as_picture(frame), None if audio is None else as_sound(audio)
        seconds = 0 if sound is None else len(sound) / rate
        place, given = place and checked_name(place), self._time(at)
        with self._changed:
            start = self._by_our_clock(seconds) if given is None else given
            if place is not None and place != next((name for _, name in reversed(self._places)), None):
                self._places.append((start, place or None))
            if picture is not None:
                spare = 0 <= start - self._framed_at < FRAME_SECONDS - 0.01
                if self._queued(_Pushed(start, picture), picture, THINNED_BYTES if spare else MOST_FRAME_BYTES):
                    self._framed_at = start
            if sound is not None and len(sound):
                self._queued(_Pushed(start, None, sound, rate), sound, MOST_BYTES)
                self._heard_until = start + seconds
            self._sent_at = time.monotonic()

    def add(self, clip: StrPath, *, at: When | float | None = None, place: str | None = None) -> float:
        """Queue a short recording, which began `at`, or else has just ended. It is copied. Returns its seconds."""
        path, given, place = absolute(clip), self._time(at), place and checked_name(place)
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        stated = Recording(path).seconds or 0
        start = time.time() - stated if given is None else given
        clipper, takes = self.keeper.clipper(), []
        with closing(Feed(open_file(path), start)) as feed:
            for piece in feed.pieces():
                if max(stated, piece.at - start) > LONGEST_ADDED_SECONDS:
                    raise InputError(f"a clip may last {LONGEST_ADDED_SECONDS} seconds; watch a longer one as a file")
                takes += clipper.add(piece)
        if not (takes := takes + clipper.flush()):
            raise InputError("it is damaged, or holds nothing for the senses that are on")
        for take in takes:
            self.keeper.keep(take, places=[(-math.inf, place)] if place else ())
        self._sent_at = time.monotonic()
        return round(sum(take.seconds for take in takes), 3)

    def flush(self) -> None:
        """Wait until all that was sent is remembered, conclusions included. The stream stays open."""
        self.stop()
        if error := self.error:
            self.error = None
            raise SeenitError(f"{self.keeper.name}: {error}")
        self._wait(self.keeper.name)

    close = flush

    def stop(self) -> None:
        """Put what is held on disk, where it stays queued, and do not wait for it to be perceived."""
        with self._changed:
            thread, self._cutting = self._thread, self._thread is not None
            self._changed.notify()
        if thread:
            thread.join()

    def _time(self, at: When | float | None) -> float | None:
        if at is None or not isinstance(at, Real):
            return None if at is None else parse_time(at)  # type: ignore[arg-type]
        if not 0 <= (seconds := float(at)) < _MOST_EPOCH:
            raise UsageError(f"at must be a time, or a number of seconds, not {at}")
        if seconds < _LEAST_EPOCH and self._origin is None:
            self._origin = time.time() - seconds
        return seconds + ((self._origin or 0) if seconds < _LEAST_EPOCH else 0)

    def _by_our_clock(self, seconds: float) -> float:
        start = time.time() - seconds
        return self._heard_until if start < self._heard_until + (LATE_SOUND_SECONDS if seconds else 0) else start

    def _queued(self, pushed: _Pushed, array: Picture | Sound, most: int) -> bool:
        if self._bytes >= most:
            self.dropped += 1
            return False
        self._queue.append(pushed)
        self._bytes += array.nbytes
        self._changed.notify()
        if self._thread is None:
            self._thread = Thread(target=self._compress, daemon=True)
            self._thread.start()
        return True

    def _compress(self) -> None:
        """Runs for as long as pushes keep coming."""
        clipper, resampler, packer, patience = self.keeper.clipper(), Resampler(), Packer(), 0.0
        try:
            while pushed := self._next(IDLE_SECONDS + patience):
                if pushed.sound is not None:
                    pieces = resampler.pushed(pushed.at, pushed.sound, pushed.rate)
                    patience = min(LONGEST_SECONDS, len(pushed.sound) / pushed.rate)
                elif pushed.frame is not None:
                    pieces = packer.pushed(pushed.at, pushed.frame)
                self._keep(take for piece in pieces for take in clipper.add(piece))
            self._keep(clipper.flush())
        finally:
            with self._changed:
                self._thread = Thread(target=self._compress, daemon=True) if self._queue else None
                self._cutting = False
                if self._thread:
                    self._thread.start()

    def _next(self, patience: float) -> _Pushed | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._queue or self._cutting, patience) or not self._queue:
                return None
            pushed = self._queue.popleft()
            self._bytes -= sum(array.nbytes for array in (pushed.frame, pushed.sound) if array is not None)
            return pushed

    def _keep(self, takes: Iterable[Take]) -> None:
        for take in takes:
            with self._changed:
                del self._places[: max(0, sum(since <= take.at for since, _ in self._places) - 1)]
                places = list(self._places)
            try:
                self.keeper.keep(take, places=places)
            except SeenitError as failure:
                self.error = f"a clip was lost: {failure}"
                self._progress.note(f"{self.keeper.name}: {self.error}")
