"""People, as sets of faces, voices, tags and mentions. Nothing here is stored: it follows corrections and votes."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Self

from seenit.errors import UsageError
from seenit.people import naming
from seenit.people.linking import RULES, Method, links
from seenit.people.settlement import Settlement
from seenit.people.unions import Unions
from seenit.results import Person
from seenit.store import Store
from seenit.store.corrections import Mark, StoredCorrection
from seenit.store.tallies import Presence
from seenit.words import folded, is_unspaced, spaced_words, whole


class Roster:
    """Everyone known from evidence dated before a time. The user's corrections hold at all times."""

    def __init__(
        self, store: Store, method: Method = "lips", before: float | None = None, former: "Roster | None" = None
    ) -> None:
        """A `former` roster only saves work."""
        before = math.inf if before is None else before
        self._store, self.method, self._before = store, method, before
        self._stamps = store.tallies.stamps()
        self._presence = store.tallies.presence(before)
        self.kinds = {row.entity: row.kind for row in self._presence}
        self.seconds: dict[int, float] = defaultdict(float)
        for row in self._presence:
            self.seconds[row.entity] += row.seconds
        self.unions = Unions()
        self.corrections = store.corrections.all()
        self._follow_corrections()
        self._marks = self._marked_voices()
        self.votes = [vote for vote in store.tallies.votes(RULES[method].worth, before) if vote[0] not in self._marks]
        self.equivalences = store.tallies.equivalences(before)
        for pair in (
            *self.equivalences,
            *links(store.tallies.votes(RULES["tag"].worth, before), RULES["tag"], {}),
            *links(self.votes, RULES[method], self.seconds),
        ):
            self.unions.unite(*pair)
        self._settled: Settlement = self._settle(self._heeded(store.tallies.names(naming.TAG_WEIGHT, before)), former)
        self._entities, self._names, self.elected = self._settled.entities, self._settled.names, self._settled.elected
        self.given = self._settled.given
        """The correction that names each person, where one does."""
        self._earlier: Roster | None = former and former._earlier

    def is_current(self) -> bool:
        return self._stamps == self._store.tallies.stamps() and self.corrections == self._store.corrections.all()

    def as_of(self, before: float) -> "Roster":
        """The last one is kept, since the pages of a period come one after another."""
        if not (earlier := self._earlier) or earlier._before != before or not earlier.is_current():
            earlier = self._earlier = Roster(self._store, self.method, before, earlier or self)
        return earlier

    def person_of(self, entity: int) -> int:
        return self._settled.person_of(entity)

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

    def marked(self, mark: Mark) -> frozenset[int]:
        """The voices that have this mark, and the speaker tags that go with them."""
        people = self.people_of(voice for voice, given in self._marks.items() if given == mark)
        return frozenset(entity for entity in self.entities_of(people) if self.kinds[entity] in ("voice", "tag"))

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
            voice=next((self._marks[row.entity] for row in rows if row.entity in self._marks), None),
        )

    def people(self, among: Collection[int] | None = None) -> list[Person]:
        """The most present first, and then the most talked about."""
        everyone = (self.person(person) for person in self._rows if among is None or person in among)
        return sorted(everyone, key=lambda p: (-p.seconds, -sum(row.seconds for row in self._rows[p.id]), p.id))

    def without_names(self, people: Collection[int]) -> Self:
        """A copy in which these go by their ids alone."""
        return self.renamed(dict.fromkeys(people))

    def renamed(self, names: Mapping[int, str | None]) -> Self:
        roster = copy(self)
        roster._settled = copy(self._settled)
        roster._names = roster._settled.names = {p: name for p, name in {**self._names, **names}.items() if name}
        vars(roster._settled).pop("aliases", None)
        return roster

    def resolve(self, who: str | int) -> set[int]:
        """The people meant by an id, by "Person 3", or by a name or a part of one. Several may share a name."""
        wanted = folded(" ".join(str(who).split()))
        if people := self._settled.aliases.get(wanted):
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
        if not text.isascii() and (
            unspaced := [name for name in self._settled.aliases if is_unspaced(name) and len(name) > 1]
        ):
            found.update(*(self._settled.aliases[name] for name in re.findall(whole(unspaced), folded(text))))
        position = 0
        while position < len(words):
            for length in (4, 3, 2, 1):
                phrase = " ".join(words[position : position + length])
                # Where capitals are in use, "will" and "may" are not Will and May.
                may_be_a_name = " " in phrase or not phrase.islower() or text.islower()
                if may_be_a_name and (people := self._settled.aliases.get(folded(phrase))):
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

    def _marked_voices(self) -> dict[int, Mark]:
        """The latest mark holds, also for the voices that the user has merged with the marked one."""
        markings = (each for each in reversed(self.corrections) if each.action == "mark")
        marks = {self.unions.root(part.entity): each.mark for each in markings for part in each.parts}
        voices = (entity for entity, kind in self.kinds.items() if kind == "voice") if marks else ()
        return {voice: mark for voice in voices if (mark := marks.get(self.unions.root(voice)))}

    def _heeded(self, votes: list[naming.Vote]) -> list[naming.Vote]:
        """A marked voice may say its own name, and no one else's."""
        if not self._marks:
            return votes
        said = set(self._store.memories.tied_to(frozenset(self._marks)))
        return [v for v in votes if v[3] not in said or (v[0] in self._marks and v[2] >= naming.INTRODUCTION_WEIGHT)]

    @cached_property
    def _namings(self) -> list[StoredCorrection]:
        replaced = {correction.replaces for correction in self.corrections}
        return [each for each in self.corrections if each.name and each.parts and each.id not in replaced]

    def _settle(self, votes: list[naming.Vote], former: "Roster | None") -> Settlement:
        entities, sources = [row.entity for row in self._presence], [row.source for row in self._presence]
        self._grounds: object = entities, sources, self.kinds, votes, set(self.unions.joins), self.corrections
        if not former or former._grounds != self._grounds:
            return Settlement(self.unions, self._presence, votes, self._namings)
        for join in former._settled.joins:
            self.unions.unite(*join)
        return former._settled

    @cached_property
    def _rows(self) -> dict[int, list[Presence]]:
        rows = defaultdict(list)
        for row in self._presence:
            rows[self.person_of(row.entity)].append(row)
        return rows


def _seconds_present(rows: Iterable[Presence]) -> float:
    """In each source, the longest of being seen, being heard and being tagged."""
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in rows:
        if row.kind != "mention":
            totals[row.source][row.kind] += row.seconds
    return sum(max(kinds.values()) for kinds in totals.values())
