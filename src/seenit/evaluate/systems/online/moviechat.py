"""MovieChat (Song et al., CVPR 2024): dense short-term memory, consolidated into sparse long-term memory.

Questions are put in its breakpoint mode, to both memories and the current frame. Its video Q-Former, which is learned,
shrinks those for the language model. Here the same consolidation does that.
"""

from itertools import pairwise

import numpy as np

from seenit.arrays import unit
from seenit.evaluate.systems.online.system import OnlineSystem, Slot


class SparseMemory:
    def __init__(self, short: int = 18, merged: int = 2, long: int = 256, shown: int = 16) -> None:
        """The first three sizes, in frames, are the authors'."""
        self._short_size, self._merged_size, self._long_size, self._shown_size = short, merged, long, shown
        self.long = Timeline()
        self.short: list[Slot] = []
        self._carried: list[Slot] = []
        """The last consolidation, with which the short-term buffer starts again."""

    def add(self, frame: Slot) -> None:
        if len(self._carried) + len(self.short) == self._short_size:
            self._carried, self.short = Timeline(*self._carried, *self.short).shrink(self._merged_size), []
            self.long.extend(*self._carried)
            self.long.shrink(self._long_size)
        self.short.append(frame)

    def recall(self) -> list[Slot]:
        *recent, current = self.short
        # A frame that was carried over can enter long-term memory again, behind a later one.
        earlier = sorted([*self.long.slots, *recent], key=lambda slot: slot.time)
        return [*Timeline(*earlier).shrink(self._shown_size - 1), current]


class Timeline:
    """Frames in order, with how alike each is to the next."""

    def __init__(self, *slots: Slot) -> None:
        self.slots: list[Slot] = []
        self._likeness: list[float] = []
        self.extend(*slots)

    def extend(self, *slots: Slot) -> None:
        self._likeness += _likenesses([*self.slots[-1:], *slots])
        self.slots += slots

    def shrink(self, size: int) -> list[Slot]:
        """Average the most alike neighbours until this many are left. As published, the two count the same."""
        while len(self.slots) > size:
            at = int(np.argmax(self._likeness))
            first, second = self.slots[at : at + 2]
            self.slots[at : at + 2] = [Slot((first.time + second.time) / 2, (first.grid + second.grid) / 2)]
            around = slice(max(0, at - 1), at + 2)
            self._likeness[around] = _likenesses(self.slots[around])
        return self.slots


def _likenesses(slots: list[Slot]) -> list[float]:
    """For each two neighbours, the mean cosine of their tokens at the same place."""
    return [float((one * other).sum(-1).mean()) for one, other in pairwise(unit(slot.grid) for slot in slots)]


class MovieChat(OnlineSystem):
    memory = SparseMemory
