"""The face crops and speech turns by which a user can tell who a person is."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from seenit.arrays import Picture
from seenit.errors import UsageError
from seenit.media.encode import to_jpeg, to_mp3, to_picture, to_sound
from seenit.people.roster import Roster
from seenit.perceive.faces import sharpness
from seenit.results import Media, Sample
from seenit.store import Store
from seenit.store.evidence import Look, Span
from seenit.times import local_time

# How many are shown, unless it takes more to show each of a person's faces and voices, up to the second number.
USUAL = {"face": 12, "voice": 6}
MOST = 60
# A person may have been seen thousands of times. This many of those are weighed, and this many looked at.
WEIGHED, LOOKED_AT = 48, 4

T = TypeVar("T")


def portrait(store: Store, roster: Roster, person: str | int) -> Media | None:
    sightings = [store.evidence.sightings_of(entity) for entity in _entities(roster, person, "face")]
    looks = store.evidence.looks(_thinned(sorted(chain(*sightings))))
    best = sorted(looks, key=lambda look: (look.clear, _promise(look)), reverse=True)[:LOOKED_AT]
    crops = {look: _first_crop(strip) for look in best if (strip := store.sightings.sample(look.id))}
    if not crops:
        return None
    chosen = max(crops, key=lambda look: (look.clear, _promise(look) * sharpness(crops[look])))
    return Media("image/jpeg", to_jpeg(crops[chosen]))


def of_person(store: Store, roster: Roster, person: str | int) -> list[Sample]:
    """Faces, then voices; within those by entity, and then oldest first."""
    samples = []
    for kind, usual in USUAL.items():
        ranked = [[(entity, span) for span in _varied(store, entity)] for entity in _entities(roster, person, kind)]
        chosen = _in_turn(ranked)[: min(MOST, max(usual, len(ranked)))]
        for entity, span in sorted(chosen, key=lambda pair: (pair[0], pair[1].at)):
            source, start, end = store.sources.get(span.source_id).name, round(span.start, 3), round(span.end, 3)
            samples.append(Sample(span.id, kind, entity, source, start, end, local_time(span.at)))  # type: ignore[arg-type]
    return samples


def by_id(store: Store, sighting: int) -> Media | None:
    if not (spans := store.evidence.sightings([sighting])):
        raise UsageError(f"there is no sample with the id {sighting}")
    if not (data := store.sightings.sample(sighting)):
        return None
    if spans[0].kind == "voice":  # Safari plays Ogg only from version 18.4.
        return Media("audio/mpeg", to_mp3(to_sound(data)), spans[0].start)
    return Media("image/jpeg", to_jpeg(_first_crop(data)), spans[0].start)


def _entities(roster: Roster, person: str | int, kind: str) -> list[int]:
    return sorted(entity for entity in roster.entities_of([roster.resolve_one(person)]) if roster.kinds[entity] == kind)


def _varied(store: Store, entity: int) -> list[Span]:
    """The best of each source, then the second best of each, and so on."""
    ids = _thinned(store.evidence.sightings_of(entity))
    clear = store.evidence.clear(ids)
    spans = sorted(store.evidence.sightings(ids), key=lambda span: (span.id not in clear, span.start - span.end))
    by_source = defaultdict(list)
    for span in spans:
        by_source[span.source_id].append(span)
    return _in_turn(list(by_source.values()))


def _in_turn(groups: Sequence[Sequence[T]]) -> list[T]:
    return [each for each in chain(*zip_longest(*groups)) if each is not None]


def _thinned(sightings: list[int]) -> list[int]:
    """The step is a power of two, so that the choice hardly changes as more are added."""
    return sightings[:: 1 << (len(sightings) // WEIGHED).bit_length()]


def _promise(look: Look) -> float:
    return float(look.size**0.5 * (0.2 + look.frontness))


def _first_crop(strip: bytes) -> Picture:
    picture = to_picture(strip)
    return picture[:, : len(picture)]
