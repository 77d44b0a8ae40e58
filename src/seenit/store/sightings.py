"""Sightings, and the mentions and votes that tie them to each other and to memories."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from seenit.observations import GRAPH, Event, Pose, Sighting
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

    @classmethod
    def standing_for(cls, sighting: Sighting, number: int) -> StoredSighting:
        """One that is not stored, for what reads only stored ones."""
        return cls(number, sighting.kind, 0, sighting.start, sighting.end, 0, True, None, sighting.extra)

    @cached_property
    def poses(self) -> list[Pose]:
        return [Pose(*pose) for pose in self.extra.get("poses", ())]

    def pose_at(self, time: float) -> Pose | None:
        time = round(time, 2)
        shown = self.poses[0].time <= time <= self.poses[-1].time
        return min(self.poses, key=lambda pose: abs(pose.time - time)) if shown else None


class Sample(NamedTuple):
    """A sighting as matching sees it."""

    vector: Floats
    certainty: float
    clear: bool
    source: int
    clip: int
    speaker: int | None = None
    """Which of its clip's speakers a turn sounded like, or which of its shots a place was seen in."""
    companion: int | None = None
    """The face that this voice came from, or the voice of this face."""
    companion_trusted: bool = True
    """False if a weak model made it, for which two entities may well be one person."""
    entity: int | None = None
    given: bool = False
    """An imported graph put it in that entity."""


class Mention(NamedTuple):
    memory_id: int
    role: str
    entity: int | None
    weight: float
    slot: int | None
    extra: dict[str, Any]
    """That of a name's or an object's sighting."""


