"""Every table as plain rows, for moving a memory. Names come from the schema itself, so a new table moves too."""

from collections.abc import Iterable, Iterator, Sequence
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from seenit.store.database import Database
from seenit.store.memories import keywords

# These follow from the others, by triggers or by `index`.
DERIVED = ("sqlite_", "changes", "blocks", "memory_terms")
# The files of kept clips, which an export holds as if they were a table.
RECORDINGS = "recordings"

Row = dict[str, Any]


class Column(NamedTuple):
    name: str
    type: str
    nullable: bool
    parent: str | None
    """The table whose id it holds."""


class Table(NamedTuple):
    name: str
    columns: list[Column]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


class Records:
    def __init__(self, database: Database) -> None:
        self._db = database

    def tables(self) -> dict[str, Table]:
        """Each comes after those that it points to."""
        listed = self._db.column("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
        tables = {name: self._table(name) for name in listed if not name.startswith(DERIVED)}
        parents = {name: [c.parent for c in table.columns if c.parent] for name, table in tables.items()}
        return {name: tables[name] for name in TopologicalSorter(parents).static_order()}

    def rows(self, table: Table) -> Iterator[Row]:
        names = table.names
        rows = self._db.stream(f"SELECT {_quoted(names)} FROM {table.name} NOT INDEXED")
        return (dict(zip(names, row, strict=True)) for row in rows)

    def add(self, table: Table, rows: Iterable[Row], *, unless_there: bool = False) -> None:
        """The keys of a row are in the order of the columns."""
        sql = f"INSERT INTO {table.name} ({_quoted(table.names)}) VALUES ({', '.join('?' * len(table.columns))})"
        self._db.run_each(sql + " ON CONFLICT DO NOTHING" * unless_there, (tuple(row.values()) for row in rows))

    def last_ids(self) -> dict[str, int]:
        """The highest that each table has ever given out."""
        given = dict(self._db.run("SELECT name, seq FROM sqlite_sequence"))
        return {
            name: max(given.get(name, 0), self._db.value(f"SELECT coalesce(max(id), 0) FROM {name}"))
            for name, table in self.tables().items()
            if "id" in table.names
        }

    def reserve(self, last_ids: dict[str, int]) -> None:
        """Rows go on naming what was erased or merged away, so those ids must never be given out again."""
        for name, last in self.last_ids().items():
            if last_ids.get(name, 0) > last:
                self._db.run("DELETE FROM sqlite_sequence WHERE name = ?", name)
                self._db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", name, last_ids[name])

    def index(self, past: int) -> None:
        """Give keywords to the memories after this one."""
        sql = f"SELECT id, kind, text, json_type(extra, '$.who') NOT NULL FROM memories WHERE id > {past:d}"
        rows = ((memory_id, keywords(*rest)) for memory_id, *rest in self._db.stream(sql))
        self._db.run_each("INSERT INTO memory_terms (rowid, terms) VALUES (?, ?)", rows)

    def make_room_for_recordings(self) -> Table:
        self._db.run(f"CREATE TEMP TABLE IF NOT EXISTS {RECORDINGS} (clip_id INTEGER PRIMARY KEY, mp4 BLOB NOT NULL)")
        return self._table(RECORDINGS)

    def recording(self, clip_id: int) -> bytes | None:
        return self._db.value(f"SELECT mp4 FROM {RECORDINGS} WHERE clip_id = ?", clip_id)

    def drop_triggers(self) -> None:
        """For a copy that no reader follows."""
        for name in self._db.column("SELECT name FROM sqlite_schema WHERE type = 'trigger'"):
            self._db.run(f"DROP TRIGGER {name}")

    def vector_sizes(self) -> dict[tuple[str, bool], int]:
        """In bytes, by model and by whether it is of an object."""
        of_an_object = {"sighting_vectors": "(SELECT kind = 'object' FROM sightings WHERE id = sighting_id)"}
        holding = (name for name, table in self.tables().items() if {"model", "vector"} <= set(table.names))
        each = (
            f"SELECT model, {of_an_object.get(name, 'false')}, length(vector) FROM {name} GROUP BY 1, 2"
            for name in holding
        )
        return {(model, bool(is_object)): size for model, is_object, size in self._db.run(" UNION ".join(each))}

    def gains(self, past: int) -> dict[int, int]:
        """How many memories after this one each source has."""
        sql = "SELECT source_id, count(*) FROM memories JOIN clips ON clips.id = clip_id WHERE memories.id > ?"
        return dict(self._db.run(f"{sql} GROUP BY 1", past))

    def resize(self, source_id: int, size: int | None, seconds: float) -> None:
        self._db.run("UPDATE sources SET size = ?, seconds = max(seconds, ?) WHERE id = ?", size, seconds, source_id)

    def _table(self, name: str) -> Table:
        parents = dict(self._db.run('SELECT "from", "table" FROM pragma_foreign_key_list(?)', name))
        columns = self._db.run('SELECT name, type, NOT ("notnull" OR pk) FROM pragma_table_info(?) ORDER BY cid', name)
        return Table(name, [Column(*column, parents.get(column[0])) for column in columns])  # type: ignore[call-arg]


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
