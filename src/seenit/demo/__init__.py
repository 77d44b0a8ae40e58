"""The demo's recordings: three people over two days, made on the spot and then watched like any other video."""

import hashlib
from datetime import date, datetime, time, timedelta
from importlib.util import find_spec
from pathlib import Path

from seenit.demo import script
from seenit.demo.script import QUESTIONS
from seenit.errors import SetupError
from seenit.paths import cache_folder
from seenit.progress import Progress

__all__ = ["QUESTIONS", "fresh_memory_file", "record"]


def record(progress: Progress) -> list[tuple[Path, datetime]]:
    """Each day's video, and when it is meant to have begun."""
    if not all(map(find_spec, ("piper", "skimage", "matplotlib"))):
        raise SetupError('the demo needs its voices and portraits: install seenit with its "demo" extra, as ".[demo]"')
    from seenit.demo.studio import Studio

    studio = Studio(progress)
    recordings = []
    for index, (name, lines) in enumerate(script.DAYS.items()):
        path = _folder() / f"{name}.mp4"
        if not path.exists():
            draft = path.with_name(f"draft-{path.name}")
            with progress.task(f"Recording {path.name}"):
                studio.film(lines, draft)
            draft.replace(path)
        day = date.today() - timedelta(days=len(script.DAYS) - index)  # noqa: DTZ011
        recordings.append((path, datetime.combine(day, time(9))))
    return recordings


def fresh_memory_file() -> Path:
    for old in _folder().glob("demo.db*"):
        old.unlink()
    return _folder() / "demo.db"


def _folder() -> Path:
    folder = cache_folder() / "demo" / hashlib.sha256(repr((script.CAST, script.DAYS)).encode()).hexdigest()[:8]
    folder.mkdir(parents=True, exist_ok=True)
    return folder
