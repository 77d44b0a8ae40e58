"""No fact rests on what the agent itself says, or it would come to believe its own answers."""

from collections.abc import Iterable

from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.scope import Scope


def said_by_the_agent(store: Store, roster: Roster, event_ids: Iterable[int]) -> set[int]:
    own = roster.marked("own")
    mentions = store.sightings.mentioned(event_ids) if own else ()
    return {each.memory_id for each in mentions if each.role == "speaker" and each.entity in own}


def follow(store: Store, former: frozenset[int], roster: Roster) -> None:
    """After a correction, facts go from voices that became its own, and are queued for those that no longer are."""
    own = roster.marked("own")
    facts = store.memories.facts(Scope(own - former))
    stated = said_by_the_agent(store, roster, (fact.extra["stated_in"] for fact in facts))
    store.memories.remove_each(fact.id for fact in facts if fact.extra["stated_in"] in stated)
    for clip_id in {event.clip_id for event in store.memories.events(Scope(former - own), sense="speech")}:
        if "facts" in store.sources.senses_run(clip_id):
            store.sources.mark(clip_id, "facts", done=False)
