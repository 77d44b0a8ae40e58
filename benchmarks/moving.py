import sqlite3
import time
from contextlib import closing

from benchmarks.commands import LARGE
from benchmarks.common import CONFIG, table
from benchmarks.recall import conversations
from seenit import Memory


def run(bench):
    """CPU seconds to export and import a large memory, beside SQLite's own dump and restore"""
    turns = [item for items, _ in conversations(bench) for item in items]
    with bench.memory("large") as large:
        if not large.sources():
            large.remember((turns[number % len(turns)] for number in range(LARGE)), facts=False)
    measure(large.path, bench.scratch)


def measure(path, scratch):
    rows = []

    def timed(title, call, file):
        start = time.process_time()
        call(file)
        rows.append((title, time.process_time() - start, file.stat().st_size / 1e6))

    def dump(file):
        with closing(sqlite3.connect(path)) as database, file.open("w", encoding="utf-8") as out:
            # Before Python 3.12 a dump of the keyword index cannot be restored, so the baseline is spared it.
            statements = (each for each in database.iterdump() if not is_of_keywords(each))
            out.writelines(f"{statement}\n" for statement in statements)

    def restore(file):
        with closing(sqlite3.connect(scratch / "restored.db")) as database:
            database.executescript(file.read_text(encoding="utf-8"))

    timed("baseline: iterdump", dump, scratch / "dump.sql")
    timed("baseline: executescript", restore, scratch / "dump.sql")
    with Memory(path, config=CONFIG) as memory, Memory(scratch / "imported.db", config=CONFIG) as copy:
        for suffix in ("jsonl", "graphml", "vtt"):
            timed(f"export .{suffix}", memory.export, scratch / f"export.{suffix}")
        timed("import", copy.load, scratch / "export.jsonl")
        timed("import again", copy.load, scratch / "export.jsonl")
        assert (copy.people(), copy.timeline()) == (memory.people(), memory.timeline())
    table(("", "seconds", "MB"), *rows)


def is_of_keywords(statement):
    return "memory_terms" in statement.partition("\n")[0][:120]
