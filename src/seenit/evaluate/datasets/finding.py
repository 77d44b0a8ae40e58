"""Where the files are that a benchmark names."""

import os
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

from seenit.errors import InputError

# A downloader picks the container, whatever the benchmark calls the file.
_LIKE_MP4 = (".mkv", ".webm")


class Finder:
    def __init__(self, beside: Path, videos: Path | None) -> None:
        self._videos = videos
        # M3-Bench's files lie in data/annotations, and their paths start two folders above that.
        self._roots = [beside, *([videos] if videos else []), *beside.parents[:2]]

    def find(self, stated: str) -> Path | None:
        """Beside the questions, in the folder of videos, or by its name anywhere under that folder."""
        path = PurePosixPath(os.path.expanduser(stated).replace("\\", "/"))  # noqa: PTH111  (Path's raises on `~x`.)
        direct = (root / path for root in self._roots)
        found = next(filter(os.path.exists, direct), None) or self._by_name(path)
        if found is None:
            return None
        # The hub's cache links to files without a suffix, and the suffix tells a file's format.
        return found.resolve() if found.resolve().suffix == found.suffix else found.parent.resolve() / found.name

    def _by_name(self, path: PurePosixPath) -> Path | None:
        names = [path.name, *(path.stem + suffix for suffix in _LIKE_MP4 if path.suffix == ".mp4")]
        files = next(filter(None, map(self._files.get, names)), [])
        best = sorted([file for file in files if file.parent.name == path.parent.name] or files)
        if len(best) > 1:
            raise InputError(f"{path} could be {best[0]} or {best[1]}; give a folder of videos that holds only one")
        return best[0] if best else None

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for folder, _, names in os.walk(self._videos) if self._videos else ():
            for name in names:
                files[name].append(Path(folder, name))
        return files
