"""Which memories a call may see."""

from dataclasses import dataclass
from typing import Any

from seenit.store.database import LIST, listed


@dataclass(frozen=True)
class Scope:
    """The memories that a search may see. None means no limit."""

    entities: frozenset[int] | None = None
    sources: frozenset[int] | None = None
    after: float | None = None
    before: float | None = None
    language: str | None = None
    unheard: frozenset[int] | None = None
    """Voices of which only the questions are seen, since a reply may need them."""


EVERYTHING = Scope()


def condition_for(scope: Scope) -> tuple[str, list[Any]]:
    limits = {
        f"""memories.id IN (
            SELECT memory_id FROM mentions JOIN assignments USING (sighting_id) WHERE entity_id IN {LIST}
        )""": None if scope.entities is None else listed(scope.entities),
        f"clip_id IN (SELECT id FROM clips WHERE source_id IN {LIST})": (
            None if scope.sources is None else listed(scope.sources)
        ),
        "at >= ?": scope.after,
        "at < ?": scope.before,
        "language = ?": scope.language,
        f"""(substr(text, -1) IN ('?', '？') OR NOT EXISTS (
            SELECT 1 FROM mentions CROSS JOIN assignments USING (sighting_id)
            WHERE memory_id = memories.id AND +entity_id IN {LIST}
        ))""": None if scope.unheard is None else listed(scope.unheard),
    }
    used = {sql: value for sql, value in limits.items() if value is not None}
    return " AND ".join(used) or "1", list(used.values())
