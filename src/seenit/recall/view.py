"""The memory as one call sees it: its filters applied, and people as they were known then."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from seenit.errors import UsageError
from seenit.languages import ENGLISH, parse_language
from seenit.observations import LEADING_RATIO, filled
from seenit.paths import StrPath, absolute
from seenit.people.roster import Roster
from seenit.recall import captions
from seenit.recall.claims import Claims
from seenit.results import Hit
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.scope import Scope
from seenit.store.sightings import Mention
from seenit.times import When, local_time, parse_time
from seenit.wording import in_place
from seenit.words import whole

CAPTIONS_OF_A_PLACE = 50
EVENT_SENSES = ("speech", "scene", "screen", "note")
MAX_HITS = 10_000


@dataclass(frozen=True)
class Filters:
    person: str | int | None = None
    source: StrPath | None = None
    after: When | None = None
    before: When | None = None
    language: str | None = None
    """That of the query, if it is not to be detected."""


class View:
    def __init__(self, store: Store, today: Roster, filters: Filters) -> None:
        self.store, self.language = store, parse_language(filters.language)
        after, before = (None if time is None else parse_time(time) for time in (filters.after, filters.before))
        if after is not None and before is not None and after >= before:
            raise UsageError("`after` must be earlier than `before`")
        self.roster = today if before is None else today.as_of(before)
        entities = None if filters.person is None else today.own_entities(today.resolve(filters.person))
        self.scope = Scope(entities, None if filters.source is None else self.sources(filters.source), after, before)
        self.claims = Claims(store, self.roster, before)
        self._place_names: dict[int, str | None] = {}
        self._captions: dict[int, str] = {}
        self._foreign: dict[int, str] = {}

    def narrow(self, entities: Sequence[int]) -> None:
        """Keep to these places and objects, and to the people that these faces and voices belong to."""
        wanted = self.roster.own_entities(self.roster.people_of(entities)).union(entities)
        self.scope = replace(
            self.scope, entities=wanted if self.scope.entities is None else wanted & self.scope.entities
        )

    def of(self, people: Iterable[int]) -> "View":
        view = copy(self)
        view.narrow(list(self.roster.own_entities(people)))
        return view

    def during(self, after: float, before: float) -> "View":
        view, scope = copy(self), self.scope
        view.scope = replace(scope, after=max(after, scope.after or after), before=min(before, scope.before or before))
        return view

    @contextmanager
    def in_english(self) -> Iterator[None]:
        """For a reader of English: meanwhile a query is taken for English, and finds nothing in another language."""
        language, scope = self.language, self.scope
        self.language, self.scope = ENGLISH, replace(scope, language=ENGLISH)
        try:
            yield
        finally:
            self.language, self.scope = language, scope

    def timeline(
        self, sense: str | None = None, past: int | None = None, limit: int | None = None, *, newest_first: bool = False
    ) -> list[Hit]:
        if sense not in (None, *EVENT_SENSES):
            raise UsageError(f"{sense!r} is not the sense of an event; choose from {', '.join(EVENT_SENSES)}")
        if past is not None and not (isinstance(past, int) and 1 <= past <= self.store.memories.last_id()):
            raise UsageError(f"`past` must be the id of an event, and {past!r} is not")
        if limit is not None and not (isinstance(limit, int) and 1 <= limit <= MAX_HITS):
            raise UsageError(f"`limit` must be from 1 to {MAX_HITS:,}")
        events = self.store.memories.beside(past, self.scope, limit, sense, forward=not newest_first)
        return self.hits(events[::-1] if newest_first else events)

    def hits(self, memories: Sequence[StoredMemory], scores: Mapping[int, float] | None = None) -> list[Hit]:
        mentions = defaultdict(list)
        for mention in self.store.sightings.mentioned(memory.id for memory in memories):
            mentions[mention.memory_id].append(mention)
        self.claims.look_up(memory.id for memory in memories if not memory.sense)
        return [self._hit(memory, mentions[memory.id], scores[memory.id] if scores else None) for memory in memories]

    def cited_by(self, fact: Hit) -> list[Hit]:
        """Oldest first. A filter by person does not hide the question that they answered."""
        memories = self.store.memories
        return self.hits(memories.get(memories.cited_by([fact.id]), replace(self.scope, entities=None)))

    def passage(self, hit: Hit) -> str:
        """A hit as a sentence that stands alone, for a model to read."""
        if hit.id in self._foreign:
            return f"{self.roster.label(hit.speaker)}: {hit.text}" if hit.sense and hit.speaker else hit.text
        if hit.sense == "speech":
            return f'{self.roster.label(hit.speaker)} said: "{hit.text}"'
        if hit.sense == "scene":
            # The caption as it was written still says "a woman", which a question may go by.
            caption = self._captions.get(hit.id)
            return f"{self.roster.label(hit.people[0])} is seen: {caption}" if caption and hit.people else hit.text
        if hit.sense == "screen":
            # Models read capitals badly.
            lines = (line.title() if line.isupper() else line for line in hit.text.split(" · "))
            return f"The screen shows: {', '.join(lines)}."
        return hit.text

    def language_of(self, hit: Hit) -> str:
        return self._foreign.get(hit.id, ENGLISH)

    def seen_anew(self, scene: Hit, text: str) -> Hit:
        self._captions.pop(scene.id, None)
        return replace(scene, text=text)

    def is_caption(self, hit: Hit) -> bool:
        return hit.id in self._captions

    @cached_property
    def told_places(self) -> dict[int, str]:
        return self.store.places.told()

    def told_place_of(self, hit: Hit) -> str | None:
        places = (mention.entity or 0 for mention in self.store.sightings.mentioned([hit.id]))
        return next(filter(None, map(self.told_places.get, places)), None)

    def place_name(self, place: int | None) -> str | None:
        """What it was told as, or else the kind of place that most of its captions speak of."""
        if place in self.told_places:
            return self.told_places[place]
        if place and place not in self._place_names:
            scope = Scope(frozenset([place]), before=self.scope.before)
            scenes = self.store.memories.events(scope, latest=CAPTIONS_OF_A_PLACE, sense="scene")
            names = Counter(captions.place_in(scene.text) for scene in scenes if "thing" not in scene.extra)
            self._place_names[place] = next((name for name, _ in names.most_common() if name), None)
        return self._place_names.get(place or 0)

    def _hit(self, memory: StoredMemory, mentions: Sequence[Mention], score: float | None) -> Hit:
        people = [(m, self.roster.person_of(m.entity)) for m in mentions if m.entity in self.roster.kinds]
        speaker = next((person for mention, person in people if mention.role == "speaker"), None)
        text = memory.text
        if memory.language != ENGLISH:
            self._foreign[memory.id] = memory.language
        if memory.written and memory.sense:
            self._captions[memory.id] = ""
        if memory.written or not memory.sense:
            for mention, person in people:
                if mention.role == "named" and person in self.roster.given:
                    text = re.sub(whole([mention.extra["name"]]), self.roster.label(person).replace("\\", r"\\"), text)
            slots = {mention.slot: person for mention, person in people}
            text = filled(text, lambda number: self.roster.label(slots.get(number)))
        elif "thing" in memory.extra:
            place = self.place_name(next((m.entity for m in mentions if m.role == "place"), None))
            text = f"{text.removesuffix('.').removesuffix(' in view')} {in_place(place)}." if place else text
        elif memory.sense == "scene":
            self._captions[memory.id] = text
            faces = [mention for mention in mentions if mention.role == "seen"]
            leading = [face for face in faces if LEADING_RATIO * face.weight > faces[0].weight]
            text = captions.with_names(text, [self.roster.name(self.roster.person_of(f.entity or 0)) for f in leading])
        return Hit(
            id=memory.id,
            kind=memory.kind,
            sense=memory.sense,
            text=text,
            source=memory.source,
            start=round(memory.start, 3),
            end=round(memory.end, 3),
            at=local_time(memory.at),
            speaker=speaker,
            people=list(dict.fromkeys(person for _, person in people)),
            ref=memory.ref,
            score=None if score is None else round(score, 4),
            current=bool(memory.sense) or self.claims[memory.id].current,
        )

    def sources(self, source: StrPath) -> frozenset[int]:
        """A label, a path, a folder, or failing those a file's name."""
        known = self.store.sources.all()
        path, tail = absolute(source), PurePath(source).parts
        for matches in (
            lambda name: name == str(source),
            lambda name: PurePath(name).is_relative_to(path),
            lambda name: PurePath(name).parts[-len(tail) :] == tail,
        ):
            if found := frozenset(each.id for each in known if matches(each.name)):
                return found
        raise UsageError(f"{source} is not among the sources; `seenit sources` lists them")
