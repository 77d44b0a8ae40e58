"""Online matching with second thoughts: each clip's sightings are grouped anew with those of the entities near them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from seenit.arrays import Floats
from seenit.likeness import Scale
from seenit.observations import Sighting
from seenit.people.grouping import group
from seenit.store import Store
from seenit.store.sightings import Sample

# An entity is near a vector if any leniency could join them, and it is among the few nearest.
NEAR_LENIENCY, NEAREST = 2, 3
# Poor sightings that matched nobody are tried again for as long as they are among this many latest.
STRAYS_TRIED = 2000
# A weaker vote says too little of which face a voice came from.
COMPANION_VOTE = 0.5


def reconsider(store: Store, clip_id: int, former: Mapping[int, int] | None = None) -> None:
    """Faces and voices are evidence for each other, so once both are matched, each is looked at again."""
    if {"face", "voice"} <= {sighting.kind for sighting in store.sightings.in_clip(clip_id)}:
        for kind in ("face", "voice"):
            for model, *scale in store.entities.scales(kind):
                Matcher(store, kind, model, Scale(*scale)).revise(clip_id, former)


def unstored(sightings: Iterable[Sighting]) -> list[Sample]:
    """For sightings of one clip that the memory does not hold."""
    return [Sample(s.vector, s.certainty, s.clear, 0, 0, s.extra.get("speaker")) for s in sightings]


def _as_given(groups: list[list[int]], pool: Mapping[int, Sample]) -> list[list[int]]:
    """An imported graph's own grouping stands. Others may join its entities, but those neither part nor merge."""
    given: dict[int | None, list[int]] = defaultdict(list)
    for sighting in sorted(sighting for sighting in pool if pool[sighting].given):
        given[pool[sighting].entity].append(sighting)
    free = []
    for members in groups:
        if hosts := Counter(pool[sighting].entity for sighting in members if pool[sighting].given):
            given[hosts.most_common(1)[0][0]] += [sighting for sighting in members if not pool[sighting].given]
        else:
            free.append(members)
    return [*free, *given.values()]


