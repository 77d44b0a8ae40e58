"""Where uploads are kept: each in a folder that is named for its bytes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seenit.interfaces.http.forms import UNFINISHED, Received
from seenit.memory import Memory
from seenit.paths import uploads_folder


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


def sweep(memory: Memory) -> Path:
    """At start, also remove what was still arriving when a server was killed. Returns the folder of uploads."""
    uploads = uploads_folder(memory.path)
    for folder in uploads.glob(f"{UNFINISHED}*"):
        shutil.rmtree(folder, ignore_errors=True)
    discard_unused(memory)
    return uploads


def discard_unused(memory: Memory) -> None:
    """An upload that never became a source cannot be forgotten, so it would stay for ever."""
    uploads = uploads_folder(memory.path)
    latest = {Path(job.source): job for job in reversed(memory.jobs())}
    unused = {file for file, job in latest.items() if job.reports and job.reports[0].status != "watched"}
    if unused := {file for file in unused if file.parent.parent == uploads and file.exists()}:
        for file in unused - {Path(each.source) for each in memory.sources()}:
            shutil.rmtree(file.parent, ignore_errors=True)
