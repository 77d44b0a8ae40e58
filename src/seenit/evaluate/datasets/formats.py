"""JSON, JSON Lines, CSV and Parquet, each as records by their place in the file."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from seenit.errors import InputError, SetupError
from seenit.evaluate.datasets.own import column_of
from seenit.paths import read_text

MAX_BYTES = 64 << 20
MAX_RECORDS = 100_000
_MOST_LINES_ABOVE_HEADER = 30

Placed = Iterator[tuple[str, Any]]


def records(file: Path) -> dict[str, dict[str, Any]]:
    if not file.is_file():
        raise InputError("is not a file" if file.exists() else "no such file")
    if not (read := _READERS.get(file.suffix.lower())):
        raise InputError(f"questions are read from {', '.join(_READERS)}; save a spreadsheet as CSV")
    _check_size(file.stat().st_size)
    found = dict(islice(read(file), MAX_RECORDS + 1))
    _check_count(len(found))
    for place, record in found.items():
        if not isinstance(record, dict):
            raise InputError(f'{place}: expected an object such as {{"question": "...", "answer": "..."}}')
    return found


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"over the limit of {MAX_BYTES >> 20} MiB for a file of questions")


def _check_count(count: int) -> None:
    if count > MAX_RECORDS:
        raise InputError(f"over the limit of {MAX_RECORDS:,} rows")


def _json(file: Path) -> Placed:
    try:
        content = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not JSON: {error}") from error
    if isinstance(content, dict) and "question" not in map(column_of, content):
        return iter(content.items())
    return _numbered("entry", content if isinstance(content, list) else [content])


def _numbered(noun: str, values: list[Any]) -> Placed:
    return ((f"{noun} {number}", value) for number, value in enumerate(values, 1))


def _json_lines(file: Path) -> Placed:
    for place, line in _numbered("line", re.split(r"\r*\n|\r", read_text(file))):
        try:
            if line.strip():
                yield place, json.loads(line.strip())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place} is not JSON; each line must be one whole object") from error


def _table(file: Path) -> Placed:
    lines = io.StringIO(read_text(file), newline=None).readlines()
    above, delimiter, header = _header(lines)
    rows = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for number, row in enumerate(rows, above + 2):
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise InputError(f"row {number} has more cells than the header; quote a text that holds {delimiter!r}")
            if any(cells) and cells != header:
                yield f"row {number}", dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"row {number + 1}: a quotation mark is out of place, or never closed ({error})") from error


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The line that names the columns also shows what separates them."""
    for above, line in enumerate(lines[:_MOST_LINES_ABOVE_HEADER]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip() for cell in cells]
            if {"question", "answer"} <= set(map(column_of, names)):
                if twice := next((name for name in names if column_of(name) and names.count(name) > 1), None):
                    raise InputError(f"row {above + 1} has two columns named {twice!r}")
                return above, delimiter, names
    raise InputError("has no header row that names the columns `question` and `answer`")


def _parquet(file: Path) -> Placed:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise SetupError("reading Parquet needs the `eval` extra: pip install pyarrow") from error
    try:
        with parquet.ParquetFile(file) as table:
            _check_count(table.metadata.num_rows)
            _check_size(sum(table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups)))
            return _numbered("row", table.read().to_pylist())
    except (ArrowException, OSError) as error:
        raise InputError(f"is not a whole Parquet file: {error}") from error


_READERS = {
    ".json": _json,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": _table,
    ".tsv": _table,
    ".txt": _table,
    ".parquet": _parquet,
}
