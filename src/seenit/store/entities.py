"""Faces, voices and speaker tags as sets of sightings, and the tallies that people are made from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from seenit.store.database import LIST, Database, listed
from seenit.store.vectors import pack, unpack

if TYPE_CHECKING:
    from seenit.arrays import Floats


class Entities:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, kind: str, model: str) -> int:
        return self._db.insert("entities", kind=kind, model=model)

    def for_tag(self, label: str) -> int:
        known = self._db.value("SELECT id FROM entities WHERE label = ?", label)
        return known or self._db.insert("entities", kind="tag", label=label)

    def assign(self, sighting_id: int, entity_id: int) -> None:
        self._db.run("INSERT OR REPLACE INTO assignments VALUES (?, ?)", sighting_id, entity_id)

    def set_mean(self, entity_id: int, model: str, mean: Floats, weight: float) -> None:
        sql = "UPDATE entities SET model = ?, mean = ?, weight = ? WHERE id = ?"
        self._db.run(sql, model, pack(mean), weight, entity_id)

    def means(self, kind: str, model: str) -> tuple[list[int], Floats, list[float]]:
        sql = "SELECT id, mean, weight FROM entities WHERE kind = ? AND model = ? AND mean NOT NULL ORDER BY id"
        rows = self._db.run(sql, kind, model)
        return [row[0] for row in rows], unpack([row[1] for row in rows]), [row[2] for row in rows]

    def models(self, kind: str) -> set[str]:
        return set(self._db.column("SELECT DISTINCT model FROM entities WHERE kind = ?", kind))

    def in_clips(self, clip_ids: Iterable[int]) -> list[int]:
        return self._db.column(
            f"""SELECT DISTINCT entity_id FROM assignments JOIN sightings ON id = sighting_id
                WHERE clip_id IN {LIST}""",
            listed(clip_ids),
        )

    def recount(self, entity_ids: Iterable[int]) -> None:
        """Follow the loss of sightings. An emptied entity keeps its mean until pruned, so that it can be met again."""
        for entity_id in entity_ids:
            rows = self._db.run(
                """SELECT entities.model, vector FROM assignments
                   JOIN entities ON entities.id = entity_id JOIN sightings ON sightings.id = sighting_id
                   JOIN sighting_vectors USING (sighting_id, model) WHERE entity_id = ? AND clear""",
                entity_id,
            )
            if rows:
                self.set_mean(entity_id, rows[0][0], unpack([row[1] for row in rows]).mean(axis=0), len(rows))
            else:
                self._db.run("UPDATE entities SET weight = 0 WHERE id = ?", entity_id)

    def prune(self) -> None:
        self._db.run("DELETE FROM entities WHERE NOT EXISTS (SELECT 1 FROM assignments WHERE entity_id = id)")

    def dissolve(self, kind: str) -> dict[int, int]:
        """Empty every entity of a kind, leaving redirects. Returns the entity that each sighting had."""
        rows = "FROM assignments WHERE entity_id IN (SELECT id FROM entities WHERE kind = ?)"
        former = dict(self._db.run(f"SELECT sighting_id, entity_id {rows}", kind))
        self._db.run(f"REPLACE INTO redirects SELECT entity_id, min(sighting_id) {rows} GROUP BY entity_id", kind)
        self._db.run(f"DELETE {rows}", kind)
        self._db.run("UPDATE entities SET mean = NULL, weight = 0 WHERE kind = ?", kind)
        return former

    def redirect(self, old_id: int) -> int | None:
        sql = "SELECT entity_id FROM redirects JOIN assignments USING (sighting_id) WHERE old_id = ?"
        return self._db.value(sql, old_id)

    def presence(self, before: float) -> list[tuple[int, str, str, float]]:
        """Entity, its kind, a source and the seconds there. A photo or a typed line counts as one second."""
        return self._db.run(
            """SELECT entity_id, sightings.kind, name, sum(max(1, sightings.end - sightings.start))
               FROM assignments JOIN sightings ON sightings.id = sighting_id
               JOIN clips ON clips.id = clip_id JOIN sources ON sources.id = source_id
               WHERE at < ? GROUP BY entity_id, source_id ORDER BY min(at)""",
            before,
        )

    def vote_tallies(self, before: float) -> list[tuple[int, int, float]]:
        """Voice, face or tag, and the weight of the votes between them."""
        return self._db.run(
            """SELECT voice.entity_id, other.entity_id, sum(weight) FROM votes
               JOIN assignments AS voice ON voice.sighting_id = voice_id
               JOIN assignments AS other ON other.sighting_id = votes.sighting_id
               WHERE at < ? GROUP BY 1, 2""",
            before,
        )

    def name_tallies(self, before: float) -> list[tuple[int, str, float]]:
        return self._db.run(
            """SELECT entity_id, name, sum(weight) FROM name_votes JOIN assignments USING (sighting_id)
               WHERE at < ? GROUP BY 1, 2 ORDER BY min(at)""",
            before,
        )
