"""How facts bear on each other: repeats, conflicts and causes."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from seenit.observations import SPEAKER
from seenit.store.database import LIST, Database, listed

# The weight of a `contradicts` edge between facts that sound alike and may both be true.
PERHAPS_MISHEARD = 0.5

_CLAIM = "coalesce(claim, id)"
_OF_CLAIMS = f"FROM memories INDEXED BY memories_by_claim WHERE kind = 'semantic' AND {_CLAIM} IN {LIST}"


class Statement(NamedTuple):
    fact: int
    claim: int
    at: float
    affirmed: bool
    subject: int | None
    """The entity in its first slot, or else of the first person that it names."""


class Edge(NamedTuple):
    from_id: int
    to_id: int
    kind: Literal["causes", "contradicts", "supersedes"]
    at: float
    weight: float = 1
    personal: bool = False


class Facts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def relate(self, claims: dict[int, int], edges: Iterable[Edge]) -> None:
        """A fact that another process has removed meanwhile is passed over."""
        for fact, claim in claims.items():
            self._db.run("UPDATE memories SET claim = ? WHERE id = ?", claim, fact)
        for edge in edges:
            self._db.run(
                f"""INSERT OR REPLACE INTO edges ({", ".join(Edge._fields)}) SELECT ?1, ?2, ?3, ?4, ?5, ?6
                    WHERE (SELECT count(*) FROM memories WHERE id IN (?1, ?2)) = 2""",
                *edge,
            )

    def claims(self, facts: Iterable[int]) -> dict[int, int]:
        return dict(self._db.run(f"SELECT id, {_CLAIM} FROM memories WHERE id IN {LIST}", listed(facts)))

    def statements(self, claims: Iterable[int], before: float) -> list[Statement]:
        """Oldest first. A row stands for as many as its weight."""
        rows = self._db.run(
            f"""SELECT id, {_CLAIM}, at, polarity > 0, (
                    SELECT entity_id FROM mentions JOIN assignments USING (sighting_id)
                    WHERE memory_id = id AND iif(instr(text, ?), slot = 0, role = 'named') ORDER BY sighting_id
                ), weight {_OF_CLAIMS} AND at < ? ORDER BY at, id""",
            SPEAKER,
            listed(claims),
            before,
        )
        return [Statement._make(row) for *row, weight in rows for _ in range(int(weight))]

    def edges(self, memories: Iterable[int], kinds: Iterable[str], before: float) -> list[Edge]:
        """Those from or to any of these, the weightiest first."""
        select = f"SELECT {', '.join(Edge._fields)} FROM edges WHERE kind IN {LIST} AND at < ?"
        values = listed(kinds), before, listed(memories)
        sql = f"{select} AND from_id IN {LIST} UNION {select} AND to_id IN {LIST} ORDER BY weight DESC"
        return list(map(Edge._make, self._db.run(sql, *values, *values)))

    def stated_in(self, events: Iterable[int]) -> list[tuple[int, int]]:
        """Each of these events with each fact that it states, in the order of its sentences.

        An imported fact states itself.
        """
        return self._db.run(
            f"""SELECT from_id, to_id FROM edges JOIN memories ON id = to_id
                WHERE from_id IN {LIST} AND edges.kind = 'supports' AND json_extract(extra, '$.stated_in') = from_id
                UNION ALL SELECT id, id FROM memories
                WHERE id IN {LIST} AND sense IS NULL AND json_extract(extra, '$.stated_in') = id ORDER BY 2""",
            *[listed(events)] * 2,
        )

    def holding(self, term: str, latest: int) -> list[int]:
        return self._db.column(
            """SELECT id FROM memory_terms CROSS JOIN memories ON id = memory_terms.rowid
               WHERE memory_terms MATCH ? AND kind = 'semantic' ORDER BY memory_terms.rowid DESC LIMIT ?""",
            f'"{term}"',
            latest,
        )

    def clips_with_loose_facts(self) -> list[int]:
        return self._db.column("SELECT DISTINCT clip_id FROM memories WHERE kind = 'semantic' AND claim IS NULL")
