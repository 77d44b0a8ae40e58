"""The memory tools that a policy may call. They do the logic of time, identity and cause, so a policy can be small."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from seenit.control.episodes import Episodes
from seenit.control.passages import Passage, Script
from seenit.errors import UsageError
from seenit.meaning.grammar import is_in_the_past
from seenit.models.protocols import Viewer
from seenit.recall import profiles
from seenit.recall.chapters import summarize
from seenit.recall.frames import Part, frame_of
from seenit.recall.search import Searcher
from seenit.recall.surroundings import Surroundings
from seenit.recall.view import View
from seenit.results import Hit, Relation

NODES_A_SEARCH, CLIPS_A_SEARCH = 12, 2
MENTIONS_A_LIST, FACTS_A_PROFILE = 50, 30
# What a plan loses, in the reranker's log-odds, to a report that the thing was done.
PLANNED = 5.0
SCENES_SOUGHT, FRAMES_LOOKED_AT = 100, 2
EVENTS_A_STEP, CAUSES_FOLLOWED = 12, 3
EVENTS_SOUGHT_IN_COMMON = 500

_DESCRIPTIONS = {
    "search_node": "Find the events and facts that best match a query. A date in the query steers it.",
    "search_clip": "Find the clips that best match a query, with all that was said, seen and shown in them.",
    "list_all": "Find many mentions of something, repeats included, to list or count. The last may be unrelated.",
    "before": "Find an event, and then what came before it. The query describes the event.",
    "after": "Find an event, and then what came after it. The query describes the event.",
    "causes": "Find an event, and what caused it or came of it. The query describes the event.",
    "summary": "Find the main points of a day or period. The query is a date, such as 'Saturday' or 'March 2026'.",
    "profile": "Find the facts about a person, and their stated relations. The query is their name.",
    "relation": "Find what two people are to each other, and what they share. The query is like 'Nora and Tom'.",
    "last_seen": "Find where and when a person or an object was last in view. The query is just its name.",
    "in_place": "Find the latest events in a place. The query names it, such as 'kitchen', or is 'here'.",
    "look": "Look again at the stored frames that best match a question, for a detail that their text leaves out.",
}


def descriptions(*, looking: bool) -> dict[str, str]:
    return {name: text for name, text in _DESCRIPTIONS.items() if looking or name != "look"}


@dataclass(frozen=True)
class Call:
    tool: str
    query: str
    person: str | None = None
    """Keep to what this person said or appeared in."""
    event: int | None = None
    """For `look`: the one to look at, in place of those that match."""
    part: Part | None = None
    """And the part of its frame."""
    past: int = 0
    """For `search_clip`: how many of the best to pass over."""


class Tools:
    def __init__(self, searcher: Searcher, view: View, viewer: Callable[[], Viewer | None], *, looking: bool) -> None:
        """Only a viewer that can say when a picture lacks the answer is `looking`, and is offered to any policy."""
        self.searcher, self.view, self.script, self._viewer = searcher, view, Script(view), viewer
        self.episodes = Episodes(self.script)
        self.descriptions = descriptions(looking=looking)
        self._odds: dict[tuple[str, str], float] = {}

    def run(self, call: Call) -> list[Hit]:
        """For a policy, which must go on: a call that names nobody known, or has no usable query, finds nothing."""
        try:
            return self.use(call)
        except UsageError:
            return []

    def use(self, call: Call) -> list[Hit]:
        view, searcher, query = self.view, self.searcher, call.query
        if call.tool not in self.descriptions and not call.event:
            raise UsageError(f"there is no tool {call.tool!r}; the tools are {', '.join(self.descriptions)}")
        people = view.roster.resolve(call.person) if call.person else None
        tools: dict[str, Callable[[], list[Hit]]] = {
            "search_node": lambda: searcher.search_node(view, query, NODES_A_SEARCH, deep=True, people=people),
            "search_clip": lambda: searcher.search_clip(
                view, query, CLIPS_A_SEARCH, deep=True, people=people, past=call.past
            ),
            "list_all": lambda: searcher.every_mention(view, query, MENTIONS_A_LIST, people=people),
            "before": lambda: self._step(query, people, forward=False),
            "after": lambda: self._step(query, people, forward=True),
            "causes": lambda: self._causes(query),
            "summary": lambda: self._summary(query),
            "profile": lambda: self._profile(query),
            "relation": lambda: self._relation(query),
            "last_seen": lambda: Surroundings(searcher, view).last_seen(query),
            "in_place": lambda: Surroundings(searcher, view).in_place(query),
            "look": lambda: (
                self._look_at(call.event, query, people, call.part) if call.event else self._look(query, people)
            ),
        }
        return tools[call.tool]()

    def relevance(self, query: str, passages: Sequence[Passage | str]) -> list[float]:
        """The reranker's log-odds. No pair is scored twice."""
        texts = [each if isinstance(each, str) else each.text for each in passages]
        new = [text for text in dict.fromkeys(texts) if (query, text) not in self._odds]
        self._odds |= {(query, text): odds for text, odds in zip(new, self.searcher.relevance(query, new), strict=True)}
        return [self._odds[query, text] for text in texts]

    def linked(self, passage: Passage, *, causes: bool) -> list[Passage]:
        """Its causes, or else its effects, the likeliest first."""
        if not passage.fact:
            return []
        store, fact = self.view.store, passage.fact.id
        edges = store.facts.edges([fact], ["causes"], self.view.scope.before or math.inf)
        ends = [edge.from_id if causes else edge.to_id for edge in edges if (edge.to_id == fact) == causes]
        return self.script.passages(
            self.view.hits([each for end in ends for each in store.memories.get([end], self.script.scope)])
        )

    def _located(self, query: str, people: set[int] | None) -> list[Passage]:
        found = self.script.passages(self.searcher.search_node(self.view, query, NODES_A_SEARCH, people=people))
        odds = dict(zip(found, self.relevance(query, found), strict=True))
        return sorted(found, key=lambda each: (each.asks, PLANNED * (is_in_the_past(each.text) is False) - odds[each]))

    def _step(self, query: str, people: set[int] | None, *, forward: bool) -> list[Hit]:
        """The event itself, and then the others, oldest first."""
        if not (found := self._located(query, None)):
            return []
        event = found[0].event
        scope = self.view.scope if people is None else self.view.of(people).scope
        near = self.view.store.memories.beside(event.id, scope, EVENTS_A_STEP, forward=forward)
        return [event, *self.view.hits(near)]

    def _causes(self, query: str) -> list[Hit]:
        found = self.script.passages(self.use(Call("search_node", query)))
        linked = [
            other
            for each in found[:CAUSES_FOLLOWED]
            for way in (True, False)
            for other in self.linked(each, causes=way)
        ]
        return list({(each.fact or each.event).id: each.fact or each.event for each in [*found, *linked]}.values())

    def _summary(self, query: str) -> list[Hit]:
        period = self.searcher.period(self.view, query)
        summary = summarize(self.view.during(period.after, period.before) if period else self.view)
        return [hit for chapter in summary.chapters for hit in chapter.highlights]

    def _look(self, question: str, people: set[int] | None) -> list[Hit]:
        """The scene, with what the vision model now sees in it as its text."""
        shown = [
            hit
            for hit in self.searcher.every_mention(self.view, question, SCENES_SOUGHT, people=people)
            if hit.sense == "scene"
        ]
        for hit in shown[:FRAMES_LOOKED_AT]:
            frame = self.view.store.memories.frame(hit.id)
            if frame and (viewer := self._viewer()) and (seen := viewer.look(frame, question)):
                return [self.view.seen_anew(hit, seen)]
        return []

    def _look_at(self, event: int, question: str, people: set[int] | None, part: Part | None) -> list[Hit]:
        """The same, at the time of any event. With people, at them alone, and only if they are in view."""
        frame = frame_of(self.view, event, people, part)
        if not (frame and (viewer := self._viewer()) and (seen := viewer.look(frame, question))):
            return []
        return [replace(hit, text=seen) for hit in self.view.hits(self.view.store.memories.get([event]))]

    def _profile(self, name: str) -> list[Hit]:
        profile = profiles.profile(self.view, self.view.roster.resolve_one(name))
        return [*profile.facts[:FACTS_A_PROFILE], *self._stated(profile.relations)]

    def _relation(self, names: str) -> list[Hit]:
        """What either has stated, the facts about both, and the latest events with both."""
        view, roster = self.view, self.view.roster
        pair = roster.named_in(names, unmet=True)
        if len(pair) != 2:  # Ids, or a name that is unknown or shared, of which the roster then tells.
            pair = {roster.resolve_one(name) for name in re.split(r",| and |&|和", names, maxsplit=1)}
        if len(pair) != 2:
            raise UsageError("name two people, as in 'Nora and Tom'")
        one, other = sorted(pair)
        profile = profiles.profile(view, one)
        stated = self._stated([relation for relation in profile.relations if relation.person.id == other])
        scope = replace(view.scope, entities=roster.entities_of([other]))
        events = view.hits(view.store.memories.events(scope, latest=EVENTS_SOUGHT_IN_COMMON))
        facts = [fact for fact in profile.facts if other in fact.people][:FACTS_A_PROFILE]
        shared = [event for event in events if one in event.people][-EVENTS_A_STEP:]
        return list({hit.id: hit for hit in [*stated, *facts, *shared]}.values())

    def _stated(self, relations: Sequence[Relation]) -> list[Hit]:
        """Their evidence, as far as it is in view."""
        evidence = [hit for relation in relations for hit in relation.evidence]
        in_view = {
            memory.id for memory in self.view.store.memories.get((hit.id for hit in evidence), self.script.scope)
        }
        return [hit for hit in evidence if hit.id in in_view]
