"""Telling an ignored voice's lines from others before anything is stored, so that they never reach the file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from seenit.observations import Event, Sighting
from seenit.people.matching import Matcher
from seenit.people.ties import voice_of
from seenit.store.sightings import StoredSighting


def flagged(found: Sequence[Sighting], matcher: Matcher, ignored: frozenset[int]) -> list[Sighting]:
    """Each of the clip's speakers is recognized by all their turns. A flagged turn is kept only for a while."""
    speakers = defaultdict(list)
    for turn in (each for each in found if each.kind == "voice"):
        speakers[turn.extra["speaker"]].append(turn)
    unwanted = {id(turn) for turns in speakers.values() if matcher.recognize(turns) in ignored for turn in turns}
    return [replace(each, extra=each.extra | {"ignored": True}) if id(each) in unwanted else each for each in found]


def is_ignored(event: Event, turns: Sequence[StoredSighting], ignored: frozenset[int]) -> bool:
    speaker = voice_of(event, turns) if event.sense == "speech" else None
    return bool(speaker and (speaker.extra.get("ignored") or speaker.entity_id in ignored))
