"""The export as JSON Lines: a header, a record for each row, and a last line that counts them."""

import io
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import Annotated, Any, TextIO

from pydantic import BaseModel, Field, ValidationError

from seenit.errors import InputError, StoreError, in_one_line
from seenit.exchange import fields
from seenit.exchange.shapes import MAX_ID
from seenit.progress import Advance, Progress
from seenit.sources.files import size_of
from seenit.sources.transcripts import EXPORT
from seenit.store import Store
from seenit.store.database import TEMPORARY, migrations
from seenit.store.records import RECORDINGS, Row

VERSION = 1
# The format of the memory when exports began.
FIRST_SCHEMA = 5
MAX_LINE, MAX_DEPTH = 256 << 20, 256
_END = "end"
_TOO_DEEP = f"over the limit of {MAX_DEPTH} levels of nesting"
_LINES_A_STEP = 1024

_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
# JSON allows these in a string, but many readers take them for the end of a line, or cannot encode them.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


class _Header(BaseModel, strict=True):
    version: int = Field(ge=1)
    format: int = Field(ge=FIRST_SCHEMA, alias="schema")
    last_ids: dict[str, Annotated[int, Field(ge=0, le=MAX_ID)]]


def write(store: Store, file: TextIO) -> dict[str, int]:
    """Within one read."""
    header = {"record": EXPORT, "version": VERSION, "schema": store.database.format}
    header |= {"exported_at": fields.to_iso(round(time.time())), "last_ids": store.records.last_ids()}
    counts: Counter[str] = Counter()
    _write_line(file, header)
    for record in _records(store):
        _write_line(file, record)
        counts[record["record"]] += 1
    _write_line(file, {"record": _END, "records": counts.total()})
    return {name: counts[name] for name in ("sources", "memories", "sightings")}


def _records(store: Store) -> Iterator[Row]:
    tables = store.records.tables()
    for table in tables.values():
        yield from map(fields.writer(table), store.records.rows(table))
    recording = fields.writer(store.records.make_room_for_recordings())
    for row in store.records.rows(tables["kept"]):
        with suppress(FileNotFoundError):  # It was trimmed or forgotten meanwhile.
            if file := store.kept.file(row["clip_id"]):
                yield recording({"clip_id": row["clip_id"], "mp4": file.read_bytes()})


def _write_line(file: TextIO, record: Row) -> None:
    line = _dumps(record)
    file.write((line if line.isascii() else _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)) + "\n")


@contextmanager
def staged(path: Path, vector_sizes: fields.VectorSizes, progress: Progress) -> Iterator[Store]:
    """The export as a temporary memory: filled at the format that it was written in, then migrated as any other."""
    try:
        size, binary = size_of(path), path.open("rb")
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error
    encoding = json.detect_encoding(binary.peek(4)[:4])
    with io.TextIOWrapper(binary, encoding, "surrogateescape") as file:
        lines = _Lines(path, file)
        with lines.blamed():
            header = lines.header()
        with closing(Store(TEMPORARY, header.format)) as store:
            with progress.task(path.name, size, "bytes") as lines.advance, store.writing(), lines.blamed():
                _fill(store, lines, vector_sizes)
                store.records.reserve(header.last_ids)
            store.database.migrate()
            yield store


def _fill(store: Store, lines: "_Lines", vector_sizes: fields.VectorSizes) -> None:
    tables = store.records.tables() | {RECORDINGS: store.records.make_room_for_recordings()}
    readers = {name: fields.reader(table, vector_sizes) for name, table in tables.items()}
    if store.database.format == len(migrations()):
        store.records.drop_triggers()
    for name, records in groupby(lines.records(), lambda record: record.pop("record", None)):
        if not isinstance(name, str) or name not in tables:
            raise ValueError(f"an export has no record called {name!r:.40}")
        store.records.add(tables[name], map(readers[name], records))


class _Lines:
    """Nothing reads ahead, so whatever goes wrong is the fault of the line that was read last."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file, self._number = path, file, 0
        self.advance: Advance = lambda amount: None
        self._objects = self._read()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError, StoreError) as error:
            cause = str(error.__cause__ if isinstance(error, StoreError) else error)
            if isinstance(error, ValidationError):
                cause = in_one_line(error)[:300]
            elif "FOREIGN KEY" in cause:
                cause = "it points to a record that no earlier line has"
            raise InputError(f"{self._path}, line {self._number}: {cause}") from error

    def header(self) -> _Header:
        first = next(self._objects, {})
        if first.get("record") != EXPORT:
            is_transcript = "text" in (key.strip().lower() for key in first) and "record" not in first
            advice = "it looks like a transcript, which `seenit watch` reads" if is_transcript else "it has no header"
            raise ValueError(f"this is not the export of a memory: {advice}")
        for key, latest in (("version", VERSION), ("schema", len(migrations()))):
            if isinstance(first.get(key), int) and first[key] > latest:
                raise ValueError(f"written by a newer seenit ({key} {first[key]}); upgrade seenit")
        return _Header.model_validate(first)

    def records(self) -> Iterator[Row]:
        for count, record in enumerate(self._objects):
            if record.get("record") != _END:
                yield record
            elif record.get("records") != count:
                raise ValueError(f"it counts {record.get('records')!r:.20} records, but {count} came before it")
            elif next(self._objects, None) is not None:
                raise ValueError("the export has ended before this line; import one file at a time")
            else:
                return
        raise ValueError("the export is cut short: its last record is missing")

    def _read(self) -> Iterator[Row]:
        done = 0
        while line := self._file.readline(MAX_LINE + 1):
            self._number += 1
            if len(line) > MAX_LINE:
                raise ValueError(f"over the limit of {MAX_LINE >> 20} MiB for a line")
            if self._number % _LINES_A_STEP == 0:
                self.advance(-done + (done := self._file.buffer.tell()))
            if not line.isspace():
                yield _parsed(line)


def _parsed(line: str) -> Row:
    try:
        record = json.loads(line if line.isascii() else line.encode())
    except UnicodeError as error:
        raise ValueError("it is not UTF-8") from error
    except ValueError as error:
        raise ValueError("it is damaged or cut short: each line must be one whole JSON object") from error
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error
    if not isinstance(record, dict):
        raise ValueError("each line must be one whole JSON object")
    if line.count("[") + line.count("{") > MAX_DEPTH and _is_too_deep(record):
        raise ValueError(_TOO_DEEP)
    return record


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [each for each in inner if isinstance(each, dict | list)]
    return bool(level)
