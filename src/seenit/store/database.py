"""The SQLite file: opening, migrating and transactions."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from seenit.errors import StoreError
from seenit.languages import ENGLISH, as_code, detect
from seenit.words import folded

APPLICATION_ID = int.from_bytes(b"seen")
MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 60
IN_MEMORY = Path(":memory:")
# A file of SQLite's own, which has no name and is gone once it is closed.
TEMPORARY = Path(":temporary:")

# Passes any number of values as one parameter: `WHERE id IN {LIST}` with `listed(ids)`.
LIST = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


def migrations() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


class Database:
    def __init__(self, path: Path, up_to: int | None = None) -> None:
        self.path = path
        try:
            if path not in (IN_MEMORY, TEMPORARY) and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)  # SQLite gives its -wal and -shm files the same mode.
            file = "" if path == TEMPORARY else path
            self._connection = sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{path}: cannot open this as a memory: {getattr(error, 'strerror', error)}") from error
        try:
            self.run("PRAGMA foreign_keys = ON")
            self.run("PRAGMA secure_delete = ON")
            self.migrate(up_to)
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def copy_to(self, path: Path) -> None:
        """As it stands at one moment, while others may write."""
        path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)
        except sqlite3.Error as error:
            raise StoreError(f"{path}: cannot copy the memory there: {error}") from error

    def run(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from error

    def stream(self, sql: str) -> Iterator[Any]:
        try:
            yield from self._connection.execute(sql)
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from error

    def run_each(self, sql: str, rows: Iterable[Any]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from error

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def insert(self, table: str, **row: Any) -> int:
        self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        return self.value("SELECT last_insert_rowid()")

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        """A write takes the lock at once, so it never fails halfway for want of it. A read sees one state."""
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._connection.rollback()

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever this process or another has written."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    @property
    def format(self) -> int:
        return self.value("PRAGMA user_version")

    def problems(self) -> list[str]:
        damage = [line for line in self.column("PRAGMA quick_check") if line != "ok"]
        orphans = set(self.column("PRAGMA foreign_key_check"))
        return damage + [f"rows of {table} point at nothing" for table in sorted(orphans)]

    def migrate(self, up_to: int | None = None) -> None:
        scripts = migrations()[:up_to]
        with self.transaction(write=False):
            empty = not self.value("SELECT count(*) FROM sqlite_schema")
            if not empty and self.value("PRAGMA application_id") != APPLICATION_ID:
                raise StoreError(f"{self.path}: this database is not a seenit memory")
        if self.format > len(scripts):
            raise StoreError(f"{self.path}: written by a newer seenit (format {self.format}); upgrade seenit")
        if self.format == len(scripts):
            return
        self._switch_to_wal()
        self._connection.create_function("language_of", 2, lambda text, heard: detect(text, as_code(heard) or ENGLISH))
        self._connection.create_function("folded", 1, folded)
        with self.transaction(write=True):
            for script in scripts[self.format :]:
                for statement in _statements(script.read_text(encoding="utf-8")):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(scripts)}")

    def _switch_to_wal(self) -> None:
        """SQLite does not wait for a busy file here, and two processes may create one memory at once."""
        for _ in range(100):
            with suppress(StoreError):
                self.run("PRAGMA journal_mode = WAL")
                return
            time.sleep(0.02)
        self.run("PRAGMA journal_mode = WAL")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and a migration must be all or nothing."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
