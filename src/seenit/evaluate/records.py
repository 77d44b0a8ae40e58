"""What a run has done so far, a line at a time, so that it can be stopped anywhere and go on."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

Value = TypeVar("Value")


class Records(Generic[Value]):
    def __init__(self, file: Path, kind: type[Value]) -> None:
        self._file, self._line = file, TypeAdapter(tuple[str, kind])  # type: ignore[valid-type]
        self._known: dict[str, Value] = {}
        for line in file.read_bytes().splitlines() if file.exists() else ():
            with suppress(ValueError):  # A line that was cut off is done again.
                self._known.update([self._line.validate_json(line)])

    def get(self, key: str) -> Value | None:
        return self._known.get(key)

    def add(self, key: str, value: Value) -> Value:
        self._known[key] = value
        with open(self._file, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            # Each line begins by ending the last, in case that was cut off.
            file.write(b"\n" + self._line.dump_json((key, value)))
        return value
