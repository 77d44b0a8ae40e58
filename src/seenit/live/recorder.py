"""Recording one stream or camera for as long as it is followed, and opening it again when it drops."""

import hashlib
import math
import queue
import re
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import Literal

from seenit.errors import InputError, SeenitError
from seenit.live.backoff import Backoff
from seenit.live.keeper import Keeper
from seenit.media.clipper import Take
from seenit.media.feeds import Feed
from seenit.media.pieces import Piece
from seenit.paths import uploads_folder
from seenit.progress import Progress
from seenit.sources.streams import Address

# What is held is cut after this long without a packet, so the words before a stall do not wait for its end.
IDLE_SECONDS, BURSTY_IDLE_SECONDS = 2, 12
MOST_PIECES_HELD = 2000
# A server that sends faster than the clock is read no further ahead than this.
FURTHEST_AHEAD_SECONDS = 30
_POLL_SECONDS = 0.2


class Recorder:
    def __init__(
        self, address: Address, keeper: Keeper, progress: Progress, on_saved: Callable[[Path], None], *, verify: bool
    ) -> None:
        self.kind, self.keeper = address.kind, keeper
        self.status: Literal["connecting", "live", "reconnecting", "ended"] = "connecting"
        self.error: str | None = None
        self.down_since: float | None = None
        """Until the gap is stored, with the first clip after it."""
        self.clips, self.seconds = 0, 0.0
        self._address, self._progress, self._on_saved, self._verify = address, progress, on_saved, verify
        self._dropped: str | None = None
        """Why the last connection was lost, until a clip has recorded the gap."""
        self._stopped = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """What is held is kept. A connection that is still being made is left to time out."""
        self._stopped.set()
        if self.status == "live":
            self._thread.join()

    def _run(self) -> None:
        backoff = Backoff()
        while not self._stopped.is_set():
            began = time.monotonic()
            try:
                self._connect()
                break
            except (SeenitError, OSError) as failure:
                if self.status != "reconnecting":
                    self._progress.note(f"{self.keeper.name}: {failure}")
                    self._dropped = str(failure)
                    self.down_since = self.down_since or time.time()
                self.error, self.status = str(failure), "reconnecting"
            self._stopped.wait(backoff.after(began))
        self.status = "ended"

    def _connect(self) -> None:
        with ExitStack() as unread:
            feeds = [unread.enter_context(closing(Feed.connect(i, verify=self._verify))) for i in self._address.inlets]
            if feeds[0].has_an_end:
                # A broadcast that is over turns into a recording, and that has been heard already.
                return None if self.clips else self._save(feeds[0])
            unread.pop_all()
        return self._record(feeds)

    def _save(self, feed: Feed) -> None:
        folder = uploads_folder(self.keeper.memory) / hashlib.sha256(self.keeper.name.encode()).hexdigest()[:16]
        stem = re.sub(r"[^\w-]+", "_", Path(self.keeper.name).stem)[:100]
        for each in (folder.parent, folder):
            each.mkdir(mode=0o700, exist_ok=True)
        (part := folder / ".part").touch(mode=0o600)
        try:
            feed.save(part)
            self._on_saved(part.replace(folder / f"{stem}.mkv"))
        finally:
            part.unlink(missing_ok=True)
        self.error = None

    def _record(self, feeds: list[Feed]) -> None:
        arrived: queue.Queue[Piece | InputError] = queue.Queue(MOST_PIECES_HELD)
        over, clipper, clock = Event(), self.keeper.clipper(), _Clock()
        for feed in feeds:
            Thread(target=_read, args=(feed, arrived, over), daemon=True).start()
        idle, last = BURSTY_IDLE_SECONDS if feeds[0].is_bursty else IDLE_SECONDS, time.monotonic()
        try:
            while not self._stopped.is_set():
                try:
                    piece = arrived.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    self._keep(clipper.flush() if time.monotonic() - last > idle else (), clock)
                    continue
                if isinstance(piece, InputError):
                    raise piece
                if self.status == "reconnecting":
                    self._progress.note(f"{self.keeper.name}: it is live again")
                self.status, self.error, last = "live", None, time.monotonic()
                self._stopped.wait(max(0, -clock.lateness(piece.at) - FURTHEST_AHEAD_SECONDS))
                self._keep(clipper.add(piece), clock)
        finally:
            over.set()
            self._keep(clipper.flush(), clock)

    def _keep(self, takes: Iterable[Take], clock: "_Clock") -> None:
        for take in takes:
            self.keeper.keep(replace(take, at=take.at + clock.correction()), missed=self._dropped)
            self._dropped = self.down_since = None
            self.clips, self.seconds = self.clips + 1, self.seconds + take.seconds


def _read(feed: Feed, arrived: "queue.Queue[Piece | InputError]", over: Event) -> None:
    def hand_over(item: Piece | InputError) -> bool:
        while not over.is_set():
            with suppress(queue.Full):
                arrived.put(item, timeout=_POLL_SECONDS)
                return True
        return False

    ending = InputError("the connection was closed")
    try:
        with closing(feed):
            all(map(hand_over, feed.pieces()))
    except InputError as failure:
        ending = failure
    finally:
        hand_over(ending)


class _Clock:
    """Holds a stream's own clock to ours. The packets that come soonest say how far apart the two are."""

    # Drift is made up a little at each clip. Only a stream that has lost this much time is moved at once.
    NUDGE_SECONDS, STEP_SECONDS = 0.01, 3

    def __init__(self) -> None:
        self._least = deque([math.inf], maxlen=6)
        self._correction: float | None = None

    def lateness(self, at: float) -> float:
        late = time.time() - at
        self._least[-1] = min(self._least[-1], late)
        return late

    def correction(self) -> float:
        """For the next clip."""
        target = min(self._least)
        self._least.append(math.inf)
        if self._correction is None or self.STEP_SECONDS < target - self._correction < math.inf:
            self._correction = target
        else:
            self._correction += max(-self.NUDGE_SECONDS, min(self.NUDGE_SECONDS, target - self._correction))
        return self._correction
