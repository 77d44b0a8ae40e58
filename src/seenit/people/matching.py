"""Online matching: each sighting joins the face or voice that it is most like, or founds a new one."""

from collections.abc import Mapping

import numpy as np

from seenit.store import Store
from seenit.store.sightings import StoredSighting


class Matcher:
    """For one kind of sighting and one model, inside one write."""

    def __init__(self, store: Store, kind: str, model: str, threshold: float) -> None:
        self._store, self._kind, self._model, self._threshold = store, kind, model, threshold
        self._ids, self._means, self._weights = store.entities.means(kind, model)

    def match_clip(self, clip_id: int, former: Mapping[int, int] | None = None) -> None:
        """`former` is the entity that each sighting had before. A new entity takes that id if it is still free."""
        sightings = [s for s in self._store.sightings.in_clip(clip_id) if s.kind == self._kind]
        placed: list[tuple[StoredSighting, int]] = []
        # Clear and long ones go first, so that poor ones have someone to join.
        for sighting in sorted(sightings, key=lambda s: (not s.clear, s.start - s.end)):
            beside = {entity for other, entity in placed if self._kind == "face" and _together(sighting, other)}
            if (entity := self._match(sighting, beside, (former or {}).get(sighting.id))) is not None:
                self._store.entities.assign(sighting.id, entity)
                placed.append((sighting, entity))

    def _match(self, sighting: StoredSighting, ruled_out: set[int], former: int | None) -> int | None:
        vector = self._store.sightings.vector(sighting.id, self._model)
        if vector is None:
            return None
        # The mean is not scaled to length 1, so this is the mean cosine with the entity's sightings, and a
        # threshold measured on pairs holds however many there are.
        scores = self._means @ vector if self._ids else np.zeros(0)
        scores[np.isin(self._ids, list(ruled_out))] = -1
        if len(scores) and scores.max() >= self._threshold:
            index = int(scores.argmax())
        elif sighting.clear:
            index = len(self._ids)
            reusable = former is not None and former not in self._ids
            self._ids.append(former if former and reusable else self._store.entities.add(self._kind, self._model))
            self._means = np.vstack([self._means.reshape(index, len(vector)), vector])
            self._weights.append(0)
        else:
            return None
        if sighting.clear:
            self._weights[index] += 1
            self._means[index] += (vector - self._means[index]) / self._weights[index]
            self._store.entities.set_mean(self._ids[index], self._model, self._means[index], self._weights[index])
        return self._ids[index]


def _together(one: StoredSighting, other: StoredSighting) -> bool:
    """Two faces in one frame are two people."""
    return not {pose.time for pose in one.poses}.isdisjoint(pose.time for pose in other.poses)
