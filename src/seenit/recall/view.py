"""The memory as one call sees it: its filters applied, and people as they were known then."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from seenit.errors import UsageError
from seenit.observations import SPEAKER
from seenit.paths import StrPath, absolute
from seenit.people.roster import Roster
from seenit.results import Hit
from seenit.store import Store
from seenit.store.memories import Scope, StoredMemory
from seenit.times import When, local_time, parse_time


@dataclass(frozen=True)
class Filters:
    person: str | int | None = None
    source: StrPath | None = None
    after: When | None = None
    before: When | None = None


class View:
    def __init__(self, store: Store, today: Roster, filters: Filters) -> None:
        self._store = store
        after, before = (None if time is None else parse_time(time) for time in (filters.after, filters.before))
        if after is not None and before is not None and after >= before:
            raise UsageError("`after` must be earlier than `before`")
        self.roster = today if before is None else Roster(store, before)
        entities = None if filters.person is None else today.entities_of(today.resolve(filters.person))
        self.scope = Scope(entities, None if filters.source is None else self._sources(filters.source), after, before)

    def timeline(self) -> list[Hit]:
        return self.hits(self._store.memories.events(self.scope))

    def hits(self, memories: Sequence[StoredMemory], scores: Mapping[int, float] | None = None) -> list[Hit]:
        speakers: dict[int, int] = {}
        people: dict[int, dict[int, None]] = defaultdict(dict)
        for memory_id, role, entity in self._store.sightings.mentioned(memory.id for memory in memories):
            people[memory_id][person := self.roster.person_of(entity)] = None
            if role == "speaker":
                speakers[memory_id] = person
        return [
            Hit(
                id=memory.id,
                kind=memory.kind,
                sense=memory.sense,
                text=memory.text
                if memory.sense
                else memory.text.replace(SPEAKER, self.roster.label(speakers.get(memory.id))),
                source=memory.source,
                start=round(memory.start, 3),
                end=round(memory.end, 3),
                at=local_time(memory.at),
                speaker=speakers.get(memory.id),
                people=list(people[memory.id]),
                ref=memory.ref,
                score=round(scores[memory.id], 4) if scores else None,
                current=memory.superseded_at is None or memory.superseded_at >= (self.scope.before or float("inf")),
            )
            for memory in memories
        ]

    def passage(self, hit: Hit) -> str:
        """A hit as a sentence that stands alone, for a model to read."""
        who = self.roster.label(hit.people[0]) if hit.people else None
        if hit.sense == "speech":
            return f'{who or "Someone"} said: "{hit.text}"'
        if hit.sense == "scene":
            return f"{who} is seen: {hit.text}" if who else hit.text
        if hit.sense == "screen":
            lines = (
                line.title() if line.isupper() else line for line in hit.text.split(" · ")
            )  # Models read capitals badly.
            return f"The screen shows: {', '.join(lines)}."
        return hit.text

    def _sources(self, source: StrPath) -> frozenset[int]:
        """A label, a path, a folder, or failing those a file's name."""
        known = self._store.sources.all()
        path, tail = absolute(source), PurePath(source).parts
        for matches in (
            lambda name: name == str(source),
            lambda name: PurePath(name).is_relative_to(path),
            lambda name: PurePath(name).parts[-len(tail) :] == tail,
        ):
            if found := frozenset(each.id for each in known if matches(each.name)):
                return found
        raise UsageError(f"{source} is not among the sources; `seenit sources` lists them")
