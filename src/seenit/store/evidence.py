"""Where and when a memory or a sighting was, and which sightings stand for an entity."""

from collections.abc import Iterable
from typing import NamedTuple

from seenit.store.database import LIST, Database, listed
from seenit.store.sources import IMPORTED_CLIPS


class Span(NamedTuple):
    id: int
    kind: str
    source_id: int
    clip_id: int
    start: float
    end: float
    at: float


class Look(NamedTuple):
    """How well a sighting shows someone."""

    id: int
    clear: bool
    size: float
    frontness: float
    """With `size`, as in the best frame of a face track."""


class EvidenceRows:
    def __init__(self, database: Database) -> None:
        self._db = database

    def memories(self, ids: Iterable[int]) -> list[Span]:
        return self._spans("memories", ids)

    def sightings(self, ids: Iterable[int]) -> list[Span]:
        return self._spans("sightings", ids)

    def sightings_of(self, entity: int) -> list[int]:
        """Oldest first, from the index alone. Without those of an imported graph's that never had a sample."""
        return self._db.column(
            f"""SELECT sighting_id FROM assignments WHERE entity_id = ? AND sighting_id NOT IN (
                    SELECT id FROM sightings WHERE clip_id IN {IMPORTED_CLIPS}
                    AND id NOT IN (SELECT sighting_id FROM samples)
                ) ORDER BY 1""",
            entity,
        )

    def looks(self, sightings: Iterable[int]) -> list[Look]:
        rows = self._db.run(
            f"""SELECT id, clear, size, frontness FROM (
                    SELECT this.id, clear, json_extract(value, '$[1]') AS size,
                           json_extract(value, '$[2]') AS frontness,
                           max(json_extract(value, '$[1]') * (0.2 + json_extract(value, '$[2]')))
                    FROM sightings AS this, json_each(extra, '$.poses') WHERE this.id IN {LIST} GROUP BY this.id
                )""",
            listed(sightings),
        )
        return list(map(Look._make, rows))

    def clear(self, sightings: Iterable[int]) -> set[int]:
        return set(self._db.column(f"SELECT id FROM sightings WHERE id IN {LIST} AND clear", listed(sightings)))

    def clips_beside(self, clip_id: int, reach: int) -> list[tuple[int, float, float]]:
        """The id, start and end of this clip, and of so many before and after it."""
        return self._db.run(
            """SELECT other.id, other.start, other.end FROM clips AS this JOIN clips AS other USING (source_id)
               WHERE this.id = ?1 AND other.number BETWEEN this.number - ?2 AND this.number + ?2
               ORDER BY other.start""",
            *(clip_id, reach),
        )

    def frame_during(self, clip_id: int, start: float, end: float) -> bytes | None:
        """That of the scene which overlaps this time the most."""
        return self._db.value(
            """SELECT jpeg FROM memories JOIN frames ON memory_id = id WHERE clip_id = ?1 AND start <= ?3 AND end >= ?2
               ORDER BY min(end, ?3) - max(start, ?2) DESC LIMIT 1""",
            *(clip_id, start, end),
        )

    def _spans(self, table: str, ids: Iterable[int]) -> list[Span]:
        """Oldest first."""
        rows = self._db.run(
            f"""SELECT this.id, kind, source_id, clip_id, this.start, this.end, at
                FROM {table} AS this JOIN clips ON clips.id = clip_id WHERE this.id IN {LIST} ORDER BY at, this.id""",
            listed(ids),
        )
        return list(map(Span._make, rows))
