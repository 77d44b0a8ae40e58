"""Sources, their clips, and how far each sense has got."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from seenit.observations import GRAPH
from seenit.results import Source
from seenit.senses import SENSES
from seenit.store.database import LIST, Database, listed
from seenit.times import local_time

IMPORTED_CLIPS = f"(SELECT clips.id FROM sources CROSS JOIN clips ON source_id = sources.id WHERE kind = '{GRAPH}')"


@dataclass(frozen=True)
class StoredSource:
    id: int
    name: str
    kind: str
    began_at: float
    seconds: float
    first_timestamp: float
    size: int | None
    fingerprint: str | None
    subtitles: str | None
    finished: frozenset[str]


@dataclass(frozen=True)
class StoredClip:
    id: int
    source_id: int
    start: float
    end: float


class Sources:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, source_id: int) -> StoredSource:
        return self._where("id = ?", source_id)[0]

    def all(self) -> list[StoredSource]:
        return self._where("1")

    def named(self, name: str, kind: str | None = None) -> list[StoredSource]:
        """Oldest first. A path that was overwritten with another recording names several."""
        return self._where("name = ? AND kind = coalesce(?, kind)", name, kind)

    def with_fingerprint(self, fingerprint: str) -> StoredSource | None:
        found = self._where("id = (SELECT source_id FROM fingerprints WHERE fingerprint = ?)", fingerprint)
        return found[0] if found else None

    def ending_at(self, timestamp: float, tolerance: float) -> list[StoredSource]:
        return self._where("first_timestamp + seconds BETWEEN ? AND ?", timestamp - tolerance, timestamp + tolerance)

    def add(self, name: str, kind: str, began_at: float, first_timestamp: float = 0) -> int:
        return self._db.insert("sources", name=name, kind=kind, began_at=began_at, first_timestamp=first_timestamp)

    def set_content(self, source_id: int, size: int, fingerprint: str) -> None:
        self._db.run("INSERT OR REPLACE INTO fingerprints VALUES (?, ?)", fingerprint, source_id)
        sql = "UPDATE sources SET size = ?, fingerprint = ?, finished = '[]' WHERE id = ?"
        self._db.run(sql, size, fingerprint, source_id)

    def rename(self, source_id: int, name: str) -> None:
        self._db.run("UPDATE sources SET name = ? WHERE id = ?", name, source_id)

    def set_beginning(self, source_id: int, began_at: float) -> None:
        """Everything dated by the source moves with it."""
        shift = began_at - self.get(source_id).began_at
        clips = "(SELECT id FROM clips WHERE source_id = ?)"
        memories = f"(SELECT id FROM memories WHERE clip_id IN {clips})"
        for table, rows in {
            "memories": f"clip_id IN {clips}",
            "sightings": f"clip_id IN {clips}",
            "edges": f"from_id IN {memories}",
            "name_votes": f"memory_id IN {memories}",
            "votes": f"voice_id IN (SELECT id FROM sightings WHERE clip_id IN {clips})",
        }.items():
            self._db.run(f"UPDATE {table} SET at = at + ? WHERE {rows}", shift, source_id)
        self._db.run("UPDATE sources SET began_at = ? WHERE id = ?", began_at, source_id)

    def finish(self, source_id: int, senses: Iterable[str], subtitles: str | None = None) -> None:
        finished = listed(sorted(self.get(source_id).finished.union(senses)))
        sql = "UPDATE sources SET finished = ?, subtitles = coalesce(?, subtitles) WHERE id = ?"
        self._db.run(sql, finished, subtitles, source_id)

    def remove(self, source_id: int) -> None:
        self._db.run("DELETE FROM sources WHERE id = ?", source_id)

    def put_clip(self, source_id: int, number: int, start: float, end: float) -> int:
        self._db.run("UPDATE sources SET seconds = max(seconds, ?) WHERE id = ?", end, source_id)
        return self.clip_id(source_id, number) or self._db.insert(
            "clips", source_id=source_id, number=number, start=start, end=end
        )

    def clip_id(self, source_id: int, number: int | None) -> int | None:
        return self._db.value("SELECT id FROM clips WHERE source_id = ? AND number = ?", source_id, number)

    def clip(self, clip_id: int) -> StoredClip | None:
        rows = self._db.run("SELECT id, source_id, start, end FROM clips WHERE id = ?", clip_id)
        return StoredClip(*rows[0]) if rows else None

    def is_imported(self, clip_id: int) -> bool:
        sql = "SELECT kind FROM clips JOIN sources ON sources.id = source_id WHERE clips.id = ?"
        return self._db.value(sql, clip_id) == GRAPH

    def clips_around(self, clip_id: int) -> list[int]:
        """The clip, with those just before and after it."""
        return self._db.column(
            """SELECT other.id FROM clips AS this JOIN clips AS other USING (source_id)
               WHERE this.id = ? AND other.number BETWEEN this.number - 1 AND this.number + 1 ORDER BY other.number""",
            clip_id,
        )

    def clip_ids(self, source_id: int) -> list[int]:
        return self._db.column("SELECT id FROM clips WHERE source_id = ? ORDER BY number", source_id)

    def next_clip_number(self, source_id: int) -> int:
        return self._db.value("SELECT coalesce(max(number) + 1, 0) FROM clips WHERE source_id = ?", source_id)

    def remove_clips(self, clip_ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM clips WHERE id IN {LIST}", listed(clip_ids))

    def senses_run(self, clip_id: int | None) -> frozenset[str]:
        return frozenset(self._db.column("SELECT sense FROM progress WHERE clip_id = ?", clip_id))

    def mark(self, clip_id: int, sense: str, *, done: bool = True) -> None:
        self._db.run("INSERT OR REPLACE INTO progress VALUES (?, ?, ?)", clip_id, sense, done)

    def queued(self, source_id: int | None = None) -> list[int]:
        """Clips whose conclusions are still to be drawn."""
        return self._db.column(
            """SELECT clip_id FROM progress INDEXED BY queue JOIN clips ON clips.id = clip_id
               WHERE NOT done AND source_id = coalesce(?, source_id) ORDER BY clip_id""",
            source_id,
        )

    def is_queued(self, clip_id: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM progress WHERE clip_id = ? AND NOT done", clip_id))

    def summaries(self) -> list[Source]:
        rows = self._db.run(
            """SELECT source_id, count(DISTINCT clips.id), count(memories.id),
                      json_group_array(DISTINCT iif(sense IN ('speech', 'note'), language, NULL))
               FROM clips LEFT JOIN memories ON clip_id = clips.id GROUP BY source_id"""
        )
        contents = {source_id: rest for source_id, *rest in rows}
        summaries = []
        for source in sorted(self.all(), key=lambda source: source.began_at):
            clips, memories, languages = contents.get(source.id, (0, 0, "[]"))
            summaries.append(
                Source(
                    source=source.name,
                    kind=source.kind,  # type: ignore[arg-type]
                    at=local_time(source.began_at),
                    seconds=round(source.seconds, 3),
                    senses=[sense for sense in SENSES if sense in source.finished],
                    languages=sorted(filter(None, json.loads(languages))),
                    clips=clips,
                    memories=memories,
                )
            )
        return summaries

    def _where(self, condition: str, *values: Any) -> list[StoredSource]:
        rows = self._db.run(
            f"""SELECT id, name, kind, began_at, seconds, first_timestamp, size, fingerprint, subtitles, finished
                FROM sources WHERE {condition} ORDER BY id""",
            *values,
        )
        return [StoredSource(*row[:-1], frozenset(json.loads(row[-1]))) for row in rows]  # type: ignore[call-arg]