class Sightings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, clip_id: int, sighting: Sighting, at: float, model: str | None) -> int:
        row = {"clear": sighting.clear, "certainty": sighting.certainty}
        sighting_id = self._add(sighting.kind, clip_id, sighting, at, sighting.extra, **row)
        if sighting.sample:
            self._db.insert("samples", sighting_id=sighting_id, data=sighting.sample)
        if model and len(sighting.vector):
            self.set_vector(sighting_id, model, sighting.vector)
        return sighting_id

    def add_name(self, kind: str, clip_id: int, event: Event, at: float, extra: dict[str, Any]) -> int:
        """A speaker tag or a mention. Its extra data has the name and the id of the event."""
        return self._add(kind, clip_id, event, at, extra, clear=True)

    def set_vector(self, sighting_id: int, model: str, vector: Floats) -> None:
        sql = "INSERT OR REPLACE INTO sighting_vectors SELECT id, ?, ? FROM sightings WHERE id = ?"
        self._db.run(sql, model, pack(vector), sighting_id)

    def remove(self, clip_id: int, kind: str) -> None:
        self._db.run("DELETE FROM sightings WHERE clip_id = ? AND kind = ?", clip_id, kind)

    def thin_ignored(self, most: int) -> None:
        """Of the turns whose words were left out, keep each voice's latest and those that corrections hold on to."""
        self._db.run(
            """DELETE FROM sightings WHERE id IN (
                   SELECT id FROM (
                       SELECT id, row_number() OVER (PARTITION BY entity_id ORDER BY clear DESC, id DESC) AS age
                       FROM sightings INDEXED BY ignored_turns LEFT JOIN assignments ON sighting_id = id
                       WHERE json_extract(extra, '$.ignored')
                   ) AS turn WHERE age > ? AND NOT EXISTS (SELECT 1 FROM anchors WHERE sighting_id = turn.id)
               )""",
            most,
        )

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

    def samples(self, sighting_ids: Iterable[int], kind: str, model: str, least_vote: float) -> dict[int, Sample]:
        """Those that this model embedded, oldest first."""
        companion = """(SELECT entity_id FROM votes JOIN assignments ON assignments.sighting_id = votes.{}
                        WHERE votes.{} = this.id AND method = 'lips' AND weight >= ?1 ORDER BY weight DESC)"""
        rows = self._db.run(
            f"""SELECT this.id, vector, certainty, clear, source_id, clip_id,
                    iif(kind = 'face', NULL, json_extract(extra, '$.speaker')),
                    iif(kind = 'face', {companion.format("voice_id", "sighting_id")},
                        {companion.format("sighting_id", "voice_id")}),
                    (SELECT min(doubt) > 0 FROM scales WHERE model IN (SELECT model FROM entities WHERE kind = ?2)),
                    (SELECT entity_id FROM assignments WHERE sighting_id = this.id),
                    (SELECT kind = '{GRAPH}' FROM sources WHERE id = source_id)
                FROM sightings AS this CROSS JOIN sighting_vectors ON sighting_id = this.id AND model = ?3
                JOIN clips ON clips.id = clip_id WHERE this.id IN {LIST} ORDER BY this.id""",
            *(least_vote, "voice" if kind == "face" else "face", model, listed(sighting_ids)),
        )
        vectors = unpack([row[1] for row in rows])
        return {row[0]: Sample(vector, *row[2:]) for row, vector in zip(rows, vectors, strict=True)}

    def unassigned(self, kind: str, among_latest: int, up_to: int) -> list[int]:
        return self._db.column(
            """SELECT id FROM (SELECT id FROM sightings WHERE kind = ? AND id <= ? ORDER BY id DESC LIMIT ?)
               WHERE id NOT IN (SELECT sighting_id FROM assignments)""",
            *(kind, up_to, among_latest),
        )

    def apart(self, sighting_ids: Iterable[int]) -> list[tuple[int, int]]:
        return self._db.run(f"SELECT * FROM apart WHERE sighting_id IN {LIST}", listed(sighting_ids))

    def set_apart(self, one: int, other: int) -> None:
        self._db.run("INSERT OR IGNORE INTO apart VALUES (?1, ?2), (?2, ?1)", one, other)

    def not_embedded_by(self, kind: str, model: str) -> list[int]:
        sql = "SELECT id FROM sightings JOIN sighting_vectors ON sighting_id = id WHERE kind = ? AND model != ?"
        return self._db.column(sql, kind, model)

    def untie(self, clip_id: int, table: Literal["mentions", "name_votes"]) -> None:
        """Remove what a clip's memories cast there, as far as it can be cast again."""
        again = "NOT by_model" if table == "name_votes" else "1"
        sql = f"DELETE FROM {table} WHERE {again} AND memory_id IN (SELECT id FROM memories WHERE clip_id = ?)"
        self._db.run(sql, clip_id)

    def mention(self, memory_id: int, sighting_id: int, role: str, weight: float, slot: int | None) -> None:
        self._db.run("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", memory_id, sighting_id, role, weight, slot)

    def set_votes(self, voice: StoredSighting, method: str, weights: dict[int, float]) -> None:
        self._db.run("DELETE FROM votes WHERE voice_id = ? AND method = ?", voice.id, method)
        for sighting_id, weight in weights.items():
            if weight:
                self.vote(voice.id, sighting_id, method, weight, voice.at)

    def vote(self, voice_id: int, sighting_id: int, method: str, weight: float, at: float) -> None:
        self._db.run("INSERT OR IGNORE INTO votes VALUES (?, ?, ?, ?, ?)", voice_id, sighting_id, method, weight, at)

    def vote_name(
        self, memory_id: int, sighting_id: int, name: str, weight: float, at: float, *, by_model: bool = False
    ) -> None:
        sql = "INSERT OR IGNORE INTO name_votes VALUES (?, ?, ?, ?, ?, ?)"
        self._db.run(sql, memory_id, sighting_id, name, weight, at, by_model)

    def speakers(self, memory_ids: Iterable[int]) -> dict[int, int]:
        """The sighting that each of these was spoken in."""
        sql = f"SELECT memory_id, sighting_id FROM mentions WHERE role = 'speaker' AND memory_id IN {LIST}"
        return dict(self._db.run(sql, listed(memory_ids)))

    def mentioned(self, memory_ids: Iterable[int]) -> list[Mention]:
        """The most prominent first."""
        rows = self._db.run(
            f"""SELECT memory_id, role, entity_id, weight, slot,
                    iif(role IN ('named', 'object'), (SELECT extra FROM sightings WHERE id = sighting_id), NULL)
                FROM mentions LEFT JOIN assignments USING (sighting_id)
                WHERE memory_id IN {LIST} ORDER BY weight DESC, sighting_id""",
            listed(memory_ids),
        )
        return [Mention(*row[:-1], json.loads(row[-1]) if row[-1] else {}) for row in rows]  # type: ignore[call-arg]

    def _add(
        self, kind: str, clip_id: int, span: Sighting | Event, at: float, extra: dict[str, Any], **row: Any
    ) -> int:
        row |= {"start": span.start, "end": span.end, "at": at, "extra": json.dumps(extra)}
        return self._db.insert("sightings", kind=kind, clip_id=clip_id, **row)
