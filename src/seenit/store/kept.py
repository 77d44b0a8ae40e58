"""Live clips: their recordings, which lie in a folder beside the memory, and what is left to perceive of them."""

import json
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from seenit.errors import StoreError
from seenit.paths import clips_folder
from seenit.results import Gap
from seenit.store.database import LIST, Database, listed
from seenit.store.scope import Scope
from seenit.times import local_time

Queue = Literal["to_hear", "to_see"]
_OF_CLIPS = "JOIN clips ON clips.id = clip_id JOIN sources ON sources.id = source_id"
_DONE = "to_hear IS NULL AND to_see IS NULL"


class Waiting(NamedTuple):
    clip_id: int
    senses: frozenset[str]
    language: str | None
    queued_at: float
    source: str
    source_id: int
    number: int
    start: float
    end: float


class Kept:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        clip_id: int,
        mp4: bytes,
        to_hear: Iterable[str],
        to_see: Iterable[str],
        language: str | None,
        frames: Sequence[float] = (),
    ) -> None:
        """Within a write, so that no sweep comes between the file and its row. `frames` are their offsets."""
        queued = {"to_hear": _queued(to_hear), "to_see": _queued(to_see), "queued_at": time.time()}
        shown = {"first_frame": min(frames, default=None), "last_frame": max(frames, default=None)}
        self._db.insert("kept", clip_id=clip_id, bytes=len(mp4), language=language, **queued, **shown)
        self.put_file(clip_id, mp4)

    def put_file(self, clip_id: int, mp4: bytes) -> None:
        file = self._path(clip_id)
        try:
            file.parent.mkdir(mode=0o700, exist_ok=True)
            file.touch(mode=0o600)
            file.write_bytes(mp4)
        except OSError as error:
            raise StoreError(f"{file.parent}: {error.strerror}") from error

    def file(self, clip_id: int) -> Path | None:
        return self._path(clip_id) if self._db.value("SELECT 1 FROM kept WHERE clip_id = ?", clip_id) else None

    def waiting(self, queue: Queue) -> list[Waiting]:
        """Oldest first."""
        rows = self._db.run(
            f"""SELECT clip_id, {queue}, language, queued_at, name, source_id, number, start, end
                FROM kept INDEXED BY kept_{queue} {_OF_CLIPS} WHERE {queue} NOT NULL ORDER BY clip_id"""
        )
        return [Waiting(clip_id, frozenset(json.loads(senses)), *rest) for clip_id, senses, *rest in rows]

    def leave(self, clip_id: int, queue: Queue, senses: Iterable[str]) -> None:
        """Say which senses are still to run."""
        self._db.run(f"UPDATE kept SET {queue} = ? WHERE clip_id = ?", _queued(senses), clip_id)

    def unconcluded(self) -> list[tuple[int, str]]:
        """Clips of streams whose facts are queued, with their sources, oldest first."""
        sql = f"SELECT clip_id, name FROM progress INDEXED BY queue {_OF_CLIPS} WHERE NOT done AND kind = 'stream'"
        return self._db.run(f"{sql} ORDER BY clip_id")

    def showing(self, source_id: int, start: float, end: float) -> list[int]:
        """Those whose files hold any frame from this stretch, shown or hidden."""
        return self._db.column(
            """SELECT clip_id FROM clips JOIN kept ON clip_id = id
               WHERE source_id = ? AND first_frame < ? AND last_frame >= ?""",
            *(source_id, max(end, start + 1e-3), start),
        )

    def size(self) -> int:
        return self._db.value("SELECT coalesce(sum(bytes), 0) FROM kept")

    def oldest(self, size: int, *, done: bool) -> list[int]:
        """As few clips as hold this many bytes: of those that are `done` with, or of those that are not."""
        clips: list[int] = []
        sql = f"SELECT clip_id, bytes FROM kept WHERE clip_id > ? AND ({_DONE}) = ? ORDER BY clip_id LIMIT 1"
        while size > 0 and (rows := self._db.run(sql, clips[-1] if clips else 0, done)):
            clips.append(rows[0][0])
            size -= rows[0][1]
        return clips

    def before(self, at: float) -> list[int]:
        return self._db.column(f"SELECT clip_id FROM kept {_OF_CLIPS} WHERE {_DONE} AND began_at + end < ?", at)

    def remove(self, clip_ids: list[int]) -> None:
        """The recordings alone go. What was remembered of them stays."""
        self._db.run(f"DELETE FROM kept WHERE clip_id IN {LIST}", listed(clip_ids))
        for clip_id in clip_ids:
            self._path(clip_id).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Delete the files that lost their rows. Call it in a write of its own, after the one that removed them."""
        held = {f"{clip_id}.mp4" for clip_id in self._db.column("SELECT clip_id FROM kept")}
        for file in clips_folder(self._db.path).glob("*.mp4"):
            if file.name not in held:
                file.unlink(missing_ok=True)

    def add_gap(self, source_id: int, start: float, end: float, reason: str) -> None:
        """One that carries on from another, for the same reason, lengthens it."""
        sql = "UPDATE gaps SET end = ? WHERE source_id = ? AND reason = ? AND abs(end - ?) < 0.5"
        self._db.run(sql, end, source_id, reason, start)
        if not self._db.value("SELECT changes()"):
            self._db.insert("gaps", source_id=source_id, start=start, end=end, reason=reason)

    def gaps(self, scope: Scope) -> list[Gap]:
        rows = self._db.run(
            f"""SELECT name, began_at + start AS since, began_at + end AS until, reason
                FROM gaps JOIN sources ON id = source_id WHERE (? OR source_id IN {LIST})
                AND until > coalesce(?, until - 1) AND since < coalesce(?, since + 1) ORDER BY since""",
            *(scope.sources is None, listed(scope.sources or ()), scope.after, scope.before),
        )
        return [Gap(name, local_time(since), local_time(until), reason) for name, since, until, reason in rows]

    def _path(self, clip_id: int) -> Path:
        return clips_folder(self._db.path) / f"{clip_id}.mp4"


def _queued(senses: Iterable[str]) -> str | None:
    return listed(chosen) if (chosen := sorted(senses)) else None