class Matcher:
    """For one kind of sighting and one model, inside one transaction."""

    def __init__(self, store: Store, kind: str, model: str, scale: Scale) -> None:
        self._store, self._kind, self.model, self._scale = store, kind, model, scale

    def revise(self, clip_id: int, former: Mapping[int, int] | None = None) -> None:
        """`former` is the entity that each sighting had before. A new entity takes that id if it is still free."""
        store = self._store
        store.entities.set_scale(self.model, self._scale.threshold, self._scale.doubt)
        if not (fresh := self._samples(s.id for s in store.sightings.in_clip(clip_id) if s.kind == self._kind)):
            return
        near = self._near([sample.vector for sample in fresh.values()], {sample.entity for sample in fresh.values()})
        pool = self._members(near) | self._strays(fresh) | fresh
        ids = sorted(pool)
        groups = [[ids[i] for i in members] for members in group([pool[i] for i in ids], self._apart(ids), self._scale)]
        self._settle(_as_given(groups, pool), pool, near, former or {})

    def recognize(self, sightings: Sequence[Sighting]) -> int | None:
        """The entity that these sightings of one person would join. Nothing is written."""
        samples = unstored(sightings)
        known = self._members(self._near([sample.vector for sample in samples]))
        pool = [*known.values(), *samples]
        apart = np.pad(self._apart(list(known)), (0, len(samples)))
        joined: Counter[int | None] = Counter()
        for members in group(pool, apart, self._scale):
            if entities := [pool[index].entity for index in members if index < len(known)]:
                weight = sum(pool[index].certainty for index in members if index >= len(known))
                joined[Counter(entities).most_common(1)[0][0]] += weight  # type: ignore[assignment]
        entity, weight = (joined.most_common(1) or [(None, 0)])[0]
        return entity if weight >= sum(sample.certainty for sample in samples) / 2 else None

    def found(self, sighting_ids: Sequence[int]) -> int:
        """Make an entity of these, and of the poor sightings that match them, and leave all others as they are."""
        entity, fresh = self._store.entities.add(self._kind, self.model), self._samples(sighting_ids)
        mean = np.mean([sample.vector for sample in fresh.values()], axis=0)
        strays = [i for i, sample in self._strays(fresh).items() if self._scale.margins(sample.vector @ mean) >= 0]
        self._store.entities.assign([*fresh, *(i for i in strays if not self._store.sightings.apart([i]))], entity)
        self._store.entities.recount([entity])
        return entity

    def _samples(self, sighting_ids: Iterable[int]) -> dict[int, Sample]:
        return self._store.sightings.samples(sighting_ids, self._kind, self.model, COMPANION_VOTE)

    def _members(self, entities: Iterable[int]) -> dict[int, Sample]:
        return self._samples(sighting for entity in entities for sighting in self._store.entities.recent(entity))

    def _near(self, vectors: Sequence[Floats], also: Collection[int | None] = ()) -> dict[int, Floats]:
        """Entities and their means. A mean is unscaled, so it gives the mean cosine with its sightings."""
        ids, means = self._store.entities.means(self._kind, self.model)
        if not ids:
            return {}
        margins = self._scale.margins(np.array(vectors) @ means.T, NEAR_LENIENCY)
        rows = [i for row in margins for i in np.argsort(-row)[:NEAREST] if row[i] >= 0]
        return {ids[i]: means[i] for i in (*rows, *(ids.index(entity) for entity in also if entity and entity in ids))}

    def _strays(self, fresh: Mapping[int, Sample]) -> dict[int, Sample]:
        clear = np.array([sample.vector for sample in fresh.values() if sample.clear])
        ids = self._store.sightings.unassigned(self._kind, STRAYS_TRIED, max(fresh)) if len(clear) else []
        return {
            sighting: sample
            for sighting, sample in self._samples(ids).items()
            if self._scale.margins(clear @ sample.vector, 1).max() >= 0
        }

    def _apart(self, ids: Sequence[int]) -> np.ndarray:
        """The pairs that were there at one instant, that the user split, or that the user named differently."""
        place = {sighting: index for index, sighting in enumerate(ids)}
        apart = np.zeros((len(ids), len(ids)), bool)
        for one, other in self._store.sightings.apart(ids):
            if other in place:
                apart[place[one], place[other]] = True
        sides: dict[int | None, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sighting, correction, party, name in self._store.corrections.anchored(ids):
            sides[None if name else correction][name.casefold() if name else party].append(place[sighting])
        for parties in sides.values():
            for ones, others in product(parties.values(), repeat=2):
                apart[np.ix_(ones, others)] |= ones is not others
        return apart

    def _settle(
        self, groups: list[list[int]], pool: Mapping[int, Sample], near: dict[int, Floats], former: Mapping[int, int]
    ) -> None:
        """Each old entity passes to the group that has most of it, and of several the oldest id lives on."""
        entities = self._store.entities
        shares: dict[int, Counter[int]] = defaultdict(Counter)
        for number, members in enumerate(groups):
            for sighting in members:
                if (entity := pool[sighting].entity) and pool[sighting].clear:
                    shares[entity][number] += len(pool) if pool[sighting].given else 1
        heirs = {entity: share.most_common(1)[0][0] for entity, share in sorted(shares.items())}
        vacant = {
            entity: mean
            for entity, mean in near.items()
            if not any(s.entity == entity and s.clear for s in pool.values())
        }
        legacies = [[entity for entity, heir in heirs.items() if heir == number] for number in range(len(groups))]
        # Most stay where they are. Writing those again would have every reader count them again.
        staying = {
            s for members, old in zip(groups, legacies, strict=True) for s in members if pool[s].entity in old[:1]
        }
        entities.assign(pool.keys() - staying, None)
        for members, inherited in zip(groups, legacies, strict=True):
            kept = inherited[0] if inherited else self._new_entity(members, pool, vacant, former, heirs)
            entities.assign((s for s in members if s not in staying), kept)
            for entity in inherited[1:]:
                entities.fold(entity, kept, next(s for s in members if pool[s].entity == entity))
            entities.recount([kept])

    def _new_entity(
        self,
        members: list[int],
        pool: Mapping[int, Sample],
        vacant: dict[int, Floats],
        former: Mapping[int, int],
        taken: Collection[int],
    ) -> int:
        """One that was emptied by watching again, or by `reindex`, gets its id back."""
        mean = np.mean([pool[sighting].vector for sighting in members], axis=0)
        emptied = max(vacant, key=lambda entity: float(vacant[entity] @ mean), default=None)
        if emptied and self._scale.margins(vacant[emptied] @ mean, 1) >= 0:
            del vacant[emptied]
            return emptied
        for entity, _ in Counter(former[sighting] for sighting in members if sighting in former).most_common():
            if entity not in taken and self._store.entities.revive(entity, self._kind, self.model):
                return entity
        return self._store.entities.add(self._kind, self.model)
