"""What is known of one person, and of whoever or whatever was recognized."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from seenit.recall.view import View
from seenit.results import Appearance, Hit, Profile, Relation
from seenit.store.scope import Scope
from seenit.store.tallies import Moment
from seenit.times import local_time
from seenit.wording import in_place

MOST_FACTS, MOST_RELATIONS, MOST_QUOTED = 100, 10, 3


def profile(view: View, person: int) -> Profile:
    roster = view.roster
    entities = roster.entities_of([person])
    votes = roster.elected[person].votes if person in roster.elected and person not in roster.given else []
    events = [event for event, weight in sorted(votes, key=lambda vote: -vote[1]) if event and weight > 0]
    mentions = frozenset(entity for entity in entities if roster.kinds[entity] == "mention")
    return Profile(
        roster.person(person),
        named_by="you" if person in roster.given else "evidence" if events else "label" if votes else None,
        name_evidence=view.hits(view.store.memories.get(events[:MOST_QUOTED])),
        last_seen=_last(view, entities, ("face",)),
        last_heard=_last(view, entities, ("voice", "tag")),
        facts=list(islice(facts(view, person), MOST_FACTS)),
        relations=_relations(view, person),
        talked_about=view.hits(view.store.memories.events(Scope(mentions), latest=MOST_QUOTED)),
    )


def facts(view: View, person: int) -> Iterator[Hit]:
    """Those about the person, whoever stated them: the latest first, and each claim and each wording once."""
    memories, told = view.store.memories, set[object]()
    ids = memories.facts_about(view.roster.entities_of([person]), replace(view.scope, entities=None))
    for start in range(0, len(ids), MOST_FACTS):
        for hit in reversed(view.hits(memories.get(ids[start : start + MOST_FACTS]))):
            if told.isdisjoint(same := (view.claims[hit.id], hit.text.casefold())):
                yield hit
            told.update(same)


def known_of(view: View, entities: Sequence[int], k: int) -> list[Hit]:
    """Facts, then the latest events, and among them the moments in sources where no event shows the person."""
    scope = view.scope
    known = islice((fact for person in view.roster.people_of(entities) for fact in facts(view, person)), k // 2)
    events = view.hits(view.store.memories.events(scope, latest=k))
    told = {hit.source for hit in events}
    for moment in view.store.tallies.appearances(scope.entities or (), scope):
        if moment.source not in told and moment.kind in ("face", "voice") and len(told) < 2 * k:
            told.add(moment.source)
            events.append(_as_hit(view, moment))
    return [*known, *sorted(events, key=lambda hit: hit.at, reverse=True)][:k]


def last_moment(view: View, people: Iterable[int], kinds: tuple[str, ...]) -> list[Hit]:
    return [_as_hit(view, moment) for moment in _latest(view, view.roster.entities_of(people), kinds)]


def _latest(view: View, entities: frozenset[int], kinds: tuple[str, ...]) -> list[Moment]:
    moments = view.store.tallies.appearances((e for e in entities if view.roster.kinds[e] in kinds), view.scope)
    return [moment for moment in moments if not moment.enrolled][:1]


def _last(view: View, entities: frozenset[int], kinds: tuple[str, ...]) -> Appearance | None:
    moments = _latest(view, entities, kinds)
    return next((Appearance(m.source, round(m.start, 3), local_time(m.at), _place(view, m)) for m in moments), None)


def _place(view: View, moment: Moment) -> str | None:
    return view.place_name(view.store.places.of(moment.sighting_id))


def _as_hit(view: View, moment: Moment) -> Hit:
    """A sighting is no memory, so its id is negative."""
    person, seen, place = view.roster.person_of(moment.entity), moment.kind == "face", _place(view, moment)
    return Hit(
        id=-moment.sighting_id,
        kind="episodic",
        sense="scene" if seen else "speech",
        text=f"{view.roster.label(person)} is {'seen' if seen else 'heard'}{f' {in_place(place)}' if place else ''}.",
        source=moment.source,
        start=round(moment.start, 3),
        end=round(moment.end, 3),
        at=local_time(moment.at),
        speaker=None if seen else person,
        people=[person],
        ref=None,
        score=None,
        current=True,
    )


def _relations(view: View, person: int) -> list[Relation]:
    """Stated ones first, then whoever they are most often with."""
    roster = view.roster
    clips: dict[int, set[int]] = defaultdict(set)
    for clip, entity in view.store.tallies.company(roster.entities_of([person])):
        clips[roster.person_of(entity)].add(clip)
    told = {
        named if speaker == person else speaker: (
            f"{roster.label(named)} is {roster.label(speaker)}'s {relation}",
            events,
        )
        for named, relation, speaker, events in stated(view, person)
    }
    others = [roster.person(other) for other in {*clips, *told} - {person}]
    others = [other for other in others if not other.passing or other.id in told]
    others.sort(key=lambda other: (other.id not in told, -len(clips[other.id]), other.id))
    return [
        Relation(other, told.get(other.id, (None,))[0], len(clips[other.id]), told.get(other.id, (None, []))[1])
        for other in others[:MOST_RELATIONS]
    ]


def stated(view: View, person: int) -> Iterator[tuple[int, str, int, list[Hit]]]:
    """From "my sister Nora": Nora, "sister", the speaker and the event, where the person is either. Oldest first."""
    said = view.store.tallies.stated_relations()
    stored = view.store.memories.get((event for event, _, _ in said), Scope(before=view.scope.before))
    events = {hit.id: hit for hit in view.hits(stored)}
    for event, entity, relation in (each for each in said if each[0] in events):
        speaker, named = events[event].speaker, view.roster.person_of(entity)
        if speaker and speaker != named and person in (speaker, named):
            yield named, relation, speaker, [events[event]]
