"""The paths and URLs that a client may name. By default there are none."""

import os
import re
from collections.abc import Iterable, Iterator
from glob import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from fastapi import HTTPException

from seenit.errors import InputError, UsageError
from seenit.paths import absolute

_URL = re.compile(r"[a-z][a-z0-9+.-]+://[^/?#]", re.IGNORECASE)
_DEVICE = re.compile(r"(camera|microphone):", re.IGNORECASE)
_NAME = re.compile(r"^[\w .-]+=")


class Allowed:
    def __init__(self, allow: Iterable[str], watched: Iterable[str]) -> None:
        given = set(allow)
        if not all(map(str.strip, given)):
            raise UsageError("--allow needs a path or a URL")
        self._addresses = {each for each in given if _URL.match(each) or _DEVICE.match(each)}
        folders = [each for each in watched if os.path.isdir(absolute(each))]  # noqa: PTH112
        self._roots = [_real(absolute(each)) for each in (*given - self._addresses, *folders)]

    def source(self, source: str) -> str:
        """What to follow: a device or a URL as the owner wrote it, a URL below one, or a path that they allowed."""
        address = _NAME.sub("", source)
        if address in self._addresses or any(_below(address, each) for each in self._addresses if _URL.match(each)):
            return source
        return str(self.path(source))

    def path(self, source: str) -> Path:
        """Outside what is allowed, the refusal is the same whether or not the path exists."""
        path = Path(os.path.normpath(source))
        if not path.is_absolute() or not self._holds(path):
            raise HTTPException(403, "the server's owner has not allowed this source; see `seenit serve --allow`")
        if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a name that is too long.)
            raise InputError(f"{path}: no such file or folder")
        if link := next((each for each in _read_with(path) if each.is_symlink() and not self._holds(each)), None):
            raise HTTPException(403, f"{link} is a link that leads out of what the server's owner has allowed")
        return path

    def _holds(self, path: Path) -> bool:
        return any(map(_real(path).is_relative_to, self._roots))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _read_with(path: Path) -> Iterator[Path]:
    """The files of a folder, or whatever could be a file's subtitles."""
    if path.is_file():
        yield from path.parent.glob(f"{escape(path.stem)}.*")
    for parent, _, names in os.walk(path):
        yield from (Path(parent, name) for name in names)


def _below(url: str, prefix: str) -> bool:
    """The same scheme, user, host and port, and a path at or below the prefix's. One with a query is no prefix."""
    try:
        asked, allowed = urlsplit(url), urlsplit(prefix)
    except ValueError:
        return False
    # Parsers differ on these, and what is checked must be what is opened.
    ambiguous = re.search(r"[\x00-\x20\x7f\\#]", url) or "@" in asked.path + asked.query
    climbs = re.search(r"\.\.|[\\%\x00-\x1f]", unquote(asked.path))
    inside = asked[:2] == allowed[:2] and f"{asked.path}/".startswith(f"{allowed.path.rstrip('/')}/")
    return inside and not (allowed.query or ambiguous or climbs)
