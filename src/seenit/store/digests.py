"""What a summary needs to know of many memories at once."""

from collections.abc import Iterable

from seenit.store.database import LIST, Database, listed


class Digests:
    def __init__(self, database: Database) -> None:
        self._db = database

    def model_of_most(self, memory_ids: Iterable[int]) -> str:
        """Asking the store spares a summary from loading the model only to learn its name."""
        sql = f"SELECT model FROM memory_vectors WHERE memory_id IN {LIST} GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"
        return self._db.value(sql, listed(memory_ids)) or ""
