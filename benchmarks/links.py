"""Which face a voice is linked to, by our method and by the paper's."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

from benchmarks import scenes
from benchmarks.common import MODELS, table
from seenit.people.linking import RULES
from seenit.people.roster import Roster
from seenit.store import Store

SEED = 7
# One sentence casts one of the paper's votes, which its rule drops. So it is also shown with that vote kept.
METHODS = {
    "ours": ("lips", {}),
    "the paper's": ("paper", {}),
    "the paper's, single votes kept": ("paper", {"paper": replace(RULES["paper"], least=1)}),
}


def run(bench):
    """scenes of one sentence each, each in a memory of its own"""
    built = scenes.build(bench.data, bench.scratch / "scenes", SEED)
    counts, errors = defaultdict(Counter), defaultdict(Counter)
    for models in MODELS:
        for scene in built:
            with bench.fresh(models) as memory:
                memory.watch(scene.path, senses="faces,voices")
            true = {scene.speaking} - {None}
            for name, (method, rules) in METHODS.items():
                with patch.dict(RULES, rules):
                    found = _faces_with_the_voice(memory.path, method, len(scene.faces))
                counts[name, models].update(right=len(found & true), wrong=len(found - true), missed=len(true - found))
                errors[name, models][scene.kind] += len(found ^ true)
    table(
        ("", "precision", "recall", "wrong", "missed", "errors"),
        *(
            (
                f"{name}, {models}",
                c["right"] / (c["right"] + c["wrong"]) if c["right"] + c["wrong"] else "-",
                c["right"] / (c["right"] + c["missed"]),
                c["wrong"],
                c["missed"],
                c["wrong"] + c["missed"],
            )
            for (name, models), c in counts.items()
        ),
    )
    print()
    rows = ((kind, *(errors[name, "stand-ins"][kind] for name in METHODS)) for kind in scenes.KINDS)
    table(("errors in ten scenes", *METHODS), *rows)


def _faces_with_the_voice(path, method, panels):
    """By their place, left to right."""
    store = Store(path)
    with closing(store.database):
        roster = Roster(store, method)
        faces = [s for clip in store.sightings.clips_with("face") for s in store.sightings.in_clip(clip)]
        faces = [face for face in faces if face.kind == "face" and face.entity_id]
        return {int(f.poses[0].x * panels) for f in faces if roster.person(roster.person_of(f.entity_id)).voices}
