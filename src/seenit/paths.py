"""Where seenit keeps its files, and how it reads a user's text files."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

StrPath = str | os.PathLike[str]


def absolute(path: StrPath) -> Path:
    """Symbolic links stay as the user wrote them, so a source is shown under the name that it was given."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111  (Path's own raises on `~nobody`.)


def memory_path(given: StrPath | None) -> Path:
    default = os.environ.get("SEENIT_MEMORY") or user_data_path("seenit", appauthor=False) / "memory.db"
    return absolute(default if given is None else given)


def evaluations_folder() -> Path:
    return user_data_path("seenit", appauthor=False) / "evaluations"


def training_folder() -> Path:
    return user_data_path("seenit", appauthor=False) / "training"


def private_folder(folder: Path) -> Path:
    """Make it, and any above it that are missing, for their owner alone."""
    for each in reversed([each for each in (folder, *folder.parents) if not each.is_dir()]):
        each.mkdir(mode=0o700, exist_ok=True)
    return folder


def cache_folder() -> Path:
    return absolute(os.environ.get("SEENIT_CACHE") or user_cache_path("seenit", appauthor=False))


def read_text(path: Path) -> str:
    """The text of a file in whatever encoding it was saved. Detection alone takes some valid UTF-8 for a code page."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8"]).unicode_markup or ""


def clips_folder(memory: Path) -> Path:
    """Live clips, each an MP4 named for its id, whose time starts where the clip does."""
    return memory.with_name(f"{memory.name}-clips")


def uploads_folder(memory: Path) -> Path:
    """Files that were sent over HTTP, each in a folder of its own."""
    return memory.with_name(f"{memory.name}-uploads")
