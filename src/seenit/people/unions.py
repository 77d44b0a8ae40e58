"""Union-find over entities, which keeps apart what the user said is apart."""

from collections.abc import Collection


class Unions:
    def __init__(self) -> None:
        self._parent: dict[int, int] = {}
        self._sides: dict[int, dict[object, object]] = {}
        self.joins: list[tuple[int, int, str | None]] = []
        """Each union that joined two sets, in order, with the name that they share if that was why."""

    def root(self, member: int) -> int:
        """The least member of its set."""
        while (parent := self._parent.get(member, member)) != member:
            self._parent[member] = self._parent.get(parent, parent)
            member = parent
        return member

    def takes_sides(self, member: int) -> bool:
        """A set that takes none can unite with any."""
        return self.root(member) in self._sides

    def can_unite(self, one: int, other: int) -> bool:
        ones, others = self._sides.get(self.root(one)), self._sides.get(self.root(other))
        return not (ones and others) or all(others.get(question, side) == side for question, side in ones.items())

    def unite(self, one: int, other: int, name: str | None = None) -> None:
        """Does nothing to sets that stand on different sides of any question."""
        least, greater = sorted((self.root(one), self.root(other)))
        if least != greater and (greater not in self._sides or self.can_unite(one, other)):
            self._parent[greater] = least
            self.joins.append((one, other, name))
            if greater in self._sides:
                self._sides[least] = self._sides.pop(greater) | self._sides.get(least, {})

    def take_side(self, member: int, question: object, side: object) -> None:
        """A set keeps the first side that it takes."""
        self._sides.setdefault(self.root(member), {}).setdefault(question, side)

    def separate(self, ones: Collection[int], others: Collection[int], question: object) -> None:
        """Does nothing if any two of them are united already."""
        if {self.root(member) for member in ones}.isdisjoint(map(self.root, others)):
            for side, members in enumerate((ones, others)):
                for member in members:
                    self.take_side(member, question, side)
