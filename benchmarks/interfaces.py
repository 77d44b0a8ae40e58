import shutil
import statistics
import time

from benchmarks.archive import archive
from benchmarks.common import CONFIG, table
from tests.interfacing import every_interface

QUERIES = (
    "professional development",
    "who repaired the bicycle",
    "the spare key",
    "a woman in a blazer",
    "what was planned for the weekend",
    "meeting new people",
    "telescope",
)
QUESTIONS = ("What is Dan Taylor's job?", "Where does Ben Okri keep the spare key?", "Who talked about learning?")


def run(bench):
    """median milliseconds of one search and one question through each interface, and whether they agree"""
    bench.conclave().close()
    columns = {}
    for name, path in (("conclave", bench.scratch / "conclave.db"), ("100,000", shutil.copy(archive(), bench.scratch))):
        with every_interface(path, CONFIG) as interfaces:
            for call, texts in (("search", QUERIES), ("ask", QUESTIONS)):
                timed = {interface: _timed(through, call, texts) for interface, through in interfaces.items()}
                same = all(results == timed["Python"][1] for _, results in timed.values())
                columns[f"{call}, {name}"] = [*(round(ms) for ms, _ in timed.values()), "yes" if same else "NO"]
    table(("", "Python", "CLI", "HTTP", "MCP", "the same"), *((title, *row) for title, row in columns.items()))


def _timed(through, call, texts):
    through(call, "Who was here?")
    times, results = [], []
    for text in texts:
        start = time.perf_counter()
        result = through(call, text)
        times.append(1000 * (time.perf_counter() - start))
        hits = result["evidence"] if call == "ask" else result
        results.append((call == "ask" and result["answer"], [(hit["id"], hit["text"]) for hit in hits]))
    return statistics.median(times), results
