"""Questions about places and objects: where a thing was last seen, and what happened somewhere."""

import math
import re
from contextlib import suppress
from dataclasses import replace

from seenit.errors import UsageError
from seenit.recall import profiles
from seenit.recall.captions import place_in
from seenit.recall.search import Searcher
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store.memories import StoredMemory
from seenit.words import colours_agree, folded, terms

CANDIDATES = 60
LATEST, EVENTS_OF_A_PLACE = 3, 8
SAME_MOMENT_SECONDS = 8
# What else people call the things that COCO's classes name. Neither text model tells these from mere associations:
# both put "keys" nearer to "keyboard" than "mug" to "cup".
EVERYDAY_NAMES = {
    "airplane": "plane aeroplane",
    "backpack": "bag rucksack",
    "bicycle": "bike",
    "book": "novel notebook",
    "bottle": "flask",
    "bowl": "dish",
    "cat": "kitten",
    "cell phone": "phone mobile smartphone cellphone",
    "cup": "mug teacup glass",
    "dog": "puppy",
    "donut": "doughnut",
    "hair drier": "hairdryer dryer",
    "handbag": "bag purse",
    "laptop": "computer",
    "motorcycle": "motorbike bike",
    "remote": "control controller",
    "sports ball": "ball football basketball",
    "suitcase": "bag luggage case",
    "teddy bear": "teddy",
    "tennis racket": "racquet",
    "truck": "lorry van",
}


class Surroundings:
    def __init__(self, searcher: Searcher, view: View) -> None:
        self._store, self._searcher, self._view = view.store, searcher, view

    def last_seen(self, thing: str) -> list[Hit]:
        """The latest scenes that show it, under whatever name the same object was given there."""
        with suppress(UsageError):
            people = self._view.roster.resolve(thing)
            return profiles.last_moment(self._view, people, ("face",)) or profiles.last_moment(
                self._view, people, ("voice", "tag")
            )
        scope, memories = self._view.scope, self._store.memories
        if not (labels := _labels(thing)):
            return []
        picked = [m for m in memories.showing(labels, scope, 10 * CANDIDATES) if colours_agree(thing, m.extra["thing"])]
        mentions = self._store.sightings.mentioned(scene.id for scene in picked)
        objects = frozenset(m.entity for m in mentions if m.role == "object" and m.entity)
        picked += memories.events(replace(scope, entities=objects), latest=LATEST) if scope.entities is None else []
        found = self._searcher.search_node(self._view, thing, CANDIDATES)
        shown = re.compile(rf"\b(?:{'|'.join(map(re.escape, labels))})s?\b", re.IGNORECASE)
        # A caption's colour counts only just before the noun: it also says what people wear.
        captions = [
            hit.id
            for hit in found
            if self._view.is_caption(hit)
            and (noun := shown.search(hit.text))
            and colours_agree(thing, " ".join(hit.text[: noun.start()].split()[-3:]))
        ]
        latest = {scene.id: scene for scene in (*picked, *memories.get(captions))}
        scenes = [self._for_as_long_as_shown(s) for s in sorted(latest.values(), key=lambda s: s.at)[-CANDIDATES:]]
        # Of what was seen at much the same time, an object that was picked out says best where it is.
        scenes.sort(
            key=lambda s: (s.at + s.end - s.start + SAME_MOMENT_SECONDS * ("thing" in s.extra), s.at), reverse=True
        )
        return self._view.hits(scenes[:LATEST])

    def in_place(self, name: str) -> list[Hit]:
        """The latest events in a told place, or a kind of place. With none named, in the place last seen or told."""
        scope, view = self._view.scope, self._view
        places = told_as(view, name)
        if (kind := place_in(name)) and (not places or _bare(name) == kind):
            places |= self._seen_as(kind)
        elif not places:
            places = {self._store.places.latest(scope.sources, scope.before or math.inf) or 0}
        there = self._store.memories.ids(replace(scope, entities=frozenset(places)))
        if places - view.told_places.keys():  # The camera's guess does not hold where another place was told.
            elsewhere = self._store.memories.tied_to(frozenset(view.told_places.keys() - places))
            there = list(set(there).difference(elsewhere))
        events = [
            m
            for m in self._store.memories.get(sorted(there)[-CANDIDATES * 10 :], scope)
            if m.sense in ("speech", "scene")
        ]
        happenings = [event for event in events if "thing" not in event.extra] or events
        return self._view.hits(happenings[-EVENTS_OF_A_PLACE:])

    def _seen_as(self, kind: str) -> set[int]:
        found = self._searcher.search_node(self._view, kind, CANDIDATES)
        mentions = self._store.sightings.mentioned(hit.id for hit in found if hit.sense == "scene")
        candidates = {m.entity for m in mentions if m.role == "place" and m.entity} - self._view.told_places.keys()
        return {place for place in candidates if (self._view.place_name(place) or "").endswith(kind)}

    def _for_as_long_as_shown(self, scene: StoredMemory) -> StoredMemory:
        if "thing" not in scene.extra:
            return scene
        return replace(scene, end=self._store.tallies.in_view_until(scene, self._view.scope.before or math.inf))


def told_as(view: View, name: str) -> set[int]:
    """The told places of this name. With none, "the kitchen" is also "upstairs kitchen"."""
    wanted, names = _bare(name), {place: _bare(told) for place, told in view.told_places.items()}
    same = {place for place, told in names.items() if told == wanted}
    return same or {place for place, told in names.items() if wanted == place_in(told) and told.endswith(wanted)}


def _bare(name: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", folded(name))) or name
    return re.sub(r"^(?:the|this|my|our) ", "", words)


def _labels(thing: str) -> list[str]:
    """The noun that names a thing, and the classes that it may have been seen as."""
    noun = "".join(terms(thing)[-1:])
    forms = {noun, noun.removesuffix("s")} - {""}
    return [*sorted(forms), *(label for label, names in EVERYDAY_NAMES.items() if forms & set(names.split()))]
