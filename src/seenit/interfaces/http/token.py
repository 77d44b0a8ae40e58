"""The secret that a client must show."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from seenit.errors import SetupError

# What a header can carry.
_TOKEN = re.compile(r"[!-~]+")


def token_for(memory: Path) -> str:
    """`SEENIT_TOKEN`, or else the one that is kept beside the memory."""
    file = memory.with_name(f"{memory.name}-token")
    given = os.environ.get("SEENIT_TOKEN", "").strip()
    token = given or _kept(file)
    if not _TOKEN.fullmatch(token):
        raise SetupError(f"{'SEENIT_TOKEN' if given else file} must hold a token: ASCII, with no spaces")
    return token


def _kept(file: Path) -> str:
    try:
        with suppress(FileExistsError), open(file, "x", encoding="ascii", opener=_private) as made:
            made.write(secrets.token_urlsafe(32))
        return file.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}; SEENIT_TOKEN can give the token instead") from error


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
