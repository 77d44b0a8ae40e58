"""People, as union-find sets of faces, voices and speaker tags. Nothing here is stored: it follows the votes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from seenit.errors import UsageError
from seenit.results import Person
from seenit.store import Store

# In seconds of full votes. Less than this is a single glance, which links nothing.
LEAST_VOTES = 0.6
# The favourite needs this many times the votes of the next.
CLEAR_LEAD = 2


class Roster:
    """Everyone known from evidence dated before a time. A person's id is that of their oldest entity."""

    def __init__(self, store: Store, before: float | None = None) -> None:
        before = math.inf if before is None else before
        self._store = store
        self._presence = store.entities.presence(before)
        self._kinds = {entity: kind for entity, kind, _, _ in self._presence}
        seconds: dict[int, float] = defaultdict(float)
        for entity, _, _, present in self._presence:
            seconds[entity] += present
        self._person_of = united(self._kinds, links(store.entities.vote_tallies(before), self._kinds, seconds))
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for entity, name, weight in store.entities.name_tallies(before):
            votes[self.person_of(entity)][name] += weight  # type: ignore[assignment]
        self._names = {person: names.most_common(1)[0][0] for person, names in votes.items()}

    def person_of(self, entity: int) -> int:
        return self._person_of.get(entity, entity)

    def entities_of(self, people: Iterable[int]) -> frozenset[int]:
        wanted = set(people)
        return frozenset(entity for entity, person in self._person_of.items() if person in wanted)

    def label(self, person: int | None) -> str:
        return "Someone" if person is None else self._names.get(person) or f"Person {person}"

    def people(self) -> list[Person]:
        """The most present first."""
        rows = defaultdict(list)
        for row in self._presence:
            rows[self.person_of(row[0])].append(row)
        return [
            Person(
                id=person,
                name=self._names.get(person),
                faces=len({entity for entity, kind, _, _ in found if kind == "face"}),
                voices=len({entity for entity, kind, _, _ in found if kind == "voice"}),
                seen_in=list(dict.fromkeys(source for _, kind, source, _ in found if kind == "face")),
                heard_in=list(dict.fromkeys(source for _, kind, source, _ in found if kind != "face")),
            )
            for person, found in sorted(rows.items(), key=lambda item: -sum(row[3] for row in item[1]))
        ]

    def resolve(self, who: str | int) -> set[int]:
        """The people meant by an id, by "Person 3", or by a name or a part of one. Several may share a name."""
        wanted = " ".join(str(who).split()).casefold()
        if people := self._aliases.get(wanted):
            return people
        if number := re.fullmatch(r"(?:person ?)?(\d{1,18})", wanted):
            entity = int(number[1]) if int(number[1]) in self._kinds else self._store.entities.redirect(int(number[1]))
            if entity is not None:
                return {self.person_of(entity)}
        raise UsageError(f"nobody is known as {who!r}; `seenit people` lists everyone")

    def named_in(self, text: str) -> set[int]:
        words = re.findall(r"\w+", text)
        found: set[int] = set()
        position = 0
        while position < len(words):
            for length in (4, 3, 2, 1):
                phrase = " ".join(words[position : position + length])
                # Where capitals are in use, "will" and "may" are not Will and May.
                may_be_a_name = " " in phrase or not phrase.islower() or text.islower()
                if may_be_a_name and (people := self._aliases.get(phrase.casefold())):
                    found |= people
                    break
            position += length
        return found

    @cached_property
    def _aliases(self) -> dict[str, set[int]]:
        whole: dict[str, set[int]] = defaultdict(set)
        parts: dict[str, set[int]] = defaultdict(set)
        for person in set(self._person_of.values()):
            whole[f"person {person}"].add(person)
        for person, name in self._names.items():
            words = re.findall(r"\w+", name.casefold())
            for alias in (name.casefold(), " ".join(words)):
                whole[alias].add(person)
            if not any(map(str.isdigit, name)):
                for word in words[:1] + words[-1:]:
                    parts[word].add(person)
        return {alias: whole.get(alias, set()) | parts.get(alias, set()) for alias in {*whole, *parts}}


def links(
    tallies: list[tuple[int, int, float]], kinds: Mapping[int, str], seconds: Mapping[int, float]
) -> Iterator[tuple[int, int]]:
    """A voice is linked to its clear favourite among tags, and among faces if the face bears it out.

    It does if the voice is its favourite too, or if it was seen talking for most of the time that the voice was
    heard. The second joins a voice that the model took for two, and not a narrator who spoke over the face.
    """
    ballots: dict[tuple[int, str | None], list[float]] = defaultdict(lambda: [0])
    for voice, other, weight in tallies:
        ballots[voice, kinds.get(other)].append(weight)
        ballots[other, "voice"].append(weight)
    needed = {ballot: max(LEAST_VOTES, CLEAR_LEAD * sorted(weights)[-2]) for ballot, weights in ballots.items()}
    for voice, other, weight in tallies:
        kind = kinds.get(other)
        borne_out = kind == "tag" or weight >= min(needed[other, "voice"], seconds[voice] / 2)
        if kind and borne_out and weight >= needed[voice, kind]:
            yield voice, other


def united(members: Iterable[int], pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Each member mapped to the least member of its set."""
    parent = {member: member for member in members}

    def root(member: int) -> int:
        while parent[member] != member:
            parent[member] = parent[parent[member]]
            member = parent[member]
        return member

    for pair in pairs:
        least, other = sorted(map(root, pair))
        parent[other] = least
    return {member: root(member) for member in parent}
