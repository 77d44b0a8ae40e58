"""Multipart forms, whose files go straight to the disk."""

import hashlib
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from seenit.errors import InputError, StoreError, UsageError
from seenit.interfaces.http.bodies import limited
from seenit.interfaces.http.shapes import MAX_TEXT

MAX_UPLOAD = 64 << 30
MAX_SAMPLE = 256 << 20
UNFINISHED = ".seenit-"
"""How the folders of files that are still arriving begin."""
_MAX_NAME_BYTES = 180


@dataclass(frozen=True)
class Form:
    files: tuple[str, ...]
    texts: tuple[str, ...] = ()
    required: bool = True
    limit: int = MAX_SAMPLE

    @property
    def openapi(self) -> dict[str, Any]:
        file = {"type": "string", "format": "binary", "description": f"Up to {self.limit >> 20:,} MiB."}
        fields = dict.fromkeys(self.files, file) | {name: {"type": "string"} for name in self.texts}
        needed = {"required": list(fields)} if self.required else {"minProperties": 1}
        schema = {"type": "object", "properties": fields, "additionalProperties": False, **needed}
        return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}

    @asynccontextmanager
    async def read(self, request: Request, within: Path | None = None) -> AsyncIterator["Received"]:
        """The files are gone when the block ends."""
        kind, options = parse_options_header(request.headers.get("content-type"))
        if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
            raise HTTPException(415, f"send multipart/form-data, with {' or '.join(self.files)}")
        try:
            if within:
                within.mkdir(mode=0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=within, ignore_cleanup_errors=True) as folder:
                with closing(Received(self, Path(folder), options[b"boundary"])) as received:
                    async for chunk in limited(request, self.limit):
                        await run_in_threadpool(received.write, chunk)
                received.check()
                yield received
        except FormParserError as error:
            raise HTTPException(400, "the body is not valid multipart/form-data") from error
        except OSError as error:
            raise StoreError(f"cannot keep the file: {error.strerror}") from error
        except (InputError, UsageError) as error:
            # The client knows its file by name, and not by where it lay.
            raise type(error)(re.sub(rf"{re.escape(folder)}[/\\]\w+[/\\]", "", str(error))) from error


class Received:
    """The parts of one form. Each file has a folder to itself, and a safe form of its name."""

    def __init__(self, form: Form, folder: Path, boundary: bytes) -> None:
        self.parts: dict[str, Any] = {}
        """A path for a file, and a string for a text."""
        self.hash = hashlib.sha256()
        self._form, self._folder, self._ended = form, folder, False
        self._name, self._headers = "", bytearray()
        self._part: IO[bytes] = BytesIO()
        self.write = MultipartParser(
            boundary,
            {
                "on_header_field": self._on_header,
                "on_header_value": self._on_header,
                "on_header_end": lambda: self._headers.extend(b"\n"),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._on_data,
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        ).write

    def close(self) -> None:
        self._part.close()

    def check(self) -> None:
        if not self._ended:
            raise HTTPException(400, "the form was broken off")
        if self._form.required and (missing := {*self._form.files, *self._form.texts} - set(self.parts)):
            raise InputError(f"the form lacks {' and '.join(sorted(missing))}")

    def _on_header(self, data: bytes, start: int, end: int) -> None:
        self._headers += data[start:end]

    def _begin_part(self) -> None:
        disposition = re.search(rb"(?im)^content-disposition(.*)", self._headers)
        options = parse_options_header(disposition and bytes(disposition[1]))[1]
        self._headers = bytearray()
        self._name, file = (options.get(key, b"").decode(errors="replace") for key in (b"name", b"filename"))
        if self._name not in (names := self._form.files + self._form.texts) or self._name in self.parts:
            raise InputError(f"the form takes only {' and '.join(names)}, once")
        if self._name in self._form.texts:
            self._part = BytesIO()
            return
        self.parts[self._name] = path = self._folder / self._name / safe_name(file)
        path.parent.mkdir(mode=0o700)
        path.touch(mode=0o600)
        self._part = path.open("wb")

    def _on_data(self, data: bytes, start: int, end: int) -> None:
        self._part.write(piece := data[start:end])
        self.hash.update(piece)
        if self._name in self._form.texts and (self._part.tell() > MAX_TEXT or b"\0" in piece):
            raise InputError(f"{self._name} must be text of at most {MAX_TEXT:,} bytes")

    def _end_part(self) -> None:
        if not self._part.tell():
            raise InputError(f"{self._name} is empty")
        if isinstance(self._part, BytesIO):
            self.parts[self._name] = self._part.getvalue().decode(errors="replace")
        self._part.close()

    def _end(self) -> None:
        self._ended = True


def safe_name(name: str) -> str:
    """One that any file system takes, and that is neither hidden nor an option."""
    name = "".join(each if each.isprintable() else "_" for each in re.split(r"[/\\]", name)[-1])
    path = Path(re.sub(r'[<>:"|?*]', "_", name).strip(" .") or "upload")
    stem = path.stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return re.sub(r"(?i)^(?=-|(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", stem) + path.suffix[:12]
