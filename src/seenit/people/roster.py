"""People, as sets of faces, voices, tags and mentions. Nothing here is stored: it follows corrections and votes."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from seenit.errors import UsageError
from seenit.people import naming
from seenit.people.linking import RULES, Method, links
from seenit.people.namesakes import Bearer, join_namesakes
from seenit.people.unions import Unions
from seenit.results import Person
from seenit.store import Store
from seenit.store.corrections import StoredCorrection
from seenit.store.tallies import Presence
from seenit.words import folded, is_unspaced, spaced_words, whole


class Roster:
    """Everyone known from evidence dated before a time. The user's corrections hold at all times."""

    def __init__(self, store: Store, method: Method = "lips", before: float | None = None) -> None:
        before = math.inf if before is None else before
        self._store, self.method = store, method
        self._stamps = store.tallies.stamps()
        self._presence = store.tallies.presence(before)
        self.kinds: dict[int, str] = {}
        self.seconds: dict[int, float] = defaultdict(float)
        self._sources: dict[int, list[str]] = defaultdict(list)
        for entity, kind, source, seconds in self._presence:
            self.kinds[entity] = kind
            self.seconds[entity] += seconds
            self._sources[entity].append(source)
        self.unions = Unions()
        self.corrections = store.corrections.all()
        self._follow_corrections()
        self.votes = store.tallies.votes(RULES[method].worth, before)
        for pair in (
            *links(store.tallies.votes(RULES["tag"].worth, before), RULES["tag"], {}),
            *links(self.votes, RULES[method], self.seconds),
        ):
            self.unions.unite(*pair)
        self._name_votes = store.tallies.names(naming.TAG_WEIGHT, before)
        self._settle()
        joins = len(self.unions.joins)
        self._join_by_name()
        if len(self.unions.joins) > joins:
            self._settle()
        self._earlier: dict[float, Roster] = {}

    def is_current(self) -> bool:
        return self._stamps == self._store.tallies.stamps() and self.corrections == self._store.corrections.all()

    def as_of(self, before: float) -> "Roster":
        """The last one is kept, since the pages of a period come one after another."""
        if before not in self._earlier:
            self._earlier = {before: Roster(self._store, self.method, before)}
        return self._earlier[before]

    def person_of(self, entity: int) -> int:
        return self._people.get(entity) or self._ids.get(self.unions.root(entity), entity)

    def people_of(self, entities: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self.person_of(entity) for entity in entities if entity in self.kinds))

    def entities_of(self, people: Iterable[int]) -> frozenset[int]:
        return frozenset(entity for person in people for entity in self._entities.get(person, ()))

    def own_entities(self, people: Iterable[int]) -> frozenset[int]:
        """What they said and appeared in. Only for someone never met is that what was said of them."""
        return frozenset(
            entity
            for person in people
            for entity in self._entities.get(person, ())
            if self.kinds[entity] != "mention" or self.kinds[person] == "mention"
        )

    def name(self, person: int) -> str | None:
        return self._names.get(person)

    def label(self, person: int | None) -> str:
        return "Someone" if person is None else self._names.get(person) or f"Person {person}"

    def person(self, person: int) -> Person:
        rows = self._rows[person]
        return Person(
            id=person,
            name=self._names.get(person),
            faces=len({row.entity for row in rows if row.kind == "face"}),
            voices=len({row.entity for row in rows if row.kind == "voice"}),
            seen_in=list(dict.fromkeys(row.source for row in rows if row.kind == "face")),
            heard_in=list(dict.fromkeys(row.source for row in rows if row.kind in ("voice", "tag"))),
            mentioned_in=list(dict.fromkeys(row.source for row in rows if row.kind == "mention")),
            seconds=round(_seconds_present(rows), 1),
        )

    def people(self) -> list[Person]:
        """The most present first, and then the most talked about."""
        everyone = map(self.person, self._rows)
        return sorted(everyone, key=lambda p: (-p.seconds, -sum(row.seconds for row in self._rows[p.id]), p.id))

    def resolve(self, who: str | int) -> set[int]:
        """The people meant by an id, by "Person 3", or by a name or a part of one. Several may share a name."""
        wanted = folded(" ".join(str(who).split()))
        if people := self._aliases.get(wanted):
            return people
        if number := re.fullmatch(r"(?:person ?)?(\d{1,18})", wanted):
            entity = int(number[1]) if int(number[1]) in self.kinds else self._store.entities.redirect(int(number[1]))
            if entity in self.kinds:
                return {self.person_of(entity)}
        raise UsageError(f"nobody is known as {who!r}; `seenit people` lists everyone")

    def resolve_one(self, who: str | int) -> int:
        people = self.resolve(who)
        people = {p for p in people if naming.words(self.label(p)) == naming.words(str(who))} or people
        if len(people) > 1:
            choices = ", ".join(f"{person} ({self.label(person)})" for person in sorted(people))
            raise UsageError(f"{who!r} could be any of {choices}; give the id")
        return min(people)

    def named_in(self, text: str, *, unmet: bool = False) -> set[int]:
        """With `unmet`, those who were only talked about count too."""
        words = spaced_words(text)
        found: set[int] = set()
        if not text.isascii() and (unspaced := [name for name in self._aliases if is_unspaced(name) and len(name) > 1]):
            found.update(*(self._aliases[name] for name in re.findall(whole(unspaced), folded(text))))
        position = 0
        while position < len(words):
            for length in (4, 3, 2, 1):
                phrase = " ".join(words[position : position + length])
                # Where capitals are in use, "will" and "may" are not Will and May.
                may_be_a_name = " " in phrase or not phrase.islower() or text.islower()
                if may_be_a_name and (people := self._aliases.get(folded(phrase))):
                    found |= people
                    break
            position += length
        return {person for person in found if unmet or self.kinds[person] != "mention"}

    def _follow_corrections(self) -> None:
        """The newest first, since an older one yields wherever two disagree."""
        once_one = Unions()
        divided: set[int] = set()
        for correction in self.corrections:
            if correction.action == "split":
                # What was said of a person also holds for both halves, if they were split later.
                roots = [set(map(once_one.root, correction.party(party))) for party in (0, 1)]
                ones, others = (
                    {*correction.party(party), *(e for e in divided if once_one.root(e) in roots[party])}
                    for party in (0, 1)
                )
                self.unions.separate(ones, others, correction.id)
                for part in correction.parts:
                    once_one.unite(correction.parts[0].entity, part.entity)
                    divided.add(part.entity)
            for part in correction.parts:
                # A name stays with one face or voice, so that a wrong link can still be outvoted.
                if correction.action != "name" or part.kind in ("tag", "mention"):
                    first = (
                        correction.party(part.party)[0] if correction.action == "split" else correction.parts[0].entity
                    )
                    self.unions.unite(first, part.entity)
        for correction in self._namings:
            self.unions.take_side(correction.parts[0].entity, "name", naming.words(correction.name or ""))

    @cached_property
    def _namings(self) -> list[StoredCorrection]:
        replaced = {correction.replaces for correction in self.corrections}
        return [each for each in self.corrections if each.name and each.parts and each.id not in replaced]

    def _settle(self) -> None:
        """Give each set its id and its name. The id is that of its oldest entity, a mention only if it has no other."""
        self._ids: dict[int, int] = {}
        self._people: dict[int, int] = {}
        self._entities: dict[int, list[int]] = defaultdict(list)
        for entity in sorted(sorted(self.kinds), key=lambda entity: self.kinds[entity] == "mention"):
            self._people[entity] = person = self._ids.setdefault(self.unions.root(entity), entity)
            self._entities[person].append(entity)
        self.elected = naming.elect(self._name_votes, self.person_of)
        self.given = {self.person_of(each.parts[0].entity): each for each in reversed(self._namings)}
        """The correction that names each person, where one does."""
        self._names = {person: candidate.name for person, candidate in self.elected.items()}
        self._names |= {p: each.name for p, each in self.given.items() if each.name and p in self._entities}

    def _join_by_name(self) -> None:
        spelled = {entity: name for entity, name, _, event in self._name_votes if event is None}
        bearers = []
        for person, name in self._names.items():
            bearer = Bearer(person, [name], set(), set(), fixed=person in self.given)
            for entity in self._entities.get(person, ()):
                bearer.kinds.add(self.kinds[entity])
                bearer.sources.update(self._sources[entity])
                if spelled.get(entity, name) != name:
                    bearer.names.append(spelled[entity])
            if bearer.kinds:
                bearers.append(bearer)
        join_namesakes(bearers, self.unions)

    @cached_property
    def _rows(self) -> dict[int, list[Presence]]:
        rows = defaultdict(list)
        for row in self._presence:
            rows[self._people[row.entity]].append(row)
        return rows

    @cached_property
    def _aliases(self) -> dict[str, set[int]]:
        aliases: dict[str, set[int]] = defaultdict(set)
        for person in self._entities:
            aliases[f"person {person}"].add(person)
        for person, name in self._names.items():
            words = naming.words(name)
            short = () if any(map(str.isdigit, name)) else (*words[:1], *words[-1:])
            # A Chinese given name follows the surname with no space.
            short = (*short, words[0][1:]) if len(name) == 3 and is_unspaced(name) else short
            for alias in (folded(name), " ".join(words), *short):
                aliases[alias].add(person)
        return aliases


def _seconds_present(rows: Iterable[Presence]) -> float:
    """In each source, the longest of being seen, being heard and being tagged."""
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in rows:
        if row.kind != "mention":
            totals[row.source][row.kind] += row.seconds
    return sum(max(kinds.values()) for kinds in totals.values())
