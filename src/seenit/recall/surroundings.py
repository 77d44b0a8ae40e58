"""Questions about places and objects: where a thing was last seen, and what happened somewhere."""

from dataclasses import replace

from seenit.recall.captions import place_in
from seenit.recall.search import Searcher
from seenit.recall.view import View
from seenit.results import Hit
from seenit.words import colours_agree, terms

CANDIDATES = 60
# The reranker's log-odds from which two nouns are one kind of thing.
LEAST_LIKENESS = -4.0
EVENTS_OF_A_PLACE = 8


class Surroundings:
    def __init__(self, searcher: Searcher, view: View) -> None:
        self._store, self._searcher, self._view = view.store, searcher, view

    def last_seen(self, thing: str) -> list[Hit]:
        """The latest scenes that show it, under whatever name the same object was given there."""
        found = self._searcher.search_node(self._view, thing, CANDIDATES)
        scenes = self._store.memories.get(hit.id for hit in found if hit.sense == "scene")
        noun = "".join(terms(thing)[-1:]).removesuffix("s")
        kinds = sorted({scene.extra["thing"].split()[-1] for scene in scenes if "thing" in scene.extra})
        odds = self._searcher.relevance(noun, kinds)
        alike = {noun, *(kind for kind, chance in zip(kinds, odds, strict=True) if chance >= LEAST_LIKENESS)}
        showing = [
            scene
            for scene in scenes
            if colours_agree(thing, scene.extra.get("thing", scene.text))
            and any(
                term.removesuffix("s") in alike or term in alike for term in terms(scene.extra.get("thing", scene.text))
            )
        ]
        mentions = self._store.sightings.mentioned(scene.id for scene in showing)
        objects = frozenset(m.entity for m in mentions if m.role == "object" and m.entity)
        again = self._store.memories.events(replace(self._view.scope, entities=objects), latest=CANDIDATES)
        showing += [scene for scene in again if colours_agree(thing, scene.extra["thing"])]
        latest = sorted({scene.id: scene for scene in showing}.values(), key=lambda s: (s.at, "thing" in s.extra, s.id))
        return self._view.hits(latest[::-1][:3])

    def in_place(self, name: str) -> list[Hit]:
        """The latest events in a kind of place, such as "kitchen". With none named, in the place last seen."""
        scope = self._view.scope
        if wanted := place_in(name):
            found = self._searcher.search_node(self._view, wanted, CANDIDATES)
            mentions = self._store.sightings.mentioned(hit.id for hit in found if hit.sense == "scene")
            candidates = {m.entity for m in mentions if m.role == "place" and m.entity}
            places = {place for place in candidates if (self._view.place_name(place) or "").endswith(wanted)}
        else:
            places = {self._store.tallies.latest("place", scope.sources, scope.before or float("inf")) or 0}
        there = self._store.memories.ids(replace(scope, entities=frozenset(places)))
        events = [
            m for m in self._store.memories.get(there[-CANDIDATES * 10 :], scope) if m.sense in ("speech", "scene")
        ]
        happenings = [event for event in events if "thing" not in event.extra] or events
        return self._view.hits(happenings[-EVENTS_OF_A_PLACE:])
