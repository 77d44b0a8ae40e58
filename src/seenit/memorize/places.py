"""Storing where a sender says that it was."""

import math
from collections.abc import Sequence
from itertools import pairwise

from seenit.store import Store
from seenit.store.sources import StoredSource

Changes = Sequence[tuple[float, str | None]]
"""Each time at which the sender's place changed, oldest first."""


def tell_places(store: Store, source: StoredSource, clip_id: int, start: float, end: float, changes: Changes) -> None:
    """Within the write that adds the clip, so that whatever is perceived of it later is tied to them."""
    for (since, name), (until, _) in pairwise([*changes, (math.inf, None)]):
        first, last = max(start, round(since - source.began_at, 3)), min(end, round(until - source.began_at, 3))
        if name and first < last and not store.markers.within(source.id, first, last):
            store.places.tell(clip_id, name, first, last, source.began_at + first)
