"""Multipart forms, whose files go straight to the disk."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from seenit.errors import InputError, StoreError

MAX_UPLOAD = 64 << 30
MAX_SAMPLE = 256 << 20
_MAX_NAME_BYTES = 180


@dataclass
class Received:
    files: dict[str, Any] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)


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
    async def read(self, request: Request, within: Path | None = None) -> AsyncIterator[Received]:
        """Each file has a folder to itself, and a safe form of its name. They are gone when the block ends."""
        try:
            if within:
                within.mkdir(mode=0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".seenit-", dir=within, ignore_cleanup_errors=True) as folder:
                yield await self._parse(request, Path(folder))
        except FormParserError as error:
            raise HTTPException(400, "the body is not valid multipart/form-data") from error
        except OSError as error:
            raise StoreError(f"cannot keep the file: {error.strerror}") from error

    async def _parse(self, request: Request, folder: Path) -> Received:
        kind, options = parse_options_header(request.headers.get("content-type"))
        if kind.lower() != b"multipart/form-data":
            raise HTTPException(415, f"send multipart/form-data, with {' or '.join(self.files)}")
        received, ended = Received(), []

        def expected(part: File | Field, names: tuple[str, ...]) -> str:
            name = (part.field_name or b"").decode(errors="replace")
            if name not in names or name in received.files or name in received.texts:
                takes = [*(f"{each} (a file)" for each in self.files), *self.texts]
                raise InputError(f"the form takes one each of {', '.join(takes)}")
            return name

        def on_field(part: Field) -> None:
            received.texts[expected(part, self.texts)] = (part.value or b"").decode(errors="replace")

        def on_file(part: File) -> None:
            part.close()
            name = expected(part, self.files)
            if not part.actual_file_name:
                raise InputError(f"{name}: the file is empty")
            (folder / name).mkdir(mode=0o700)
            path = folder / name / safe_name((part.file_name or b"").decode(errors="replace"))
            received.files[name] = Path(os.fsdecode(part.actual_file_name)).rename(path)

        config = {"UPLOAD_DIR": str(folder), "UPLOAD_DELETE_TMP": False, "MAX_MEMORY_FILE_SIZE": 0}
        parser = FormParser(
            "multipart/form-data",
            on_field,
            on_file,
            lambda: ended.append(True),
            options.get(b"boundary"),
            config=config,
        )
        async for chunk in limited(request, self.limit):
            await run_in_threadpool(parser.write, chunk)
        if not ended:
            raise HTTPException(400, "the form was broken off")
        if self.required and (missing := {*self.files, *self.texts} - {*received.files, *received.texts}):
            raise InputError(f"the form lacks {' and '.join(sorted(missing))}")
        return received


async def limited(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body. One that says that it is too long is not read at all."""
    too_long = HTTPException(413, f"the request is over the limit of {limit >> 20:,} MiB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_long
        yield chunk


def safe_name(name: str) -> str:
    """One that any file system takes, and that is neither hidden nor an option."""
    name = "".join(each if each.isprintable() else "_" for each in re.split(r"[/\\]", name)[-1])
    path = Path(re.sub(r'[<>:"|?*%]', "_", name).strip(" .") or "upload")
    stem = path.stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return re.sub(r"(?i)^(?=-|(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", stem) + path.suffix[:12]


def digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]


@contextmanager
def kept(file: Path, folder: Path) -> Iterator[Path]:
    """Move an upload to the folder for its bytes, unless they are there already. An error takes it away again."""
    if earlier := next(folder.glob("*"), None):
        yield earlier
        return
    file.parent.replace(folder)
    try:
        yield folder / file.name
    except BaseException:
        shutil.rmtree(folder)
        raise
