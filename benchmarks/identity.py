"""Who is who: faces, voices and names, with stand-in models and with this machine's own choices."""

import random
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

from benchmarks import scenes
from benchmarks.common import MODELS, table

ORDERS = 3
SETS = {"faces": "faces/lfw/*/*.jpg", "voices": "voices/librispeech/*/*.flac"}
CAPTIONED = {
    "Kelly Power",
    "Katie Wilson",
    "Dan Taylor",
    "Holly Ransom",
    "Jamie Bonic",
    "Melinda Di Vita",
    "Tracey Hayward",
}


def run(bench):
    """pairs of files put with one person, watched in shuffled orders"""
    rows = []
    for models in MODELS:
        for sense, files in SETS.items():
            files = sorted(map(str, bench.data.glob(files)))
            true = {(a, b) for a, b in combinations(files, 2) if Path(a).parent == Path(b).parent}
            for order in range(ORDERS if models == "stand-ins" else 1):
                with bench.fresh(models) as memory:
                    memory.watch(random.Random(order).sample(files, len(files)), senses=sense)
                    people = memory.people()
                found = {pair for p in people for pair in combinations(sorted(p.seen_in + p.heard_in), 2)}
                right = len(found & true)
                scores = right / max(1, len(found)), right / len(true), 2 * right / (len(found) + len(true))
                labelled = len({Path(file).parent for file in files})
                rows.append(
                    (f"{sense}, {models}, order {order + 1}", *(f"{s:.3f}" for s in scores), len(people), labelled)
                )
    table(("", "precision", "recall", "F1", "people", "labelled"), *rows)
    print()
    table(
        ("looked up", "known: right", "wrong", "no match", "strangers matched", "ms"),
        *(_lookups(bench, s) for s in SETS),
    )
    print()
    table(("GRID", "people", "speakers whole", "people who are two", "s1 is one"), *(_grid(bench, m) for m in MODELS))
    print()
    table(
        ("conclave", "captioned names found", "with a face and a voice", "other names"),
        *(_names(bench, m) for m in MODELS),
    )


def _lookups(bench, sense):
    """Half of the people are known, from three files each. All other files are then looked up, with the stand-ins."""
    files = sorted(bench.data.glob(SETS[sense]))
    known = sorted({file.parent for file in files})[::2]
    watched = [file for folder in known for file in [file for file in files if file.parent == folder][:3]]
    counts = Counter()
    with bench.fresh("stand-ins") as memory:
        memory.watch(watched, senses=sense)
        started = time.perf_counter()
        for file in (asked := [file for file in files if file not in watched]):
            found = memory.identify(**{"image" if sense == "faces" else "audio": file})
            folders = {Path(source).parent for person in found for source in person.seen_in + person.heard_in}
            counts[file.parent in known, "none" if not found else "right" if folders == {file.parent} else "wrong"] += 1
    strangers = f"{counts[False, 'wrong']} of {counts[False, 'wrong'] + counts[False, 'none']}"
    milliseconds = round(1000 * (time.perf_counter() - started) / len(asked))
    return sense, *(counts[True, outcome] for outcome in ("right", "wrong", "none")), strangers, milliseconds


def _grid(bench, models):
    """A speaker is whole if one person, with one face and one voice, is seen and heard in just their clips."""
    files = sorted(bench.data.glob("video/grid/*.mpg"))
    with bench.fresh(models) as memory:
        memory.watch(files, senses="faces,voices")
        people = memory.people()
    clips = Counter(scenes.speaker(file.name) for file in files)
    whole, mixed = set(), 0
    for person in people:
        first, *others = {scenes.speaker(Path(file).name) for file in person.seen_in + person.heard_in}
        mixed += bool(others)
        if (
            not others
            and (person.faces, person.voices) == (1, 1)
            and len(person.seen_in) == len(person.heard_in) == clips[first]
        ):
            whole.add(first)
    return models, len(people), f"{len(whole)} of {len(clips)}", mixed, "yes" if "s1" in whole else "no"


def _names(bench, models):
    with bench.fresh(models) as memory:
        memory.watch(bench.data / "video/conclave", senses="faces,voices,speech,screen")
        named = [person for person in memory.people() if person.name]
    names, linked = {p.name for p in named}, {p.name for p in named if p.faces and p.voices}
    return models, f"{len(names & CAPTIONED)} of {len(CAPTIONED)}", len(linked & CAPTIONED), len(names - CAPTIONED)
