"""Where uploads are kept: each in a folder that is named for its bytes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seenit.interfaces.http.forms import UNFINISHED, Received


@contextmanager
def kept(form: Received, uploads: Path) -> Iterator[Path]:
    """Move the form's file into place, unless it is there already. An error takes it away again."""
    file = form.parts["file"]
    form.hash.update(file.suffix.lower().encode())  # It says how a transcript is read.
    folder = uploads / form.hash.hexdigest()[:20]
    if earlier := next(folder.glob("[!.]*"), None):
        yield earlier
        return
    shutil.rmtree(folder, ignore_errors=True)
    file.parent.rename(folder)
    try:
        yield folder / file.name
    except BaseException:
        shutil.rmtree(folder)
        raise


def sweep(uploads: Path) -> None:
    """Remove what was still arriving when a server was killed."""
    for folder in uploads.glob(f"{UNFINISHED}*"):
        shutil.rmtree(folder, ignore_errors=True)
