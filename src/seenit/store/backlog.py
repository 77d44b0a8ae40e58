"""What waits on a large model: the footage that it is yet to be shown, and its conclusions until they are checked."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from seenit.observations import Fact, Reel
from seenit.store.database import LIST, Database, listed

_UNREAD = "SELECT clip_id FROM footage UNION ALL SELECT clip_id FROM proposals WHERE facts IS NULL"


class Backlog:
    def __init__(self, database: Database) -> None:
        self._db = database

    def reserve(self, clip_ids: Iterable[int]) -> None:
        """Keep those with queued facts for the model, even if the built-in one draws some meanwhile."""
        sql = f"INSERT OR IGNORE INTO proposals SELECT clip_id, NULL FROM progress WHERE NOT done AND clip_id IN {LIST}"
        self._db.run(sql, listed(clip_ids))

    def unread(self, source_id: int | None = None, *, kind: str | None = None) -> list[int]:
        sql = f"""SELECT clips.id FROM clips JOIN sources ON sources.id = source_id WHERE clips.id IN ({_UNREAD})
                  AND source_id = coalesce(?, source_id) AND kind = coalesce(?, kind) ORDER BY 1"""
        return self._db.column(sql, source_id, kind)

    def is_unread(self, clip_id: int) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM ({_UNREAD}) WHERE clip_id = ?", clip_id))

    def set_footage(self, clip_id: int, footage: Iterable[Reel]) -> None:
        self._db.run("DELETE FROM footage WHERE clip_id = ?", clip_id)
        for offset, data in footage:
            self._db.run("INSERT INTO footage VALUES (?, ?, ?)", clip_id, offset, data)

    def footage(self, clip_id: int) -> list[Reel]:
        rows = self._db.run("SELECT offset, data FROM footage WHERE clip_id = ? ORDER BY offset", clip_id)
        return list(map(Reel._make, rows))

    def propose(self, clip_id: int, facts: Iterable[Fact] | None) -> None:
        self._db.run("DELETE FROM proposals WHERE clip_id = ?", clip_id)
        if facts is not None:
            self._db.insert("proposals", clip_id=clip_id, facts=json.dumps(list(map(asdict, facts))))

    def proposed(self, clip_id: int) -> list[Fact] | None:
        """None if no model has read the clip."""
        stored = self._db.value("SELECT facts FROM proposals WHERE clip_id = ?", clip_id)
        return stored and [Fact(**fact | {"cites": tuple(fact["cites"])}) for fact in json.loads(stored)]
