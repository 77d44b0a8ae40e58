"""Sightings, and the mentions and votes that tie them to each other and to memories."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from seenit.observations import Event, Pose, Sighting
from seenit.store.database import LIST, Database, listed
from seenit.store.vectors import pack, unpack

if TYPE_CHECKING:
    from seenit.arrays import Floats


@dataclass(frozen=True)
class StoredSighting:
    id: int
    kind: str
    clip_id: int
    start: float
    end: float
    at: float
    clear: bool
    entity_id: int | None
    extra: dict[str, Any]

    @cached_property
    def poses(self) -> list[Pose]:
        return [Pose(*pose) for pose in self.extra.get("poses", ())]


class Sightings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, clip_id: int, sighting: Sighting, at: float, model: str) -> int:
        sighting_id = self._add(sighting.kind, clip_id, sighting, at, sighting.clear, sighting.extra)
        self._db.insert("samples", sighting_id=sighting_id, data=sighting.sample)
        self.set_vector(sighting_id, model, sighting.vector)
        return sighting_id

    def add_tag(self, clip_id: int, memory_id: int, event: Event, at: float) -> int:
        return self._add("tag", clip_id, event, at, True, {"name": event.tag, "event": memory_id})

    def set_vector(self, sighting_id: int, model: str, vector: Floats) -> None:
        sql = "INSERT OR REPLACE INTO sighting_vectors SELECT id, ?, ? FROM sightings WHERE id = ?"
        self._db.run(sql, model, pack(vector), sighting_id)

    def remove(self, clip_id: int, kind: str) -> None:
        self._db.run("DELETE FROM sightings WHERE clip_id = ? AND kind = ?", clip_id, kind)

    def in_clip(self, clip_id: int) -> list[StoredSighting]:
        rows = self._db.run(
            """SELECT id, kind, clip_id, start, end, at, clear, entity_id, extra
               FROM sightings LEFT JOIN assignments ON sighting_id = id WHERE clip_id = ? ORDER BY start, id""",
            clip_id,
        )
        return [StoredSighting(*row[:-1], json.loads(row[-1])) for row in rows]  # type: ignore[call-arg]

    def clips_with(self, kind: str) -> list[int]:
        return self._db.column("SELECT DISTINCT clip_id FROM sightings WHERE kind = ? ORDER BY clip_id", kind)

    def sample(self, sighting_id: int) -> bytes | None:
        return self._db.value("SELECT data FROM samples WHERE sighting_id = ?", sighting_id)

    def vector(self, sighting_id: int, model: str) -> Floats | None:
        sql = "SELECT vector FROM sighting_vectors WHERE sighting_id = ? AND model = ?"
        blobs = self._db.column(sql, sighting_id, model)
        return unpack(blobs)[0] if blobs else None

    def not_embedded_by(self, kind: str, model: str) -> list[int]:
        sql = "SELECT id FROM sightings JOIN sighting_vectors ON sighting_id = id WHERE kind = ? AND model != ?"
        return self._db.column(sql, kind, model)

    def untie(self, clip_id: int) -> None:
        sightings = "(SELECT id FROM sightings WHERE clip_id = ?)"
        for table in ("mentions", "votes", "name_votes"):
            self._db.run(f"DELETE FROM {table} WHERE sighting_id IN {sightings}", clip_id)

    def mention(self, memory_id: int, sighting_id: int, role: str, weight: float) -> None:
        self._db.insert("mentions", memory_id=memory_id, sighting_id=sighting_id, role=role, weight=weight)

    def vote(self, voice_id: int, sighting_id: int, weight: float, at: float) -> None:
        self._db.insert("votes", voice_id=voice_id, sighting_id=sighting_id, weight=weight, at=at)

    def vote_name(self, memory_id: int, sighting_id: int, name: str, weight: float, at: float) -> None:
        self._db.insert("name_votes", memory_id=memory_id, sighting_id=sighting_id, name=name, weight=weight, at=at)

    def mentioned(self, memory_ids: Iterable[int]) -> list[tuple[int, str, int]]:
        """Memory, role and entity, the most prominent first."""
        return self._db.run(
            f"""SELECT memory_id, role, entity_id FROM mentions JOIN assignments USING (sighting_id)
                WHERE memory_id IN {LIST} ORDER BY weight DESC""",
            listed(memory_ids),
        )

    def _add(
        self, kind: str, clip_id: int, span: Sighting | Event, at: float, clear: bool, extra: dict[str, Any]
    ) -> int:
        row = {"start": span.start, "end": span.end, "at": at, "clear": clear, "extra": json.dumps(extra)}
        return self._db.insert("sightings", kind=kind, clip_id=clip_id, **row)
