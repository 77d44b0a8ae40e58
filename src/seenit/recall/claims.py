"""What the statements of facts add up to: each claim's weight, and whether it still holds.

Nothing here is stored. It follows from dated rows, so it is right for any `before` and after any correction.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.facts import PERHAPS_MISHEARD, Statement

OUTWEIGHS_A_MISHEARING = 3
CONFLICTS = ("contradicts", "supersedes")


@dataclass(eq=False)
class Claim:
    """One thing, said of one person or of nobody, however many times."""

    subject: int | None
    statements: list[Statement] = field(default_factory=list)
    """Oldest first."""
    rivals: set["Claim"] = field(default_factory=set)
    ended: tuple[float, int] = (-math.inf, 0)
    """The time and id of the latest report of a change. What was said before that is history."""

    @property
    def weight(self) -> int:
        return sum((each.at, each.fact) > self.ended for each in self.statements)

    @property
    def latest(self) -> tuple[float, int]:
        return self.statements[-1].at, self.statements[-1].fact

    @property
    def current(self) -> bool:
        """A contradiction is settled by weight, and a tie by who spoke last."""
        return bool(self.weight) and not any(
            rival.weight and (rival._backing(self), rival.latest) > (self._backing(rival), self.latest)
            for rival in self.rivals
        )

    @property
    def outvoted(self) -> bool:
        """Probably never true, unlike a claim that has ended."""
        return bool(self.weight) and any(
            rival._backing(self) >= OUTWEIGHS_A_MISHEARING * self._backing(rival) for rival in self.rivals
        )

    def _backing(self, against: "Claim") -> int:
        """Others that contradict the rival and not this one say much the same, in other words."""
        return sum(claim.weight for claim in against.rivals - self.rivals)


class Claims:
    def __init__(self, store: Store, roster: Roster, before: float | None) -> None:
        self._store, self._roster = store, roster
        self._before = math.inf if before is None else before
        self._of: dict[int, Claim] = {}
        self._linked: set[int] = set()

    def __getitem__(self, fact: int) -> Claim:
        self.look_up([fact])
        return self._of.get(fact) or Claim(None)

    def look_up(self, facts: Iterable[int]) -> None:
        """Read many at once."""
        if wanted := set(facts) - self._linked:
            self._link(self._link(wanted))  # A rival's weight depends on its own rivals.
            self._linked |= wanted

    def _link(self, facts: set[int]) -> set[int]:
        """Returns the statements at the other ends of their conflicts."""
        self._read(facts)
        claims = {self._of[fact] for fact in facts if fact in self._of}
        stated = {each.fact for claim in claims for each in claim.statements}
        edges = self._store.facts.edges(stated, CONFLICTS, self._before)
        ends = {end for edge in edges for end in edge[:2]}
        self._read(ends)
        for edge in edges:
            later, earlier = self._of.get(edge.from_id), self._of.get(edge.to_id)
            if not later or not earlier or later is earlier or (edge.personal and later.subject != earlier.subject):
                continue
            fewer, more = sorted(len(claim.statements) for claim in (later, earlier))
            if edge.weight > PERHAPS_MISHEARD or more >= OUTWEIGHS_A_MISHEARING * fewer:
                later.rivals.add(earlier)
                earlier.rivals.add(later)
                if edge.kind == "supersedes":
                    earlier.ended = max(earlier.ended, (edge.at, edge.from_id))
        return ends - stated

    def _read(self, facts: set[int]) -> None:
        if not (unread := facts - self._of.keys()):
            return
        grouped: dict[tuple[int, int | None], list[Statement]] = defaultdict(list)
        for each in self._store.facts.statements(set(self._store.facts.claims(unread).values()), self._before):
            grouped[each.claim, each.subject and self._roster.person_of(each.subject)].append(each)
        for (_, subject), statements in grouped.items():
            self._of |= dict.fromkeys((each.fact for each in statements), Claim(subject, statements))
