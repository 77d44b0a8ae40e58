"""The file that an export goes to."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from seenit.errors import SeenitError, UsageError
from seenit.sources.files import fingerprint
from seenit.store import Store


@contextmanager
def replacing(path: Path, store: Store) -> Iterator[TextIO]:
    """The owner's alone, and under its name only once it is whole."""
    try:
        _refuse_own(path, store)
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=".seenit-", suffix=".part")
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise SeenitError(f"{path}: cannot write this: {error.strerror}") from error


def _refuse_own(path: Path, store: Store) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise UsageError(f"{path} is not an ordinary file")
    if _is_same(path, store.database.path):
        raise UsageError(f"{path} is the memory itself; export to another file")
    content = fingerprint(path, path.stat().st_size)
    for source in store.sources.all():
        is_named = source.kind == "transcript" and Path(source.name).name == path.name and _is_same(path, source.name)
        if is_named or content in (source.fingerprint, source.subtitles):
            raise UsageError(f"{path} is a source of this memory; export to another file")


def _is_same(path: Path, other: Path | str) -> bool:
    with suppress(OSError, ValueError):
        return path.samefile(other)
    return False
