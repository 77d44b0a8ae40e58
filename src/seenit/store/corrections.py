"""The user's corrections, and the sightings that they are anchored to."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from seenit.store.database import LIST, Database, listed

Action = Literal["name", "merge", "split", "add", "mark"]
Mark = Literal["own", "ignored"]
_SPOT = "json_quote(coalesce(json_extract(extra, '$.name'), json_extract(extra, '$.poses[0]')))"


class Part(NamedTuple):
    party: int
    number: int
    entity: int
    """The one that holds most of its anchors today."""
    kind: str


@dataclass(frozen=True)
class StoredCorrection:
    id: int
    action: Action
    summary: str
    name: str | None
    replaces: int | None
    source_id: int | None
    mark: Mark | None
    parts: list[Part]
    """In the order given. A name goes to the first."""

    def party(self, number: int) -> list[int]:
        return [part.entity for part in self.parts if part.party == number]


class Moment(NamedTuple):
    id: int
    kind: str
    start: float
    end: float
    spot: Any


class Corrections:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        action: Action,
        summary: str,
        parties: Sequence[Sequence[tuple[int, Iterable[int]]]],
        *,
        name: str | None = None,
        replaces: StoredCorrection | None = None,
        source_id: int | None = None,
        mark: Mark | None = None,
    ) -> None:
        """Each party is a list of parts, and each part an entity with the sightings to anchor it by."""
        row = {
            "summary": summary,
            "name": name,
            "replaces": replaces and replaces.id,
            "source_id": source_id,
            "mark": mark,
            "at": time.time(),
        }
        correction_id = self._db.insert("corrections", action=action, **row)
        for party, parts in enumerate(parties):
            for part, sighting_ids in parts:
                self._db.run(
                    f"""INSERT INTO anchors
                        SELECT NULL, ?, ?, ?, sightings.id, source_id, kind, sightings.start, sightings.end, {_SPOT}
                        FROM sightings JOIN clips ON clips.id = clip_id WHERE sightings.id IN {LIST}""",
                    *(correction_id, party, part, listed(sighting_ids)),
                )

    def remove(self, correction_id: int) -> None:
        self._db.run("DELETE FROM corrections WHERE id = ?", correction_id)

    def all(self) -> list[StoredCorrection]:
        """The newest first."""
        rows = self._db.run(
            """SELECT correction_id, party, part, entity_id, kind, max(anchored) FROM (
                   SELECT correction_id, party, part, entity_id, kind, count(*) AS anchored, min(id) AS first
                   FROM anchors JOIN assignments USING (sighting_id) GROUP BY 1, 2, 3, 4
               ) GROUP BY 1, 2, 3 ORDER BY first"""
        )
        parts = defaultdict(list)
        for correction_id, *part, _ in rows:
            parts[correction_id].append(Part(*part))
        sql = "SELECT id, action, summary, name, replaces, source_id, mark FROM corrections ORDER BY id DESC"
        return [StoredCorrection(*row, parts[row[0]]) for row in self._db.run(sql)]  # type: ignore[call-arg]

    def has_mark(self, mark: Mark) -> bool:
        """Whether any voice was ever given it."""
        return bool(self._db.value("SELECT 1 FROM corrections WHERE mark = ?", mark))

    def holders(self, correction_id: int, party: int) -> list[tuple[int, int]]:
        """Each part of a party, with each entity that has any of its anchors."""
        sql = "SELECT DISTINCT part, entity_id FROM anchors JOIN assignments USING (sighting_id)"
        return self._db.run(f"{sql} WHERE correction_id = ? AND party = ?", correction_id, party)

    def anchored(self, sighting_ids: Iterable[int]) -> list[tuple[int, int, int, str | None]]:
        """Sighting, correction and party for splits; and with the name, for the anchors that bear one today."""
        rows = f"FROM anchors JOIN corrections AS this ON this.id = correction_id WHERE sighting_id IN {LIST}"
        return self._db.run(
            f"""SELECT sighting_id, correction_id, party, NULL {rows} AND action = 'split'
                UNION ALL SELECT sighting_id, correction_id, party, name {rows} AND name NOT NULL
                AND correction_id NOT IN (SELECT replaces FROM corrections WHERE replaces NOT NULL)
                AND (party, part) = (SELECT party, part FROM anchors WHERE correction_id = this.id ORDER BY id)""",
            *[listed(sighting_ids)] * 2,
        )

    def adrift(self, source_id: int) -> list[Moment]:
        """The anchors whose sightings have been removed."""
        sql = "SELECT id, kind, start, end, spot FROM anchors WHERE sighting_id IS NULL AND source_id = ?"
        return self._moments(sql, source_id)

    def sightings_at(self, source_id: int, moment: Moment) -> list[Moment]:
        return self._moments(
            f"""SELECT sightings.id, kind, sightings.start, sightings.end, {_SPOT}
                FROM clips CROSS JOIN sightings ON clip_id = clips.id
                WHERE source_id = ? AND +kind = ? AND sightings.start <= ? AND sightings.end >= ?""",
            *(source_id, moment.kind, moment.end, moment.start),
        )

    def moor(self, anchor_id: int, sighting_id: int) -> None:
        self._db.run("UPDATE anchors SET sighting_id = ? WHERE id = ?", sighting_id, anchor_id)

    def release(self, sighting_ids: Iterable[int], heirs: Mapping[int, int | None]) -> None:
        """Let go of sightings that are to be erased. A part that would lose all moves to its entity's heir."""
        doomed = listed(sighting_ids)
        lost = self._db.run(
            f"""SELECT min(id), entity_id FROM anchors JOIN assignments USING (sighting_id)
                GROUP BY correction_id, party, part HAVING sum(sighting_id NOT IN {LIST}) = 0""",
            doomed,
        )
        for anchor_id, entity in lost:
            self._db.run(
                f"""UPDATE anchors SET (sighting_id, source_id, start, end, spot) = (
                        SELECT sightings.id, source_id, sightings.start, sightings.end, {_SPOT}
                        FROM sightings JOIN clips ON clips.id = clip_id WHERE sightings.id = ?1
                    ) WHERE id = ?2 AND ?1 NOT NULL""",
                *(heirs[entity], anchor_id),
            )
        self._db.run(f"DELETE FROM anchors WHERE sighting_id IN {LIST}", doomed)

    def reword(self, correction_id: int, summary: str, name: str | None) -> None:
        self._db.run("UPDATE corrections SET summary = ?, name = ? WHERE id = ?", summary, name, correction_id)

    def _moments(self, sql: str, *values: Any) -> list[Moment]:
        return [Moment(*row[:-1], json.loads(row[-1])) for row in self._db.run(sql, *values)]  # type: ignore[call-arg]
