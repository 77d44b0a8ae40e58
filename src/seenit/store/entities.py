"""Entities as sets of sightings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from seenit.store.database import LIST, Database, listed
from seenit.store.sources import IMPORTED_CLIPS
from seenit.store.vectors import pack, unpack

if TYPE_CHECKING:
    from seenit.arrays import Floats

# An entity is known by this many of its latest clear sightings, so matching costs the same however old it is.
RECENT = 48
# And this many of its latest poor ones are matched again with them.
RECENT_POOR = 12


class Member(NamedTuple):
    id: int
    entity: int
    source: int
    clear: bool


class Entities:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, kind: str, model: str | None) -> int:
        return self._db.insert("entities", kind=kind, model=model)

    def labelled(self, kind: str, label: str, source_id: int, *, local: bool) -> int:
        """The entity of a tag, mention or told place. A source's own comes before the one that all share."""
        label = {"tag": "", "mention": "\n"}.get(kind, "\t") + label
        own = f"{label}\n{source_id}"
        sql = "SELECT id FROM entities WHERE label IN (?, ?) ORDER BY length(label) DESC"
        known = self._db.value(sql, own, own if local else label)
        return known or self._db.insert("entities", kind=kind, label=own if local else label)

    def cut(self, entity_id: int, sighting_ids: Iterable[int], source_id: int) -> int:
        """Move these sightings to a new entity. A tag's becomes the source's own."""
        sql = "INSERT INTO entities (kind, model, label) SELECT kind, model, label || ? FROM entities WHERE id = ?"
        self._db.run(sql, f"\n{source_id}", entity_id)
        self.assign(sighting_ids, new := self._db.value("SELECT last_insert_rowid()"))
        self.recount([entity_id, new])
        return new

    def assign(self, sighting_ids: Iterable[int], entity_id: int | None) -> None:
        if entity_id is None:
            self._db.run(f"DELETE FROM assignments WHERE sighting_id IN {LIST}", listed(sighting_ids))
        else:
            self._db.run("REPLACE INTO assignments SELECT value, ? FROM json_each(?)", entity_id, listed(sighting_ids))

    def fold(self, entity_id: int, into: int, sighting_id: int | None = None) -> None:
        """Give up an entity and what is left in it. Its id will lead to wherever this sighting, or its first, is."""
        first = self._db.value("SELECT min(sighting_id) FROM assignments WHERE entity_id = ?", entity_id)
        self._db.run("REPLACE INTO redirects VALUES (?, ?)", entity_id, sighting_id or first)
        self._db.run("UPDATE assignments SET entity_id = ? WHERE entity_id = ?", into, entity_id)
        self._db.run("DELETE FROM entities WHERE id = ?", entity_id)

    def members(self, entity_ids: Iterable[int]) -> list[Member]:
        rows = self._db.run(
            f"""SELECT sighting_id, entity_id, source_id, clear
                FROM assignments JOIN sightings ON sightings.id = sighting_id JOIN clips ON clips.id = clip_id
                WHERE entity_id IN {LIST} ORDER BY sighting_id""",
            listed(entity_ids),
        )
        return [Member(*row) for row in rows]

    def recent(self, entity_id: int) -> list[int]:
        """Its latest sightings, clear and poor, and the latest that corrections hold on to."""
        latest = "SELECT sighting_id FROM assignments CROSS JOIN {} AND entity_id = ? ORDER BY 1 DESC LIMIT ?"
        limits = {
            "sightings ON id = sighting_id AND clear": RECENT,
            "sightings ON id = sighting_id AND NOT clear": RECENT_POOR,
            "anchors USING (sighting_id) WHERE 1": RECENT,
        }
        return [
            found for table, most in limits.items() for found in self._db.column(latest.format(table), entity_id, most)
        ]

    def means(self, kind: str, model: str) -> tuple[list[int], Floats]:
        sql = "SELECT id, mean FROM entities WHERE kind = ? AND model = ? AND mean NOT NULL ORDER BY id"
        rows = self._db.run(sql, kind, model)
        return [row[0] for row in rows], unpack([row[1] for row in rows])

    def recount(self, entity_ids: Iterable[int]) -> None:
        """Follow a change of sightings. An emptied entity keeps its mean until pruned, so that it can be met again."""
        for entity_id in entity_ids:
            rows = self._db.run(
                """SELECT model, vector, certainty FROM assignments CROSS JOIN sightings ON id = sighting_id
                   CROSS JOIN sighting_vectors USING (sighting_id)
                   WHERE entity_id = ? AND clear ORDER BY assignments.sighting_id DESC LIMIT ?""",
                *(entity_id, RECENT),
            )
            if rows := [row for row in rows if row[0] == rows[0][0]]:
                weights = [row[2] for row in rows]
                mean = weights @ unpack([row[1] for row in rows]) / sum(weights)
                sql = "UPDATE entities SET model = ?, mean = ?, weight = ? WHERE id = ?"
                self._db.run(sql, rows[0][0], pack(mean), sum(weights), entity_id)
            else:
                self._db.run("UPDATE entities SET weight = 0 WHERE id = ?", entity_id)

    def models(self, kind: str) -> set[str]:
        return set(self._db.column("SELECT DISTINCT model FROM entities WHERE kind = ? AND model NOT NULL", kind))

    def set_scale(self, model: str, threshold: float, doubt: float) -> None:
        self._db.run("REPLACE INTO scales VALUES (?, ?, ?)", model, threshold, doubt)

    def scales(self, kind: str) -> list[tuple[str, float, float]]:
        return self._db.run("SELECT * FROM scales WHERE model IN (SELECT model FROM entities WHERE kind = ?)", kind)

    def in_clips(self, clip_ids: Iterable[int]) -> list[int]:
        return self._db.column(
            f"""SELECT DISTINCT entity_id FROM assignments JOIN sightings ON id = sighting_id
                WHERE clip_id IN {LIST}""",
            listed(clip_ids),
        )

    def prune(self, among: Iterable[int] | None = None) -> None:
        """Poor sightings alone make no entity."""
        self._db.run(
            f"""DELETE FROM entities WHERE (? OR id IN {LIST}) AND NOT EXISTS (
                   SELECT 1 FROM assignments JOIN sightings ON sightings.id = sighting_id
                   WHERE entity_id = entities.id AND clear
               )""",
            *(among is None, listed(among or ())),
        )

    def dissolve(self, kind: str) -> dict[int, int]:
        """Undo all matching of a kind, leaving redirects. Returns the entity that each sighting had."""
        rows = f"""FROM assignments WHERE entity_id IN (SELECT id FROM entities WHERE kind = ?)
                   AND sighting_id NOT IN (SELECT id FROM sightings WHERE clip_id IN {IMPORTED_CLIPS})"""
        former = dict(self._db.run(f"SELECT sighting_id, entity_id {rows}", kind))
        self._db.run(f"REPLACE INTO redirects SELECT entity_id, min(sighting_id) {rows} GROUP BY entity_id", kind)
        self._db.run(f"DELETE {rows}", kind)
        self._db.run("UPDATE entities SET mean = NULL, weight = 0 WHERE kind = ?", kind)
        return former

    def revive(self, entity_id: int, kind: str, model: str) -> bool:
        """Take a former id into use again, unless another entity has it."""
        if self._db.value("SELECT 1 FROM assignments WHERE entity_id = ?", entity_id):
            return False
        self._db.run("INSERT OR IGNORE INTO entities (id, kind, model) VALUES (?, ?, ?)", entity_id, kind, model)
        return True

    def renumber(self, entity_id: int, free_id: int) -> None:
        """Its former id will lead to it."""
        self._db.run("PRAGMA defer_foreign_keys = ON")
        self._db.run("UPDATE entities SET id = ? WHERE id = ?", free_id, entity_id)
        self.fold(entity_id, free_id)

    def redirect(self, old_id: int) -> int | None:
        sql = "SELECT entity_id FROM redirects JOIN assignments USING (sighting_id) WHERE old_id = ?"
        return self._db.value(sql, old_id)
