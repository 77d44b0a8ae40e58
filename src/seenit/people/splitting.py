"""Choosing where to divide a person who is really two."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from seenit.errors import UsageError
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.entities import Member

# Two halves of a face or voice are plainly two when they are this many times as far from each other as within.
PLAINLY_TWO = 1.6


def leavers(store: Store, roster: Roster, person: int, members: Sequence[Member]) -> tuple[set[int], str]:
    """The sightings on one side of the person's weakest joint, and what they are."""
    kinds: dict[str, list[int]] = defaultdict(list)
    for entity in sorted({member.entity for member in members}):
        kinds[roster.kinds[entity]].append(entity)

    def whole(entities: Sequence[int]) -> set[int]:
        return {member.id for member in members if member.entity in entities}

    for correction in roster.corrections:
        ones, others = whole(correction.party(0)), whole(correction.party(1))
        if correction.action in ("merge", "add") and ones and others - ones:
            return others - ones, "what had been merged"
    for kind in ("face", "voice"):
        if len(kinds[kind]) > 1:
            return whole([min(kinds[kind], key=roster.seconds.__getitem__)]), f"one {kind}"
    halves = [(*_halves(store, members, entity, kind), kind) for kind in ("face", "voice") for entity in kinds[kind]]
    gap, half, kind = max(halves, key=lambda each: each[0], default=(0, set(), ""))
    if gap < PLAINLY_TWO and sum(bool(kinds[each]) for each in ("face", "voice", "tag")) > 1:
        kind = "voice" if kinds["voice"] else "face"
        return whole(kinds[kind]), f"the {kind}"
    if not half:
        raise UsageError(f"there is nothing to tell two people apart by in {roster.label(person)}; try --source")
    return half | _with(half, members), f"part of the {kind}"


def _halves(store: Store, members: Sequence[Member], entity: int, kind: str) -> tuple[float, set[int]]:
    """How plainly an entity is two, and the smaller half, cut across the direction in which it varies most."""
    ids = [member.id for member in members if member.entity == entity]
    by_model = (store.sightings.samples(ids, kind, model, 1) for model in store.entities.models(kind))
    samples = max(by_model, key=len, default={})
    vectors = np.array([sample.vector for sample in samples.values()])
    clear = np.array([sample.clear for sample in samples.values()], bool)
    if clear.sum() < 2:
        return 0, set()
    centred = vectors - vectors[clear].mean(axis=0)
    along = centred @ np.linalg.eigh(centred[clear].T @ centred[clear])[1][:, -1]
    side = along > 0
    if not 0 < side[clear].sum() < clear.sum():
        return 0, set()
    side = along > (along[clear & side].mean() + along[clear & ~side].mean()) / 2
    one, other = vectors[clear & side], vectors[clear & ~side]
    within = (len(one) * one.var(axis=0).sum() + len(other) * other.var(axis=0).sum()) / max(1, clear.sum() - 2)
    between = (one.var(axis=0).sum() + other.var(axis=0).sum() + np.square(one.mean(0) - other.mean(0)).sum()) / 2
    smaller = side if len(one) < len(other) or (len(one) == len(other) and not side[0]) else ~side
    gap = between / (within + 1e-6) if clear.sum() > 2 else 1
    return float(gap), {sighting for sighting, leaves in zip(samples, smaller, strict=True) if leaves}


def _with(half: set[int], members: Sequence[Member]) -> set[int]:
    """Whatever else of the person is only in the sources that this half is in, as a face is with its voice."""
    cut = next(member.entity for member in members if member.id in half)
    theirs = {m.source for m in members if m.id in half} - {
        m.source for m in members if m.entity == cut and m.id not in half
    }
    return {member.id for member in members if member.source in theirs}
