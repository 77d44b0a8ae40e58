"""`import` of the memory graphs that M3-Agent pickles."""

from pathlib import Path

from seenit.errors import InputError, ModelError, SetupError
from seenit.exchange.m3.graph import CLIP_SECONDS, Graph
from seenit.exchange.m3.storing import Prepared
from seenit.exchange.m3.unpickling import MOST_BYTES, unpickled
from seenit.memorize.job import Job, Run
from seenit.memorize.registry import Content, ForgottenError, Registry
from seenit.observations import GRAPH
from seenit.results import Report
from seenit.senses import SENSES
from seenit.sources.files import printable, size_of


def load(run: Run, file: Path, at: float | None) -> Report:
    """`at` is when the video began. A file that fails leaves the memory as it was."""
    job = Job(run, printable(file))
    try:
        _add(job, file, at)
    except ForgottenError:
        job.notes.append("it was forgotten, and stays so")
    except OSError as failure:
        job.error = "no such file" if isinstance(failure, FileNotFoundError) else str(failure.strerror or failure)
    except (InputError, ModelError, SetupError) as failure:
        job.error = str(failure)
    return job.finish(facts=False) if job.clips else job.report()


def _add(job: Job, file: Path, at: float | None) -> None:
    if size_of(file) > MOST_BYTES:
        raise InputError(f"it is over the limit of {MOST_BYTES >> 30} GiB")
    store, content = job.run.store, Content.of(file)
    registry = Registry(store, at)
    registry.refuse_forgotten(None, content)
    if known := store.sources.with_fingerprint(content.fingerprint):
        registry.meet_again(job, known, file)
        return
    graph = Graph(unpickled(file.read_bytes()))
    prepared = Prepared(job.run, graph)
    # In whole seconds, since a time is shown more coarsely than a file has it, and a cutoff may be made from that.
    began_at = int(file.stat().st_mtime) if at is None else at
    with store.writing():
        registry.refuse_forgotten(None, content)
        if store.sources.with_fingerprint(content.fingerprint):  # Another process got here first.
            return
        source_id = store.sources.add(job.name, GRAPH, began_at)
        store.sources.set_content(source_id, content.size, content.fingerprint)
        prepared.write(source_id, began_at)
        store.sources.finish(source_id, SENSES)
    job.source_id, job.notes = source_id, graph.notes
    job.seconds, job.clips, job.memories = (graph.clips[-1] + 1) * CLIP_SECONDS, len(graph.clips), len(graph.lines)
