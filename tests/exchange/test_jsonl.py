import gzip
import json
import re
import shutil
import sys
from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenit import InputError, Memory, SeenitError, UsageError
from seenit.exchange import fields, jsonl
from seenit.exchange.renumbering import id_columns
from seenit.exchange.shapes import JSON_COLUMNS
from seenit.paths import clips_folder, uploads_folder
from seenit.sources.files import fingerprint
from seenit.store import database
from tests.exchange.household import as_read, tables
from tests.filming import photo


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def edited(furnished, tmp_path, record, **changes):
    """The export with the first such record changed, and the number of that line."""
    lines = records(furnished / "home.jsonl")
    number = next(number for number, line in enumerate(lines) if line["record"] == record)
    lines[number] |= changes
    (path := tmp_path / "edited.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return path, number + 1


def test_an_import_reads_as_the_memory_did(furnished, home, memory, caplog):
    reports = memory.load(furnished / "home.jsonl")
    assert {report.status for report in reports} == {"watched"}
    assert sum(report.memories for report in reports) == sum(source.memories for source in home.sources())
    assert as_read(memory) == as_read(home)
    assert "1 file still to watch" in caplog.text
    for _ in range(5):
        assert memory.undo() == home.undo()
    assert memory.people() == home.people()


def test_every_table_and_column_comes_back(furnished, memory):
    memory.load(furnished / "home.jsonl")
    before, after = tables(furnished / "home.db"), tables(memory.path)
    unused = [
        (name, column)
        for name, rows in before.items()
        for column in (rows or [[None]])[0]
        if all(row[column] is None for row in rows)
    ]
    assert not unused, "`furnish` must give these a value"
    assert after == before | {"jobs": []}
    files = [
        [(file.name, file.read_bytes()) for file in clips_folder(path).iterdir()]
        for path in (memory.path, furnished / "home.db")
    ]
    assert files[0] == files[1] != []


def test_no_column_holds_an_id_or_json_unnoticed(furnished, home):
    """One that does belongs in `LOOSE_IDS` or `JSON_COLUMNS`."""
    plain = """size lines number done clear polarity personal slot by_model party part bytes name_check"""
    held = tables(home.path)
    for name, table in home._store.records.tables().items():
        for column in table.columns:
            assert column.type != "INTEGER" or column.name in id_columns(table) or column.name in plain.split()
            is_json = any(str(row[column.name]).startswith(("[", "{")) for row in held[name])
            assert f"{name}.{column.name}" in JSON_COLUMNS or not is_json


def test_watching_after_an_import_adds_nothing_and_the_forgotten_stays_so(furnished, memory):
    assert not re.search("swordfish|secret|diamonds", (furnished / "home.jsonl").read_text(encoding="utf-8"))
    memory.load(furnished / "home.jsonl")
    reports = memory.watch(furnished / name for name in ("radio.wav", "meeting.srt", "gone.jsonl"))
    assert [report.status for report in reports] == ["unchanged"] * 3
    memory.watch(furnished / "meeting.srt", furnished / "gone.jsonl", redo=True)
    assert not any(re.search("swordfish|diamonds", hit.text) for hit in memory.timeline())


def test_no_id_is_given_out_again(furnished, home, memory):
    memory.load(furnished / "home.jsonl")
    for each in (home, memory):
        each.remember([{"text": "Hello.", "speaker": "Zed", "at": "2026-04-01", "source": "new"}], facts=False)
    assert memory.timeline(source="new") == home.timeline(source="new")


def test_other_programs_can_read_it(furnished):
    header, *rest, end = records(furnished / "home.jsonl")
    assert (header["record"], header["version"], end) == ("seenit-export", 1, {"record": "end", "records": len(rest)})
    note = next(line for line in rest if line.get("text") == "My key is in the drawer.")
    assert (note["at"], note["ref"]) == ("2026-03-04T08:00:00Z", {"turn": [1, "é"]})
    assert "钥匙" in (furnished / "home.jsonl").read_text(encoding="utf-8")


@given(st.floats(-3e10, 3e10).filter(lambda time: abs(time) > 1e-9))
def test_a_time_keeps_every_bit(timestamp):
    assert fields._from_iso(fields.to_iso(timestamp)) == timestamp


@pytest.mark.parametrize("migrated", [False, True])
def test_the_first_exports_still_load(configure, tmp_path, monkeypatch, migrated):
    (path := tmp_path / "old.jsonl").write_bytes(
        gzip.decompress(Path(__file__).with_name("schema-5.jsonl.gz").read_bytes())
    )
    if migrated:
        scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
        (scripts / "999.sql").write_text(
            """ALTER TABLE gaps ADD COLUMN shouted TEXT;
            UPDATE gaps SET reason = upper(reason);
            DROP TRIGGER vote_added;
            CREATE TABLE moods (memory_id INTEGER REFERENCES memories, name TEXT);
            INSERT INTO moods SELECT min(id), 'calm' FROM memories HAVING count(*) > 0;\n"""
        )
        monkeypatch.setattr(database, "MIGRATIONS", scripts)
    with Memory(config=configure()) as memory:
        memory.load(path)
        assert {"Nora Li", "Ben Okri", "Ida", "Eve"} <= {person.name for person in memory.people()}
        assert [hit.current for hit in memory.search("key", 20) if not hit.sense and "key" in hit.text] == [True, False]
        assert memory.gaps()[0].reason == ("THE CABLE WAS OUT" if migrated else "the cable was out")
        assert not migrated or tables(memory.path)["moods"] == [{"memory_id": 1, "name": "calm"}]
        assert memory._store.database.problems() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_may_have_been_saved_on_windows(furnished, home, memory, tmp_path, encoding):
    text = (furnished / "home.jsonl").read_text(encoding="utf-8") + "\n"
    (tmp_path / "HOME.JSONL").write_text(text, encoding=encoding, newline="\r\n")
    memory.load(tmp_path / "HOME.JSONL")
    assert memory.timeline() == home.timeline()


def test_a_bad_record_is_refused_by_its_line_and_nothing_is_stored(furnished, memory, tmp_path):
    nested = json.loads("[" * 300 + "]" * 300)
    playlist = b64encode(b"ffconcat version 1.0\nfile other.wav").decode()
    memory.remember([{"text": "Kept."}], facts=False)
    before = tables(memory.path)
    for name, changes, cause in [
        ("seenit-export", {"version": 2}, "newer seenit"),
        ("seenit-export", {"schema": 999}, "newer seenit"),
        ("sources", {"name) VALUES (1); --": 1}, "Extra inputs"),
        ("sources", {"began_at": "2026-03-02T08:00"}, "not a time with a zone"),
        ("sources", {"id": 2**62}, "id: .*less than"),
        ("sources", {"finished": ["taste"]}, "finished"),
        ("clips", {"source_id": 999}, "no earlier line"),
        ("clips", {"start": float("nan")}, "start"),
        ("memories", {"ref": nested}, "256 levels"),
        ("memories", {"kind": "semantic", "sense": None, "extra": {}}, "stated_in"),
        ("memory_vectors", {"vector": "AAAAAA=="}, "not as long as the other vectors"),
        ("samples", {"data": playlist}, "not a JPEG or Ogg"),
        ("recordings", {"mp4": playlist}, "not an MP4"),
        ("end", {"records": 3}, "counts 3 records"),
    ]:
        path, number = edited(furnished, tmp_path, name, **changes)
        with pytest.raises(InputError, match=f"edited.jsonl, line {number}: .*{cause}"):
            memory.load(path)
    assert tables(memory.path) == before
    assert not clips_folder(memory.path).exists()


def test_a_damaged_file_is_refused(furnished, memory, tmp_path, monkeypatch):
    lines = (furnished / "home.jsonl").read_bytes().splitlines(keepends=True)
    for kept, cause in [
        (lines[:20], "line 20: the export is cut short"),
        ([*lines[:20], lines[20][:30]], "line 21: it is damaged or cut short"),
        ([*lines[:2], lines[1]], "line 3: UNIQUE"),
        ([lines[0], b'{"record": "sqlite_sequence", "name": "x"}'], "line 2: an export has no record called"),
        ([lines[0], b'{"record": "\xff"}'], "line 2: it is not UTF-8"),
        ([lines[0], b"[" * 100_000], "line 2: over the limit of 256 levels"),
        (lines * 2, f"line {len(lines) + 1}: the export has ended"),
        ([b'{"text": "Hello."}'], "transcript, which `seenit watch` reads"),
        ([], "the file is empty"),
    ]:
        (tmp_path / "bad.jsonl").write_bytes(b"".join(kept))
        with pytest.raises(InputError, match=cause):
            memory.load(tmp_path / "bad.jsonl")
    monkeypatch.setattr(jsonl, "MAX_LINE", 500)
    with pytest.raises(InputError, match=r"over the limit of .* for a line"):
        memory.load(furnished / "home.jsonl")
    assert memory.sources() == []


def test_a_failure_at_the_very_end_leaves_no_row_and_no_file(furnished, memory, monkeypatch):
    def interrupt(past):
        raise KeyboardInterrupt

    monkeypatch.setattr(memory._store.records, "index", interrupt)
    with pytest.raises(KeyboardInterrupt):
        memory.load(furnished / "home.jsonl")
    assert not any(tables(memory.path).values())
    assert list(clips_folder(memory.path).iterdir()) == []


def test_watch_points_to_import(furnished, memory):
    assert "`seenit import`" in memory.watch(furnished / "home.jsonl")[0].error


def test_a_source_is_played_only_if_the_export_proves_that_it_had_the_file(furnished, another, tmp_path):
    (honest := another()).load(furnished / "home.jsonl")
    said = honest.timeline(source="chat.mp4", sense="speech")[0].id
    assert honest.play(said).type == "video/mp4"
    private = shutil.copy(furnished / "chat.mp4", tmp_path / "private.mp4")
    path, _ = edited(furnished, tmp_path, "sources", name=str(private), size=8, fingerprint=fingerprint(private, 8))
    (misled := another("misled")).load(path)
    assert misled.play(said).type != "video/mp4"


def test_forgetting_an_imported_source_deletes_no_upload_of_another_content(furnished, memory, tmp_path):
    (folder := uploads_folder(memory.path) / "1").mkdir(parents=True)
    upload = photo(folder / "mine.jpg", "red")
    memory.load(edited(furnished, tmp_path, "sources", name=str(upload))[0])
    memory.forget(before="2026-03-03")
    assert upload.exists()


def test_other_models_are_named_with_the_fix(furnished, configure, caplog):
    config = configure(text='model = "tests.scripted:WiderBagOfWords"', faces='model = "tests.scripted:SameColours"')
    with Memory(config=config) as memory:
        memory.load(furnished / "home.jsonl")
    assert re.search(
        "memories were embedded by another model.*reindex.*\n.*faces were embedded by another", caplog.text
    )


def test_an_export_is_one_snapshot(home, tmp_path, configure, another, monkeypatch):
    write_line, before = jsonl._write_line, home.timeline()

    def meanwhile(file, record):
        if record["record"] == "seenit-export":
            another("home").remember([{"text": "Late.", "source": "late"}], facts=False)
        write_line(file, record)

    monkeypatch.setattr(jsonl, "_write_line", meanwhile)
    home.export(tmp_path / "out.jsonl")
    (copy := another()).load(tmp_path / "out.jsonl")
    assert copy.timeline() == before != home.timeline()


def test_an_export_is_private_whole_and_overwrites_nothing_of_the_memory(tmp_path, configure):
    (transcript := tmp_path / "talk.jsonl").write_text('{"text": "Hello."}')
    with Memory(tmp_path / "memory.vtt", config=configure()) as memory:
        memory.watch(transcript)
        for target, cause in ((memory.path, "the memory itself"), (transcript, "a source"), ("x.csv", "suffix")):
            with pytest.raises(UsageError, match=cause):
                memory.export(target)
        with pytest.raises(UsageError, match="whole memory"):
            memory.export(tmp_path / "out.jsonl", source=transcript)
        with pytest.raises(SeenitError, match="cannot write"):
            memory.export(tmp_path / "absent/out.jsonl")
        (out := tmp_path / "out.GraphML").write_text("earlier")
        with pytest.raises(UsageError, match="nobody"):
            memory.export(out, person="Nobody")
        assert (out.read_text(), list(tmp_path.glob(".*"))) == ("earlier", [])
        memory.export(out)
    assert sys.platform == "win32" or out.stat().st_mode & 0o777 == 0o600
