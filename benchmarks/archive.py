import gc
import shutil
import statistics
import time
from hashlib import sha256
from pathlib import Path

from benchmarks import household
from benchmarks.common import table
from benchmarks.household import STREAM, Household
from seenit import Memory
from seenit.store.database import MIGRATIONS

RUNS = 5
MOST_PRESENT, GUEST = "Ben Okri", "Felix Garcia"
BUSY_DAY, MIDSUMMER = {"after": "2026-12-20", "before": "2026-12-21"}, "2026-07-01"


def page(**filters):
    return lambda memory: memory.timeline(newest_first=True, limit=100, **filters)


def undone(correct):
    return lambda memory: (correct(memory), memory.undo())


CALLS = {
    "people": Memory.people,
    "likely merges": Memory.likely_merges,
    "profile, the most present": lambda memory: memory.profile(MOST_PRESENT),
    "profile, a guest": lambda memory: memory.profile(GUEST),
    "graph, the most present": lambda memory: memory.graph(person=MOST_PRESENT, latest=30),
    "graph, a guest": lambda memory: memory.graph(person=GUEST, latest=30),
    "timeline": page(),
    "timeline, far back": page(past=5000),
    "timeline, the most present": page(person=MOST_PRESENT),
    "timeline, a guest": page(person=GUEST),
    "timeline, the stream": page(source=STREAM),
    "timeline, an old recording": page(source="0007.mp4"),
    "timeline, scenes": page(sense="scene"),
    "timeline, a sense with no events": page(sense="note"),
    "timeline, before midsummer": page(before=MIDSUMMER),
    "timeline, a day": page(**BUSY_DAY),
    "sources": Memory.sources,
    "summary of a day": lambda memory: memory.summary(**BUSY_DAY),
    "search": lambda memory: memory.search("who repaired the bicycle in the garage"),
    "search, with a name": lambda memory: memory.search("where does Ben Okri keep the spare key"),
    "search, by person": lambda memory: memory.search("telescope", person=MOST_PRESENT),
    "search, before midsummer": lambda memory: memory.search("telescope", before=MIDSUMMER),
    "name, and undo": undone(lambda memory: memory.name(MOST_PRESENT, "Benjamin Okri")),
    "merge, and undo": undone(lambda memory: memory.merge(MOST_PRESENT, GUEST)),
}


def run(bench):
    """median milliseconds of calls on a made-up memory of 100,000 memories and 500 people"""
    gc.freeze()  # The other benchmarks have imported PyTorch, which the product's collector would not have to walk.
    measure(shutil.copy(archive(), bench.scratch))


def archive():
    """It is made anew when its generator or the format has changed."""
    recipe = b"".join(path.read_bytes() for path in (Path(household.__file__), *sorted(MIGRATIONS.glob("*.sql"))))
    path = Path(".cache/archive", f"{sha256(recipe).hexdigest()[:12]}.db")
    if not path.exists():
        shutil.rmtree(path.parent, ignore_errors=True)
        with Memory(path.with_suffix(".part")) as memory, memory._store.writing():
            Household(memory).write_year()
        path.with_suffix(".part").rename(path)
    return path


def measure(path, calls=CALLS, clock=time.perf_counter):
    def timed(call, memory, before=list):
        before()
        start = clock()
        call(memory)
        return round(1000 * (clock() - start))

    rows = []
    with Memory(path) as writer:
        (camera := Household(writer)).resume()
        for title, call in calls.items():
            with Memory(path) as reader:
                reader._models = writer._models
                first = timed(call, reader)
                warm, written = (
                    statistics.median(timed(call, reader, before) for _ in range(RUNS))
                    for before in (list, camera.write_live_clip)
                )
            rows.append((title, first, warm, written))
    table(("", "just opened", "warm", "after another's clip"), *rows)
