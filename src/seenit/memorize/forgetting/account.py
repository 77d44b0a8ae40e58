"""A plan as the user is told of it."""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path

from seenit.memorize.forgetting.names import Names
from seenit.memorize.forgetting.plan import Plan
from seenit.paths import uploads_folder
from seenit.recall.view import View
from seenit.results import Erasure
from seenit.wording import counted, listing

MOST_EXAMPLES, MOST_FACTS_AMONG_THEM = 20, 5


def account(view: View, plan: Plan, *, erased: bool) -> Erasure:
    """Before the plan is carried out."""
    kinds = Counter(sighting.kind for sighting in plan.sightings)
    facts = nsmallest(max(MOST_FACTS_AMONG_THEM, MOST_EXAMPLES - len(plan.events)), plan.facts)
    events = nsmallest(MOST_EXAMPLES - len(facts), plan.events)
    return Erasure(
        erased=erased,
        events=len(plan.events),
        facts=len(plan.facts),
        faces=kinds["face"],
        voices=kinds["voice"],
        clips=len(plan.kept),
        uploads=len(plan.uploads),
        people=list(map(plan.roster.person, plan.gone)),
        sources=list(dict.fromkeys(source.name for source in plan.losing)),
        examples=view.hits(view.store.memories.get(each.id for each in (*events, *facts))),
        notes=list(_what_stays(view, plan)),
    )


def _what_stays(view: View, plan: Plan) -> Iterator[str]:
    store = view.store
    staying = [source for source in plan.losing if source not in plan.whole]
    folder = uploads_folder(store.database.path)
    if uploads := [source.name for source in staying if Path(source.name).is_relative_to(folder)]:
        yield f"Uploaded files still hold it, until they are forgotten as sources: {listing(uploads)}."
    files = [source.name for source in plan.losing if source.size and not Path(source.name).is_relative_to(folder)]
    if files:
        yield f"Your own files are not touched, and still hold it: {listing([Path(name).name for name in files])}."
    if plan.person is None and plan.barred:
        ids = listing(list(map(str, sorted(plan.barred))))
        yield f"What a fact was drawn from stays, unless it is forgotten too: id {ids}."
    if plan.person is None:
        return
    names = Names(store, plan.roster, {plan.person})
    kept = [source for source in plan.sources.values() if source not in plan.whole]
    if named := [source.name for source in kept if names.found_in(Path(source.name).name.replace("_", " "))]:
        yield f"Their name stays in the names of sources: {listing(named)}."
    if waiting := len(set(store.forgetting.unperceived()).difference(plan.kept)):
        clips = counted(waiting, "live clip is", "live clips are")
        yield f"{clips} still to be perceived. If they are in it, they will be met as a stranger."
