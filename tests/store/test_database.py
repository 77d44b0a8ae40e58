import gzip
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from seenit import Memory, StoreError
from seenit.store import database
from tests.filming import film
from tests.scripted import NORA_BEES


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_the_owner_can_read_a_memory(memory):
    memory.remember([{"text": "A secret."}], facts=False)
    assert [path.stat().st_mode & 0o777 for path in memory.path.parent.glob("memory.db*")] == [0o600] * 3


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "text").write_text("Dear diary, " * 100)
    sql(tmp_path / "other", "CREATE TABLE recipes (name)")
    Memory(tmp_path / "newer").close()
    sql(tmp_path / "newer", "PRAGMA user_version = 999")
    for name, cause in {"text": "not a database", "other": "not a seenit memory", "newer": "newer seenit"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StoreError, match=f"{name}: .*{cause}"):
            Memory(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_later_migration_runs_whole_or_not_at_all(memory, tmp_path, monkeypatch):
    memory.remember([{"text": "Kept."}], facts=False)
    (scripts := tmp_path / "migrations").mkdir()
    later = len(list(database.MIGRATIONS.glob("*.sql"))) + 1
    for number in range(1, later):
        (scripts / f"{number:03}.sql").write_text("THIS HAS RUN ALREADY;\n")
    (scripts / f"{later:03}.sql").write_text("CREATE TABLE moods (name);\nNOT SQL;\n")
    monkeypatch.setattr(database, "MIGRATIONS", scripts)
    with pytest.raises(StoreError, match="syntax error"):
        Memory()
    (scripts / f"{later:03}.sql").write_text("CREATE TABLE moods (name);\n")
    with Memory() as migrated:
        assert [hit.text for hit in migrated.timeline()] == ["Kept."]
    assert sql(memory.path, "PRAGMA user_version") == [(later,)]


def test_a_memory_of_format_2_opens_whole_and_reindex_relates_its_facts(configure, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-2.db.gz").read_bytes()))
    with Memory(path, config=configure()) as memory:
        assert [hit.ref for hit in memory.timeline()] == [1, 2, 3, 4]
        assert {(hit.ref, hit.current) for hit in memory.search("key") if not hit.sense} == {
            (1, True),
            (3, True),
            (4, True),
        }
        assert memory.ask("Where does Nora keep the key?").evidence
        memory.reindex()
        assert {(hit.ref, hit.current) for hit in memory.search("key") if not hit.sense} == {
            (1, False),
            (3, True),
            (4, True),
        }
        assert memory.people()[0].name == "Nora Li"
    assert sql(path, "PRAGMA foreign_key_check") == []


def test_a_memory_of_format_1_opens_whole_and_goes_on(configure, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.db.gz").read_bytes()))
    everyone = {(1, "Nora", 1, 1), (2, "Ben Okri", 1, 1), (5, None, 1, 0), (6, "Ida", 0, 0)}
    with Memory(path, config=configure()) as memory:
        for step in (list, memory.reindex):
            step()
            assert {(p.id, p.name, p.faces, p.voices) for p in memory.people()} == everyone
            assert [hit.speaker for hit in memory.timeline()] == [1, None, None, 2, None, 1, 6]
        assert memory.search("coffee")[0].ref == "t1"
        memory.watch(again := film(tmp_path / "again.mp4", (NORA_BEES, "red")))
        assert memory.profile("Nora").person.heard_in == ["chat.mp4", str(again)]
    assert sql(path, "PRAGMA foreign_key_check") == []


def test_reading_never_writes(memory, chat):
    memory.watch(chat)
    with closing(sqlite3.connect(memory.path)) as observer:
        before = observer.execute("PRAGMA data_version").fetchall()
        memory.ask("Who keeps bees?"), memory.timeline(), memory.people(), memory.sources(), Memory().close()
        memory.profile("Nora"), memory.likely_merges(), memory.search(image=chat, audio=chat)
        assert observer.execute("PRAGMA data_version").fetchall() == before


def test_several_writers_can_start_on_one_new_file(configure, chat):
    config = configure()

    def write(number):
        with Memory(config=config) as memory:
            memory.remember([{"text": f"Note {number}."}], facts=False)
            return memory.watch(chat)[0].error

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(write, range(3))) == [None] * 3
    with Memory() as memory:
        senses = [hit.sense for hit in memory.timeline()]
        assert (senses.count("note"), senses.count("speech"), len(memory.people())) == (3, 3, 2)


def test_a_memory_of_format_4_opens_whole(configure, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-4.db.gz").read_bytes()))
    with Memory(path, config=configure()) as memory:
        assert [(person.id, person.name, person.seconds) for person in memory.people()] == [
            (1, "Nora Li", 6),
            (2, "Ben Okri", 3),
            (7, "Ida", 2),
        ]
        assert [hit.speaker for hit in memory.timeline()] == [1, None, None, 2, None, 1, 7, 7]
        assert [hit.current for hit in memory.search("key", 20) if not hit.sense and "key" in hit.text] == [True, False]
        assert memory.undo().people[0].name == "Nora"
        assert memory._store.database.problems() == []
