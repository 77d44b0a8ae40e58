"""The paths and URLs that a client may name. By default there are none."""

import os
import re
from collections.abc import Iterable, Iterator
from glob import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from fastapi import HTTPException

from seenit.errors import UsageError
from seenit.paths import absolute

_URL = re.compile(r"[a-z][a-z0-9+.-]+://[^/?#]", re.IGNORECASE)
# Parsers differ on these, and what is checked must be what is opened.
_AMBIGUOUS = re.compile(r"[\x00-\x20\x7f\\#]")
_NAMED = re.compile(r"[\w -]+=(.+)")


class Allowed:
    def __init__(self, allow: Iterable[str], watched: Iterable[str]) -> None:
        self._given = set(allow)
        if any(not each.strip() for each in self._given):
            raise UsageError("--allow needs a path or a URL")
        self._urls = [each for each in self._given if _URL.match(each)]
        paths = [*self._given.difference(self._urls), *(each for each in watched if os.path.isdir(absolute(each)))]  # noqa: PTH112
        self._roots = [_real(absolute(each)) for each in paths]

    def source(self, source: str) -> str:
        """What to follow: anything as the owner wrote it, or a URL or a path within what they allowed."""
        address = named[1] if (named := _NAMED.fullmatch(source)) else source
        if any(_within(address, prefix) for prefix in self._urls):
            return source
        if address in self._given and not os.path.isdir(absolute(address)):  # noqa: PTH112
            return source
        return str(self.path(source))

    def path(self, source: str) -> Path:
        """The refusal is the same whether or not the path exists."""
        path = Path(os.path.normpath(source))
        if not path.is_absolute() or not self._holds(path):
            raise HTTPException(403, "the server's owner has not allowed this source; see `seenit serve --allow`")
        if link := next((each for each in _read_with(path) if each.is_symlink() and not self._holds(each)), None):
            raise HTTPException(403, f"{link} is a link that leads out of what the server's owner has allowed")
        return path

    def _holds(self, path: Path) -> bool:
        return any(map(_real(path).is_relative_to, self._roots))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _read_with(path: Path) -> Iterator[Path]:
    """The files of a folder, or whatever could be a file's subtitles."""
    if os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long.)
        yield from path.parent.glob(f"{escape(path.stem)}.*")
    for parent, _, names in os.walk(path):
        yield from (Path(parent, name) for name in names)


def _within(url: str, prefix: str) -> bool:
    """The same scheme, user, host and port, and a path at or below the prefix's. One with a query is no prefix."""
    try:
        asked, allowed = urlsplit(url), urlsplit(prefix)
    except ValueError:
        return False
    path = unquote(asked.path)
    return (
        asked[:2] == allowed[:2]
        and not allowed.query
        and not _AMBIGUOUS.search(url)
        and not re.search(r"\.\.|[\\%]", path)
        and f"{asked.path}/".startswith(f"{allowed.path.rstrip('/')}/")
    )
