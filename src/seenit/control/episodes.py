"""A turn of speech together with what was in view meanwhile. "This one" and "her" mean something only so."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from seenit.control.passages import Passage, Script
from seenit.meaning.grammar import content
from seenit.recall.index import SILENCE_SECONDS
from seenit.results import Hit

# Enough for a few turns on each side, with their captions and objects.
EVENTS_AROUND = 24
MOST_EVENTS, LONGEST_PAUSE = 5, 2.5
# What is in view belongs to a turn that it shares this much of the shorter one's time with.
LEAST_SHARED = 0.4

POINTS = re.compile(r"\b(?:this|these|those|that|here|there|look|ones?)\b", re.I)


@dataclass(eq=False)
class Episode:
    script: Script
    said: list[Hit] = field(default_factory=list)
    shown: list[Hit] = field(default_factory=list)
    previous: "Episode | None" = None
    next: "Episode | None" = None

    @property
    def events(self) -> list[Hit]:
        return [*self.said, *self.shown]

    @property
    def first(self) -> Hit:
        return self.events[0]

    @property
    def order(self) -> tuple[float, int]:
        return self.first.at.timestamp(), self.first.id

    @property
    def people(self) -> set[int]:
        return {person for event in self.events for person in event.people}

    @property
    def near(self) -> list["Episode"]:
        return [each for each in (self.previous, self, self.next) if each]

    @cached_property
    def passages(self) -> list[Passage]:
        return self.script.passages(self.said)

    @cached_property
    def words(self) -> str:
        return " ".join(each.said for each in self.passages)

    def sights(self, question: str) -> list[Hit]:
        """How the speaker looks only distracts a reader, unless it is asked about or they point at something."""
        names = content(" ".join(map(self.script.view.roster.label, self.people)))
        return [
            hit
            for hit in self.shown
            if hit.sense == "screen"
            or not (hit.people and self.said)
            or POINTS.search(self.words)
            or content(hit.text) & content(question) - names
        ]

    def text(self, question: str) -> str:
        view = self.script.view
        seen = [view.passage(hit) if hit.sense == "screen" else hit.text for hit in self.sights(question)]
        return " ".join([*seen, *([f'{self.passages[0].speaker} says: "{self.words}"'] if self.passages else [])])

    def shares(self, event: Hit) -> bool:
        start, end = self.first.start, (self.said or self.shown)[-1].end
        shared = min(end, event.end) - max(start, event.start)
        return shared > 0 and shared >= LEAST_SHARED * min(end - start, event.end - event.start)


class Episodes:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._of_event: dict[int, list[Episode]] = {}

    def of(self, events: Iterable[Hit]) -> list[Episode]:
        """In the order of the events."""
        found: dict[int, Episode] = {}
        for event in events:
            if event.id not in self._of_event:
                self._lay_out(event)
            for episode in self._of_event[event.id]:
                found.setdefault(episode.first.id, episode)
        return list(found.values())

    def _lay_out(self, event: Hit) -> None:
        view, scope = self._script.view, self._script.scope
        before, after = (
            view.hits(view.store.memories.beside(event.id, scope, EVENTS_AROUND, forward=way)) for way in (False, True)
        )
        near = [
            hit
            for hit in [*before, event, *after]
            if hit.source == event.source and abs((hit.at - event.at).total_seconds()) <= SILENCE_SECONDS
        ]
        episodes = _grouped(self._script, near)
        # Those further out may lack some of their events or neighbours.
        for hit in [*before[-EVENTS_AROUND // 2 :], event, *after[: EVENTS_AROUND // 2]]:
            if own := [episode for episode in episodes if hit in episode.events]:
                self._of_event.setdefault(hit.id, own)


def in_order(episodes: Iterable[Episode]) -> list[Episode]:
    """Each once."""
    return sorted({each.first.id: each for each in episodes}.values(), key=lambda each: each.order)


def _grouped(script: Script, events: Sequence[Hit]) -> list[Episode]:
    episodes: list[Episode] = []
    for event in (event for event in events if event.sense in ("speech", "note")):
        last = episodes[-1].said if episodes else []
        goes_on = last and event.speaker == last[-1].speaker and event.start - last[-1].end <= LONGEST_PAUSE
        if not goes_on or len(last) >= MOST_EVENTS:
            episodes.append(Episode(script))
        episodes[-1].said.append(event)
    for event in (event for event in events if event.sense in ("scene", "screen")):
        if not (during := [episode for episode in episodes if episode.shares(event)]):
            episodes += (during := [Episode(script)])
        for episode in during:
            episode.shown.append(event)
    episodes = in_order(episodes)
    for one, other in pairwise(episodes):
        one.next, other.previous = other, one
    return episodes
