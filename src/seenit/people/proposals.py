"""Pairs of people who are probably one, for the user to confirm."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from seenit.people import naming
from seenit.people.linking import RULES
from seenit.people.roster import Roster
from seenit.results import PASSING_SECONDS, LikelyMerge, Person
from seenit.store import Store

PEOPLE_COMPARED = 200
MOST_PROPOSALS = 10
# "Nora" and "Norah" score 0.89, "Nora" and "Dora" 0.75.
ALIKE_SPELLING = 0.85
# How far under the threshold a pair is still proposed, as a share of the model's doubt.
REACH = 0.3


def likely_merges(store: Store, roster: Roster) -> list[LikelyMerge]:
    """The strongest first. Never two who were there at one instant, or whom the user split or named differently."""
    people = roster.people()[:PEOPLE_COMPARED]
    candidates = [*_by_name(people), *_by_votes(roster), *_by_likeness(store, roster, people)]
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


def _by_likeness(store: Store, roster: Roster, people: Sequence[Person]) -> Iterator[tuple[float, int, int, str]]:
    by_id = {person.id: person for person in people}
    listed = roster.entities_of(by_id)
    for kind, other_kind in (("face", "voices"), ("voice", "faces")):
        for model, threshold, doubt in store.entities.scales(kind):
            ids, means = store.entities.means(kind, model)
            rows = [row for row, entity in enumerate(ids) if entity in listed]
            closeness = 1 + (means[rows] @ means[rows].T - threshold) / (REACH * (doubt or 1 - threshold))
            for first, second in zip(*(closeness > 0).nonzero(), strict=True):
                one, other = (by_id[roster.person_of(ids[rows[row]])] for row in (first, second))
                worth_asking = any(p.name or p.voices or p.seconds >= PASSING_SECONDS for p in (one, other))
                # With good models, look-alikes who each have a voice of their own are two people.
                told_apart = doubt and getattr(one, other_kind) and getattr(other, other_kind)
                if first < second and worth_asking and not told_apart:
                    yield float(closeness[first, second]), one.id, other.id, f"the {kind}s are alike"
