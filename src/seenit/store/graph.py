"""Rows that only a view of the graph itself reads."""

import json
import struct
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from seenit.store.database import LIST, Database, listed
from seenit.store.scope import Scope, condition_for


class TextRow(NamedTuple):
    weight: float
    polarity: int | None
    language: str
    model: str | None
    vector: list[float] | None


class EntityRow(NamedTuple):
    id: int
    kind: str
    model: str | None
    sightings: int
    first_at: float
    last_at: float
    mean: list[float] | None
    clips: list[int]
    sample: bytes | None
    extra: dict[str, Any]
    """That of its best sighting, which the sample is also of."""


class Poll(NamedTuple):
    """The votes between a voice and a face or tag."""

    pair: tuple[int, int]
    total: float
    favoured: bool
    """By any of them."""
    turns: list[int]
    """The one that cast each vote, in the order stored."""


class VoteRow(NamedTuple):
    voice: int
    other: int
    turn: int
    method: str
    weight: float
    clip: int
    source: str
    at: float
    start: float
    end: float
    other_start: float
    other_end: float
    """The offsets of the turn, and then those of the face track or the tagged line."""


class GraphRows:
    def __init__(self, database: Database) -> None:
        self._db = database

    def texts(self, memory_ids: Iterable[int]) -> dict[int, TextRow]:
        rows = self._db.run(
            f"""SELECT id, weight, polarity, language,
                       coalesce(english.model, other.model), coalesce(english.vector, other.vector)
                FROM memories LEFT JOIN memory_vectors AS english ON english.memory_id = id
                LEFT JOIN multilingual_vectors AS other ON other.memory_id = id WHERE id IN {LIST}""",
            listed(memory_ids),
        )
        return {row[0]: TextRow._make((*row[1:-1], _numbers(row[-1]))) for row in rows}

    def entities(self, entity_ids: Iterable[int], before: float) -> list[EntityRow]:
        """Those sighted before a time, oldest first."""
        rows = self._db.run(
            f"""WITH sighted AS MATERIALIZED (
                    SELECT entity_id, count(*) AS number, min(at) AS first, max(at) AS last,
                           json_group_array(DISTINCT clip_id) AS clips, (
                        SELECT id FROM assignments AS own CROSS JOIN sightings ON id = own.sighting_id
                        WHERE own.entity_id = assignments.entity_id AND at < ?1
                        ORDER BY id IN (SELECT sighting_id FROM samples) DESC, clear DESC, certainty DESC, id
                    ) AS best
                    FROM assignments CROSS JOIN sightings ON id = sighting_id
                    WHERE at < ?1 AND entity_id IN {LIST} GROUP BY entity_id
                )
                SELECT entity_id, entities.kind, model, number, first, last, mean, clips, data, extra
                FROM sighted JOIN entities ON entities.id = entity_id JOIN sightings ON sightings.id = best
                LEFT JOIN samples ON sighting_id = best ORDER BY entity_id""",
            *(before, listed(entity_ids)),
        )
        return [
            EntityRow._make((*row, _numbers(mean), sorted(json.loads(clips)), sample, json.loads(extra)))
            for *row, mean, clips, sample, extra in rows
        ]

    def kinds(self) -> dict[int, str]:
        return dict(self._db.run("SELECT id, kind FROM entities"))

    def entity_of(self, sighting_id: int) -> int | None:
        return self._db.value("SELECT entity_id FROM assignments WHERE sighting_id = ?", sighting_id)

    def sighted(self, scope: Scope, clip: int | None = None) -> list[tuple[int, int]]:
        """Each entity that was sighted in scope, with each clip that it was in."""
        condition, values = condition_for(replace(scope, entities=None, language=None))
        if scope.entities is not None:
            condition, values = f"{condition} AND entity_id IN {LIST}", [*values, listed(scope.entities)]
        if clip is not None:
            condition, values = f"{condition} AND clip_id = ?", [*values, clip]
        sql = "SELECT DISTINCT entity_id, clip_id FROM assignments JOIN sightings ON id = sighting_id"
        return self._db.run(f"{sql} WHERE {condition}", *values)

    def clips(self, clip_ids: Iterable[int]) -> list[tuple[int, str, float, float, float]]:
        """Id, source, offsets and time, oldest first. Typed lines bring their own times, which their source lacks."""
        return self._db.run(
            f"""SELECT clips.id, name, start, end, coalesce(
                    (SELECT min(at - memories.start) FROM memories WHERE clip_id = clips.id), began_at
                ) + start FROM clips JOIN sources ON sources.id = source_id WHERE clips.id IN {LIST} ORDER BY 5, 1""",
            listed(clip_ids),
        )

    def memories(self, scope: Scope) -> list[tuple[int, str, int]]:
        """Id, kind and clip, the latest first."""
        condition, values = condition_for(scope)
        return self._db.run(
            f"SELECT id, kind, clip_id FROM memories WHERE {condition} ORDER BY at DESC, id DESC", *values
        )

    def polls(self, entity_ids: Iterable[int], worth: Mapping[str, float], before: float) -> list[Poll]:
        """For each pair that has one of these in it. `worth` is as for `Tallies.votes`."""
        ours = "IN (SELECT value FROM json_each(?1))"
        rows = self._db.run(
            f"""SELECT voice, other, sum(weight * json_extract(?2, '$.' || method)), max(weight) > 0,
                       json_group_array(voice_id) FROM (
                    SELECT turn.entity_id AS voice, track.entity_id AS other, votes.* FROM assignments AS turn
                    CROSS JOIN votes ON voice_id = turn.sighting_id
                    CROSS JOIN assignments AS track ON track.sighting_id = votes.sighting_id WHERE voice {ours}
                    UNION ALL
                    SELECT turn.entity_id AS voice, track.entity_id AS other, votes.* FROM assignments AS track
                    CROSS JOIN votes ON votes.sighting_id = track.sighting_id
                    CROSS JOIN assignments AS turn ON turn.sighting_id = voice_id
                    WHERE other {ours} AND NOT voice {ours}
                ) WHERE +method IN (SELECT key FROM json_each(?2)) AND at < ?3 GROUP BY 1, 2""",
            *(listed(entity_ids), json.dumps(worth), before),
        )
        return [Poll._make((row[:2], *row[2:-1], sorted(json.loads(row[-1])))) for row in rows]

    def votes(self, turn_ids: Iterable[int], methods: Iterable[str], before: float) -> list[VoteRow]:
        """Those that these turns cast, oldest first."""
        rows = self._db.run(
            f"""SELECT voice.entity_id, other.entity_id, voice_id, method, weight, turn.clip_id, name, votes.at,
                       turn.start, turn.end, track.start, track.end
                FROM votes CROSS JOIN assignments AS voice ON voice.sighting_id = voice_id
                CROSS JOIN assignments AS other ON other.sighting_id = votes.sighting_id
                JOIN sightings AS turn ON turn.id = voice_id JOIN sightings AS track ON track.id = votes.sighting_id
                JOIN clips ON clips.id = turn.clip_id JOIN sources ON sources.id = source_id
                WHERE voice_id IN {LIST} AND +method IN {LIST} AND votes.at < ?
                ORDER BY votes.at, track.start, method""",
            *(listed(turn_ids), listed(methods), before),
        )
        return list(map(VoteRow._make, rows))

    def speech_in(self, clip_ids: Iterable[int]) -> list[int]:
        return self._db.column(
            f"SELECT id FROM memories WHERE sense = 'speech' AND clip_id IN {LIST}", listed(clip_ids)
        )

    def memory_kinds(self, memory_ids: Iterable[int]) -> dict[int, str]:
        return dict(self._db.run(f"SELECT id, kind FROM memories WHERE id IN {LIST}", listed(memory_ids)))


def _numbers(vector: bytes | None) -> list[float] | None:
    return list(map(_number, struct.unpack(f"<{len(vector) // 2}H", vector))) if vector else None


@cache
def _number(bits: int) -> float:
    """Five digits tell any two float16 values apart. Sharing them saves three quarters of a large graph's memory."""
    return float(f"{struct.unpack('<e', bits.to_bytes(2, 'little'))[0]:.5g}")
