"""Where one chapter ends and the next begins: between days, then at long gaps, then where the topic shifts."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from seenit.arrays import Floats, Series
from seenit.results import Hit

MOST_CHAPTERS = 12
# From this many days on, no day is cut.
MANY_DAYS = 5
LONG_GAP_SECONDS = 20 * 60
# Some five minutes of talk. Fewer events than this are read at a glance.
LONG_STRETCH = 80
# The least share of a stretch on each side of a shift, which keeps chapters of a like length.
LEAST_SHARE = 0.2


def cut(events: Sequence[Hit], vectors: Floats) -> list[range]:
    """Events are oldest first, with a vector each. Each of the few cuts costs one pass over its stretch."""
    days = [0, *(i + 1 for i, (one, other) in enumerate(pairwise(events)) if one.at.date() != other.at.date())]
    count = min(len(days), MOST_CHAPTERS)
    starts = [days[number * len(days) // count] for number in range(count)]
    chapters = [range(*ends) for ends in pairwise([*starts, len(events)])]
    if len(days) >= MANY_DAYS:
        return chapters
    begins = np.array([event.at.timestamp() for event in events])
    ends = np.maximum.accumulate(begins + [event.end - event.start for event in events])
    gaps = np.r_[0, begins[1:] - ends[:-1]]
    chapters = _divided(chapters, lambda part: _long_gap(gaps[part.start : part.stop]))
    return _divided(chapters, lambda part: _shift(vectors[part.start : part.stop]))


def _divided(chapters: list[range], place: Callable[[range], int]) -> list[range]:
    """Keep cutting the longest that can be cut. `place` is 0 for one that cannot."""
    place = cache(place)
    while len(chapters) < MOST_CHAPTERS and (longest := max(filter(place, chapters), key=len, default=None)):
        index = chapters.index(longest)
        chapters[index : index + 1] = longest[: place(longest)], longest[place(longest) :]
    return chapters


def _long_gap(gaps: Series) -> int:
    """Of gaps that are about as long, the one nearest the middle."""
    before = np.arange(len(gaps))
    return int(np.argmax((gaps >= LONG_GAP_SECONDS) * gaps * before * (len(gaps) - before)))


def _shift(vectors: Floats) -> int:
    """Where the events just before are least like those just after, as in TextTiling."""
    if len(vectors) < LONG_STRETCH:
        return 0
    reach = int(LEAST_SHARE * len(vectors))
    sums = np.cumsum(vectors, axis=0)
    change = np.linalg.norm(sums[2 * reach :] - 2 * sums[reach:-reach] + sums[: -2 * reach], axis=1)
    # With nothing to choose between places, the middle one.
    return reach + 1 + (int(change.argmax()) if change.any() else len(change) // 2)
