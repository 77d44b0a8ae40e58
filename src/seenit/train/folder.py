"""A folder of training data: frozen memories, questions on them, and demonstrations of what to remember of clips."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from seenit.errors import InputError, UsageError, in_one_line
from seenit.paths import read_text
from seenit.train.demonstration import Demonstration
from seenit.train.questions import SPLIT_NAMES, KnownQuestion, Split

QUESTIONS, CLIPS, SPLITS, MEMORY = "questions.jsonl", "clips.jsonl", "splits.json", "memory.db"

Row = TypeVar("Row", bound=BaseModel)


class Data:
    def __init__(self, folder: Path, memories: Path | None = None) -> None:
        """`memories` holds some that take the place of the folder's own."""
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder; `seenit train data --out DIR` makes one")
        self.folder, self._memories = folder, memories or folder

    def questions(self, split: Split) -> list[KnownQuestion]:
        return self._of(split, [each for each in self._questions if each.split == split], QUESTIONS)

    def demonstrations(self, split: Split) -> list[Demonstration]:
        return self._of(split, [each for each in self._demonstrations if each.split == split], CLIPS)

    def memory(self, question: KnownQuestion) -> Path:
        if not (file := self._memories / question.memory).is_file():
            raise InputError(f"{self.folder / QUESTIONS}: its memory {file} is missing")
        return file

    def recordings(self, split: Split) -> list[str] | None:
        """The sources that this split's searches may see. None where each memory belongs to one split."""
        if not (file := self.folder / SPLITS).exists():
            return None
        try:
            return [name for name, given in json.loads(read_text(file)).items() if given == split]
        except (ValueError, AttributeError) as error:
            raise InputError(f"{file}: it must be a JSON object, with train or test for each recording") from error

    def checked(self, name: str) -> str:
        """A fingerprint of the questions or the clips, if they can be read and both splits have some."""
        for split in SPLIT_NAMES:
            self.questions(split) if name == QUESTIONS else self.demonstrations(split)
        files = (self.folder / each for each in (name, SPLITS))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files if file.exists())).hexdigest()[:12]

    @cached_property
    def _questions(self) -> list[KnownQuestion]:
        return read_rows(self.folder / QUESTIONS, KnownQuestion)

    @cached_property
    def _demonstrations(self) -> list[Demonstration]:
        return read_rows(self.folder / CLIPS, Demonstration)

    def _of(self, split: Split, rows: list[Row], name: str) -> list[Row]:
        if not rows:
            raise InputError(
                f"{self.folder / name} has nothing to {split} on; `seenit train data` needs more recordings"
            )
        return rows


def read_rows(file: Path, kind: type[Row]) -> list[Row]:
    rows = []
    for number, line in enumerate(StringIO(read_text(file) if file.exists() else "", newline=None), 1):
        try:
            rows += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"{file}, line {number}: {in_one_line(error)}") from error
    return rows


def write_rows(file: Path, rows: Iterable[BaseModel]) -> None:
    draft = file.with_suffix(".tmp")
    draft.write_text("".join(row.model_dump_json(exclude_defaults=True) + "\n" for row in rows), encoding="utf-8")
    draft.replace(file)
