"""What `forget` leaves behind, so that watching a source again brings nothing back."""

import math
import time
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from seenit.observations import GRAPH
from seenit.store.database import Database
from seenit.store.memories import StoredMemory

# Sources whose lines need have no offsets.
TEXT_KINDS = ("notes", "transcript", GRAPH)


class Stretch(NamedTuple):
    start: float
    end: float

    def meets(self, start: float, end: float) -> bool:
        """Two that only touch do not meet, unless one is an instant, such as a photo."""
        shared = min(end, self.end) - max(start, self.start)
        return shared > 0 or (shared == 0 and (start == end or self.start == self.end))


class Forebear(NamedTuple):
    """A content that was forgotten, in part if it still has a source, and that a longer file may begin with."""

    size: int
    fingerprint: str
    seconds: float
    lines: int | None
    source_id: int | None


class Markers:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, source_id: int, stretches: Iterable[Stretch]) -> None:
        joined: list[Stretch] = []
        for stretch in sorted(set(stretches)):
            if joined and stretch.start <= joined[-1].end:
                joined[-1] = Stretch(joined[-1].start, max(joined[-1].end, stretch.end))
            else:
                joined.append(stretch)
        for start, end in joined:
            self._db.insert("markers", source_id=source_id, start=start, end=end)
        self._db.run("UPDATE sources SET lines = NULL WHERE id = ? AND finished = '[]'", source_id)

    def bar_facts(self, event_id: int) -> None:
        self._db.run(
            """INSERT INTO markers SELECT source_id, memories.start, memories.end, 'facts', memories.id
               FROM memories JOIN clips ON clips.id = clip_id WHERE memories.id = ?""",
            event_id,
        )

    def bars_facts(self, event: StoredMemory) -> bool:
        rows = self._db.run(
            """SELECT markers.start, markers.end, event_id, kind FROM clips JOIN markers USING (source_id)
               JOIN sources ON sources.id = source_id WHERE clips.id = ? AND sense = 'facts'""",
            event.clip_id,
        )
        return any(
            stated_in == event.id or (kind not in TEXT_KINDS and Stretch(start, end).meets(event.start, event.end))
            for start, end, stated_in, kind in rows
        )

    def within(self, source_id: int, start: float = -math.inf, end: float = math.inf) -> list[Stretch]:
        """What is forgotten of this part of a source. A stream that goes on under a forgotten name has no past."""
        rows = self._db.run("SELECT start, end FROM markers WHERE source_id = ? AND sense IS NULL", source_id)
        sql = "SELECT name, began_at FROM sources WHERE id = ? AND kind = 'stream'"
        for name, began_at in self._db.run(sql, source_id):
            rows += self.of_stream(name, began_at)
        return [stretch for stretch in map(Stretch._make, rows) if stretch.meets(start, end)]

    def of_stream(self, name: str, began_at: float) -> list[Stretch]:
        sql = "SELECT ?, at - ? FROM tombstones WHERE name_check = ? AND kind = 'stream'"
        return list(map(Stretch._make, self._db.run(sql, -math.inf, began_at, name_check(name))))

    def count(self, source_id: int | None) -> int:
        return self._db.value("SELECT count(*) FROM markers WHERE source_id = ?", source_id)

    def is_gone(self, source_id: int) -> bool:
        return not self._db.value("SELECT 1 FROM sources WHERE id = ?", source_id)

    def bury(self, source_id: int) -> None:
        """Call it before the source is removed."""
        ((name, kind, began_at),) = self._db.run("SELECT name, kind, began_at FROM sources WHERE id = ?", source_id)
        self._db.run(
            """REPLACE INTO tombstones
               SELECT ?, kind, coalesce(known.fingerprint, ?), iif(known.fingerprint = sources.fingerprint, size, NULL),
                      seconds, iif(finished = '[]', NULL, lines), ?
               FROM sources LEFT JOIN fingerprints AS known ON source_id = id
               WHERE id = ? AND (known.fingerprint NOT NULL OR kind IN ('stream', 'notes', 'enrolment'))""",
            *(name_check(name), None if kind == "stream" else birthmark(name, began_at), time.time(), source_id),
        )

    def is_buried(self, fingerprint: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM tombstones WHERE fingerprint = ?", fingerprint))

    def forebears(self, name: str, kind: str, size: int) -> list[Forebear]:
        """The longest first. Each costs a reading of the file, so a recording's are only those that had its path."""
        rows = self._db.run(
            """SELECT size, fingerprint, seconds, lines, NULL FROM tombstones
               WHERE kind = ?2 AND size < ?3 AND (name_check = ?1 OR kind = 'transcript')
               UNION ALL SELECT size, fingerprint, seconds, lines, id FROM sources
               WHERE kind = ?2 AND size < ?3 AND kind = 'transcript' AND id IN (SELECT source_id FROM markers)
               ORDER BY 1 DESC""",
            *(name_check(name), kind, size),
        )
        return list(map(Forebear._make, rows))

    def inherit(self, source_id: int, forebear: Forebear) -> None:
        """All that the forebear held is either forgotten or stored already."""
        self.add(source_id, [Stretch(0, forebear.seconds)])
        self.set_lines(source_id, forebear.lines)

    def lines(self, source_id: int) -> int | None:
        return self._db.value("SELECT lines FROM sources WHERE id = ?", source_id)

    def set_lines(self, source_id: int, lines: int | None) -> None:
        self._db.run("UPDATE sources SET lines = ? WHERE id = ?", lines, source_id)


def birthmark(name: str, began_at: float) -> str:
    """It stands in for the fingerprint of notes or an enrolment, which only an earlier export could bring back."""
    return f"{name_check(name)} at {began_at!r}"


def name_check(name: str) -> int:
    return zlib.crc32(name.encode())
