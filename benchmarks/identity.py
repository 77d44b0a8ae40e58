from itertools import combinations
from pathlib import Path

from benchmarks.common import CONFIG, table

SETS = {"faces": "faces/lfw", "voices": "voices/librispeech"}


def run(bench):
    """pairs of files put with one person, with stand-in models and with this machine's own choices"""
    rows = []
    for models, config in (("stand-ins", CONFIG), ("unconfigured", None)):
        for sense, folder in SETS.items():
            with bench.memory(f"{sense}-{models}", config) as memory:
                files = [report.source for report in memory.watch(bench.data / folder, senses=sense)]
                people = memory.people()
            found = {pair for p in people for pair in combinations(sorted(p.seen_in + p.heard_in), 2)}
            true = {(a, b) for a, b in combinations(sorted(files), 2) if Path(a).parent == Path(b).parent}
            right, expected = len(found & true), len({Path(file).parent for file in files})
            rows.append((f"{sense}, {models}", right / max(1, len(found)), right / len(true), len(people), expected))
    table(("", "precision", "recall", "people", "labelled"), *rows)
