"""Pairs of people who are probably one, for the user to confirm."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from seenit.people import naming
from seenit.people.linking import RULES
from seenit.people.roster import Roster
from seenit.results import LikelyMerge, Person
from seenit.store import Store

PEOPLE_COMPARED = 200
MOST_PROPOSALS = 10
# "Nora" and "Norah" score 0.89, "Nora" and "Dora" 0.75.
ALIKE_SPELLING = 0.85


def likely_merges(store: Store, roster: Roster) -> list[LikelyMerge]:
    """The strongest first. Never two who were there at one instant, or whom the user split or named differently."""
    people = roster.people()[:PEOPLE_COMPARED]
    ids = {person.id for person in people}
    candidates = [*_by_name(people), *_by_votes(roster), *_by_likeness(store, roster, ids)]
    found: dict[tuple[int, int], list[str]] = {}
    for _, one, other, reason in sorted(candidates, reverse=True):
        names = roster.name(one), roster.name(other)
        clash = names[0] and names[1] and not _alike(names[0], names[1])
        if one != other and not clash and roster.unions.can_unite(one, other):
            found.setdefault((min(one, other), max(one, other)), []).append(reason)
    together = store.tallies.apart(roster.entities_of({person for pair in found for person in pair}))
    ruled_out = {(roster.person_of(one), roster.person_of(other)) for one, other in together}
    pairs = [pair for pair in found if pair not in ruled_out][:MOST_PROPOSALS]
    return [LikelyMerge(pair, ", ".join(dict.fromkeys(found[pair]))) for pair in pairs]


def _alike(one: str, other: str) -> bool:
    if any(map(str.isdigit, one + other)):
        return False
    spelling = SequenceMatcher(None, one.casefold(), other.casefold())
    return naming.fits(one, other) or (spelling.quick_ratio() >= ALIKE_SPELLING and spelling.ratio() >= ALIKE_SPELLING)


def _by_name(people: Sequence[Person]) -> Iterator[tuple[float, int, int, str]]:
    for one, other in combinations([person for person in people if person.name], 2):
        if one.label[0].casefold() == other.label[0].casefold() and _alike(one.label, other.label):
            yield 1, one.id, other.id, "the names match"


def _by_votes(roster: Roster) -> Iterator[tuple[float, int, int, str]]:
    """A voice with no face, and a face with no voice that it nearly won."""
    least = RULES[roster.method].least
    for voice, face, weight in roster.votes:
        heard, seen = roster.person_of(voice), roster.person_of(face)
        if weight >= least / 2 and not roster.person(heard).faces and not roster.person(seen).voices:
            yield min(1, weight / least), heard, seen, "the face may have spoken with the voice"


def _by_likeness(store: Store, roster: Roster, people: set[int]) -> Iterator[tuple[float, int, int, str]]:
    listed = roster.entities_of(people)
    for kind, reason in (("face", "the faces are alike"), ("voice", "the voices are alike")):
        for model, threshold, doubt in store.entities.scales(kind):
            ids, means = store.entities.means(kind, model)
            rows = [row for row, entity in enumerate(ids) if entity in listed]
            reach = doubt / 2 or (1 - threshold) / 4
            closeness = 1 + (means[rows] @ means[rows].T - threshold) / reach
            for one, other in zip(*(closeness > 0).nonzero(), strict=True):
                if one < other:
                    pair = roster.person_of(ids[rows[one]]), roster.person_of(ids[rows[other]])
                    yield float(closeness[one, other]), *pair, reason
