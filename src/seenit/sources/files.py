"""Which files a call names, and how a file is known again by its content."""

import glob
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from seenit.errors import InputError
from seenit.paths import StrPath, absolute, clips_folder, uploads_folder

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
TRANSCRIPT_SUFFIXES = SUBTITLE_SUFFIXES + JSON_LINES_SUFFIXES
_RECORDINGS = """3g2 3gp asf avi dv flv gif m2ts m2v m4v mkv mod mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv
    aac ac3 aif aiff amr ape au caf flac m4a m4b mka mp2 mp3 oga ogg opus wav wma wv"""
_PHOTOS = "avif bmp heic heif jfif jpeg jpg png ppm tif tiff webp"
_RECORDING_SUFFIXES = frozenset(f".{name}" for name in _RECORDINGS.split())
_SUFFIXES = _RECORDING_SUFFIXES.union(TRANSCRIPT_SUFFIXES, (f".{name}" for name in _PHOTOS.split()))

_BLOCK = 1 << 16
_BLOCKS = 4096


@dataclass(frozen=True)
class File:
    path: Path
    subtitles: tuple[Path, ...] = ()

    @property
    def own_subtitles(self) -> Path | None:
        """Among several languages, nothing says which one is spoken."""
        plain = [path for path in self.subtitles if path.stem == self.path.stem]
        return self.subtitles[0] if plain or len(self.subtitles) == 1 else None


@dataclass(frozen=True)
class Refused:
    name: str
    reason: str


def find(sources: Iterable[StrPath]) -> tuple[list[File | Refused], int]:
    """The files to watch, in order, and how many others the folders held."""
    found: list[File | Refused] = []
    skipped = 0
    for source in sources:
        path = absolute(source)
        if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises on a name that is too long.)
            paths = list(_walk(path))
            wanted = [path for path in paths if path.suffix.lower() in _SUFFIXES]
            skipped += len(paths) - len(wanted)
            found += _with_subtitles(wanted) or [Refused(str(path), "holds no recording, photo or transcript")]
        else:
            subtitles = path.parent.glob(f"{glob.escape(path.stem)}.*") if os.path.exists(path) else ()  # noqa: PTH110
            found.append(_with_subtitles([path, *subtitles])[0])
    used = {path for file in found if isinstance(file, File) for path in file.subtitles}
    return [file for file in found if not (isinstance(file, File) and file.path in used)], skipped


def printable(path: Path) -> str:
    """A file's name need not be valid Unicode, but what is stored and printed must be."""
    return str(path).encode(errors="backslashreplace").decode()


def size_of(path: Path) -> int:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("not an ordinary file")
    if not size:
        raise InputError("the file is empty")
    return size


def fingerprint(path: Path, size: int) -> str:
    """A hash of the first `size` bytes: all of them up to 256 MiB, and past that as much in evenly spread blocks."""
    digest = hashlib.sha256(str(size).encode())
    step = max(_BLOCK, size // _BLOCKS)
    with path.open("rb") as file:
        for offset in (*range(0, size, step), max(0, size - _BLOCK)):
            file.seek(offset)
            digest.update(file.read(min(_BLOCK, size - offset)))
    return digest.hexdigest()


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # A memory may lie in the folder that it watches, and must not watch its own copies.
        own = (
            {beside(Path(name)).name for name in names for beside in (clips_folder, uploads_folder)} if folders else ()
        )
        folders[:] = sorted((name for name in folders if not name.startswith(".") and name not in own), key=_natural)
        yield from (Path(parent, name) for name in sorted(names, key=_natural) if not name.startswith("."))


def _natural(name: str) -> str:
    """Sorts 2.mp4 before 10.mp4."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def _with_subtitles(paths: list[Path]) -> list[File]:
    """talk.srt and talk.en.srt belong to talk.mp4."""
    by_stem = defaultdict(list)
    for path in sorted(paths, key=lambda path: len(path.name)):
        if path.suffix.lower() in SUBTITLE_SUFFIXES:
            for stem in {path.stem, re.sub(r"\.[a-z]{2,3}(-\w+)?$", "", path.stem)}:
                by_stem[path.parent, stem].append(path)
    return [
        File(path, tuple(by_stem[path.parent, path.stem]) if path.suffix.lower() in _RECORDING_SUFFIXES else ())
        for path in paths
    ]
