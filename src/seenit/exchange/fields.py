"""A row as a record of an export, and back: times in ISO 8601, bytes in base64, and JSON as itself."""

import json
import math
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from typing import Annotated, Any, get_type_hints

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, create_model

from seenit.exchange.shapes import EXTRA, JSON_COLUMNS, Id, Number
from seenit.results import Source
from seenit.store.records import Column, Row, Table
from seenit.times import local_time

MAX_TEXT = 1_000_000
# A fact counts as so many statements, each of which a reader holds.
MAX_WEIGHT = 1000
# Ids that no foreign key declares, since each may outlive its row. Those inside JSON are in `renumbering`.
LOOSE_IDS = {
    "memories.claim": "memories",
    "markers.event_id": "memories",
    "redirects.old_id": "entities",
    "corrections.replaces": "corrections",
}

_EPOCH = datetime.fromtimestamp(0, UTC)
_FRACTION = re.compile(r"[.,]([0-9]{1,40})")
# A decoder goes by content, and would follow a playlist to other files.
_JPEG, _OGG, _MP4 = rb"\xff\xd8\xff", rb"OggS\0", rb"\0...ftyp"
_MEDIA = {"jpeg": (_JPEG, "a JPEG"), "data": (_JPEG + b"|" + _OGG, "a JPEG or Ogg"), "mp4": (_MP4, "an MP4")}
_dumps = json.JSONEncoder(allow_nan=False).encode


def writer(table: Table) -> Callable[[Row], Row]:
    coded = [(column.name, code) for column in table.columns if (code := _encoder(table, column))]

    def record(row: Row) -> Row:
        for name, code in coded:
            if row[name] is not None:
                row[name] = code(row[name])
        return {"record": table.name, **row}

    return record


class VectorSizes:
    """A model's vectors have one length, but an object's also holds its colours. New models are learned."""

    def __init__(self, known: dict[tuple[str, bool], int]) -> None:
        self._known = known
        self._objects: set[int] = set()

    def check(self, table: Table, row: Row) -> None:
        is_object = row.get("kind") == "object" or row.get("sighting_id") in self._objects
        if is_object and table.name == "sightings":
            self._objects.add(row["id"])
        for name in ("vector", "mean"):
            if (vector := row.get(name)) and self._known.setdefault((row["model"], is_object), len(vector)) != len(
                vector
            ):
                raise ValueError(f"{name}: it is not as long as the other vectors of its model")


def reader(table: Table, vector_sizes: VectorSizes) -> Callable[[Row], Row]:
    """It raises ValueError for what the table cannot hold."""
    fields: dict[str, Any] = {column.name: (_type(table, column), ...) for column in table.columns}
    model = create_model(table.name, __config__=ConfigDict(extra="forbid", strict=True), **fields)
    validate, has_extra = model.__pydantic_validator__.validate_python, "extra" in fields

    def row(record: Row) -> Row:
        found = vars(validate(record))
        if has_extra:
            kind, sense = found["kind"], found.get("sense")
            if (kind, sense) not in EXTRA:
                raise ValueError(
                    f"nothing has the kind {kind[:40]!r}" + (f" and the sense {sense!s:.40}" * bool(sense))
                )
            EXTRA[kind, sense].__pydantic_validator__.validate_python(record["extra"])
        vector_sizes.check(table, found)
        return found

    return row


@lru_cache(256)
def to_iso(timestamp: float) -> str:
    """With every digit that it takes to read back the same number, which may be more than microseconds."""
    exact = Decimal(repr(timestamp))
    whole = math.floor(exact)
    fraction = f"{exact - whole:f}"[1:].rstrip("0").rstrip(".")
    return f"{(_EPOCH + timedelta(seconds=whole)).isoformat()[:19]}{fraction}Z"


@lru_cache(256)
def _from_iso(text: str) -> float:
    fraction = _FRACTION.search(text)
    try:
        whole = datetime.fromisoformat(_FRACTION.sub("", text, 1))
        timestamp = float(int((whole - _EPOCH).total_seconds()) + Decimal(f"0.{fraction[1]}" if fraction else 0))
        local_time(timestamp)
    except (ValueError, TypeError, OverflowError, OSError) as error:
        raise ValueError(f"{text[:40]!r} is not a time with a zone, such as 2026-03-02T08:00:00Z") from error
    return timestamp


def _is_time(column: Column) -> bool:
    return column.name == "at" or column.name.endswith("_at")


def _encoder(table: Table, column: Column) -> Callable[[Any], Any] | None:
    if f"{table.name}.{column.name}" in JSON_COLUMNS:
        return json.loads
    if column.type == "BLOB":
        return lambda data: b64encode(data).decode()
    if (table.name, column.name) == ("markers", "end"):
        return lambda end: None if end == math.inf else end
    return to_iso if _is_time(column) else None


def _type(table: Table, column: Column) -> Any:
    key = f"{table.name}.{column.name}"
    if key in JSON_COLUMNS:
        return Annotated[Any, AfterValidator(partial(_as_json, key, column.nullable))]
    if key == "markers.end":
        return Annotated[Number | None, AfterValidator(lambda end: math.inf if end is None else end)]
    kind: Any
    if key == "sources.kind":
        kind = get_type_hints(Source)["kind"]
    elif key == "memories.weight":
        kind = Annotated[float, Field(ge=1, le=MAX_WEIGHT)]
    elif column.name == "id" or column.parent or key in LOOSE_IDS:
        kind = Id
    elif column.type == "BLOB":
        kind = Annotated[str, AfterValidator(partial(_as_bytes, column.name))]
    elif _is_time(column):
        kind = Annotated[str, AfterValidator(_from_iso)]
    else:
        whole = Annotated[int, Field(gt=-(1 << 53), lt=1 << 53)]
        kind = {"INTEGER": whole, "REAL": Number, "TEXT": Annotated[str, Field(max_length=MAX_TEXT)]}[column.type]
    return kind | None if column.nullable else kind


def _as_json(key: str, nullable: bool, value: Any) -> str | None:
    if shape := JSON_COLUMNS[key]:
        shape.validate_python(value)
    return None if value is None and nullable else _dumps(value)


def _as_bytes(name: str, text: str) -> bytes:
    data = b64decode(text, validate=True)
    if name in _MEDIA and data and not re.match(_MEDIA[name][0], data, re.DOTALL):
        raise ValueError(f"it is not {_MEDIA[name][1]}")
    if name in ("vector", "mean") and not (
        data and len(data) % 2 == 0 and np.isfinite(np.frombuffer(data, "<f2")).all()
    ):
        raise ValueError("it is not a vector of float16 numbers")
    return data
