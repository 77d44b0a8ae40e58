"""Giving each set of entities its id and its name, and joining those that only a name can join."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from seenit.people import naming
from seenit.people.namesakes import Bearer, join_namesakes
from seenit.people.unions import Unions
from seenit.store.corrections import StoredCorrection
from seenit.store.tallies import Presence
from seenit.words import folded, is_unspaced


class Settlement:
    """It reads who was where, but not for how long, so most clips leave it as it is."""

    def __init__(
        self,
        unions: Unions,
        presence: Sequence[Presence],
        votes: Sequence[naming.Vote],
        namings: Sequence[StoredCorrection],
    ) -> None:
        self._unions, self._votes, self._namings = unions, votes, namings
        self._kinds: Mapping[int, str] = {row.entity: row.kind for row in presence}
        self._settle()
        earlier = len(unions.joins)
        join_namesakes(self._bearers(presence), unions)
        self.joins = unions.joins[earlier:]
        """Those that names made."""
        if self.joins:
            self._settle()

    def person_of(self, entity: int) -> int:
        return self._people.get(entity) or self._ids.get(self._unions.root(entity), entity)

    @cached_property
    def aliases(self) -> dict[str, set[int]]:
        aliases: dict[str, set[int]] = defaultdict(set)
        for person in self.entities:
            aliases[f"person {person}"].add(person)
        for person, name in self.names.items():
            words = naming.words(name)
            short = () if any(map(str.isdigit, name)) else (*words[:1], *words[-1:])
            # A Chinese given name follows the surname with no space.
            short = (*short, words[0][1:]) if len(name) == 3 and is_unspaced(name) else short
            for alias in (folded(name), " ".join(words), *short):
                aliases[alias].add(person)
        return aliases

    def _settle(self) -> None:
        """A set's id is that of its oldest entity, a mention only if it has no other."""
        self._ids: dict[int, int] = {}
        self._people: dict[int, int] = {}
        self.entities: dict[int, list[int]] = defaultdict(list)
        for entity in sorted(sorted(self._kinds), key=lambda entity: self._kinds[entity] == "mention"):
            self._people[entity] = person = self._ids.setdefault(self._unions.root(entity), entity)
            self.entities[person].append(entity)
        self.elected = naming.elect(self._votes, self.person_of)
        self.given = {self.person_of(each.parts[0].entity): each for each in reversed(self._namings)}
        self.names = {person: candidate.name for person, candidate in self.elected.items()}
        self.names |= {
            person: each.name for person, each in self.given.items() if each.name and person in self.entities
        }

    def _bearers(self, presence: Sequence[Presence]) -> list[Bearer]:
        bearers = {
            person: Bearer(person, [self.names[person]], set(), set(), fixed=person in self.given)
            for person in self.entities
            if person in self.names
        }
        spelled = {entity: name for entity, name, _, event in self._votes if event is None}
        for entity, kind, source, _ in presence:
            if bearer := bearers.get(self._people[entity]):
                bearer.kinds.add(kind)
                bearer.sources.add(source)
                if entity in spelled and spelled[entity] not in bearer.names:
                    bearer.names.append(spelled[entity])
        return list(bearers.values())
