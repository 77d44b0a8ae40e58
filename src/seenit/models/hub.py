"""Getting a model's files: from the cache without touching the network, else from the hub, converted once."""

import hashlib
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from seenit.errors import SetupError
from seenit.models.catalogue import Choice
from seenit.paths import cache_folder
from seenit.progress import Advance, Progress

# Tokenizers and processors keep their settings in small files, which differ from model to model.
_SETTINGS = ("*.json", "*.txt", "*.model", "*.jinja")


def cached(choice: Choice) -> Path | None:
    """The model's folder, if it is ready to load."""
    if not choice.converted:
        return _snapshot(choice)
    folder = _converted_folder(_key(choice))
    return folder if folder.exists() else None


def fetch(choice: Choice, progress: Progress) -> Path:
    if folder := cached(choice):
        return folder
    folder = _snapshot(choice) or _download(choice, progress)
    return convert(folder, _key(choice), progress) if choice.converted else folder


def was_refused(choice: Choice) -> bool:
    """Whether a download has failed before. Only `reindex` and `doctor --download` then insist on this model."""
    return _refusal(choice).exists()


def convert(source: Path, key: str, progress: Progress) -> Path:
    """Convert in a subprocess, which gives its memory back, and move the result into place in one step."""
    from filelock import FileLock

    folder = _converted_folder(key)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if folder.exists():
                return folder
            with (
                progress.task(f"Converting {key.split('@')[0]}, once"),
                tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
            ):
                draft = Path(scratch, "model")
                command = [sys.executable, "-P", "-m", "seenit.models.convert", str(source), str(draft)]
                result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
                if result.returncode:
                    cause = (result.stderr.strip().splitlines() or ["the converter was stopped"])[-1]
                    raise SetupError(f"cannot convert {key}: {cause}")
                draft.rename(folder)
    except OSError as error:
        raise SetupError(f"cannot write to {folder.parent}: {error.strerror}; SEENIT_CACHE moves it") from error
    return folder


def local_key(path: Path) -> str:
    """Names a user's model by its content, so that moving it changes nothing and retraining it does."""
    digest = hashlib.sha256()
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        if file.is_file() and not file.name.startswith("."):
            with file.open("rb") as stream:
                size = file.stat().st_size
                for offset in range(0, size, size // 64 + 1):
                    stream.seek(offset)
                    digest.update(stream.read(4096))
    return f"local@{digest.hexdigest()[:12]}"


def _key(choice: Choice) -> str:
    return f"{choice.model}@{choice.revision or 'main'}"


def _converted_folder(key: str) -> Path:
    return _in_cache(f"{key}-int8")


def _refusal(choice: Choice) -> Path:
    return _in_cache(f"{_key(choice)}.refused")


def _in_cache(name: str) -> Path:
    return cache_folder() / "models" / re.sub(r"[^\w.@-]", "--", name)


def _snapshot(choice: Choice) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(choice.model, choice.files[0], revision=choice.revision)
    if not isinstance(found, str):
        return None
    folder = Path(found).parents[choice.files[0].count("/")]
    return folder if all(any(folder.glob(pattern)) for pattern in choice.files) else None


def _download(choice: Choice, progress: Progress) -> Path:
    import huggingface_hub as hub
    from httpx2 import HTTPError
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, advance: Advance | None = None, **kwargs: Any) -> None:
            super().__init__(*args, disable=True)
            self.advance = advance

        def update(self, n: float = 1) -> None:
            if self.advance:
                self.advance(n)

    patterns = [*choice.files, *(_SETTINGS if "config.json" in choice.files else ())]
    try:
        listing = hub.snapshot_download(
            choice.model, revision=choice.revision, allow_patterns=patterns, dry_run=True, tqdm_class=Bar
        )
        wanted = [file for file in listing if "/" not in file.filename or file.filename in choice.files]
        for pattern in choice.files:
            if not any(fnmatch(file.filename, pattern) for file in wanted):
                raise SetupError(f"{choice.model} has no file {pattern}")
        size = sum(file.file_size or 0 for file in wanted if file.will_download)
        progress.note(f"Downloading {choice.model}: {size / 1e6:,.0f} MB, once.")
        with progress.task(choice.model, size, "bytes") as advance:
            # The file that `_snapshot` looks for comes last, so a broken-off download is never taken for whole.
            for file in sorted(wanted, key=lambda file: file.filename == choice.files[0]):
                bar: Any = partial(Bar, advance=advance)
                path = hub.hf_hub_download(choice.model, file.filename, revision=choice.revision, tqdm_class=bar)
    except (OSError, ValueError, HTTPError) as error:
        with suppress(OSError):
            _refusal(choice).parent.mkdir(parents=True, exist_ok=True)
            _refusal(choice).touch()
        cause = str(error.__cause__ or error).strip().partition("\n")[0].removesuffix(": None.")
        raise SetupError(
            f"cannot download {choice.model} ({cause}); check the connection, or set HF_ENDPOINT to a mirror"
        ) from error
    return Path(path).parents[choice.files[0].count("/")]
