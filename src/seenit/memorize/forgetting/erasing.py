"""Carrying out a plan, and leaving no copy of it in the memory's files."""

from contextlib import suppress
from pathlib import PurePath

from seenit.errors import StoreError
from seenit.memorize.forgetting.names import Names
from seenit.memorize.forgetting.plan import Plan
from seenit.people import corrections
from seenit.people.name_votes import is_placeholder
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.corrections import StoredCorrection


def erase(store: Store, plan: Plan) -> None:
    """Within the write that made the plan, so that a crash leaves all of it or none."""
    names = Names(store, plan.roster, set(plan.gone))
    sightings = [each.id for each in plan.sightings]
    named_after = [place for place, name in store.places.told().items() if names.found_in(name)]
    sightings += [visit.id for visit in store.entities.members(named_after)]
    _leave_markers(store, plan, names)
    store.corrections.release(sightings, plan.heirs)
    store.forgetting.remove(
        memories=[memory.id for memory in (*plan.events, *plan.facts)],
        sightings=sightings,
        samples=plan.samples,
        frames=plan.frames,
        kept=plan.kept,
        footage=plan.clips,
        proposals=plan.clips.union(_proposing(store, names)),
        sources=[source.id for source in plan.whole],
    )
    if plan.whole:
        store.forgetting.remove_jobs([*(source.name for source in plan.whole), *map(str, plan.uploads)])
    store.entities.recount(plan.heirs)
    store.entities.prune()
    _clear_corrections(store, plan, names)
    _keep_others(store, plan, names)
    store.retention.rewrite_keywords()
    for upload in plan.uploads:  # Before the commit, after which nothing would lead to them.
        try:
            upload.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"{upload}: cannot delete this upload: {error.strerror}") from error
        with suppress(OSError):
            upload.parent.rmdir()


def scrub(store: Store) -> list[str]:
    """After that write. Returns a note for whatever it could not do."""
    notes = []
    with store.writing():
        store.kept.sweep()
    try:
        store.forgetting.rewrite()
    except StoreError as error:
        notes.append(f"Scraps may be left in the file until the next `forget`, as it could not be rewritten: {error}")
    if not store.retention.empty_log():
        notes.append("Another program is reading the memory; what was erased leaves the file when all close it.")
    return notes


def _leave_markers(store: Store, plan: Plan, names: Names) -> None:
    for source_id, stretches in plan.stretches().items():
        store.markers.add(source_id, stretches)
        adrift = store.corrections.adrift(source_id)
        lost = [a.id for a in adrift if any(s.meets(a.start, a.end) for s in stretches) or names.found_in(str(a.spot))]
        store.forgetting.remove(anchors=lost)
    for event_id in plan.barred:
        store.markers.bar_facts(event_id)
    for source in plan.whole:
        store.markers.bury(source.id)


def _proposing(store: Store, names: Names) -> list[int]:
    """A large model is told who is known, so it may name them in a clip that they are not in."""
    proposed = {clip_id: store.backlog.proposed(clip_id) or () for clip_id in store.forgetting.proposing()}
    return [clip_id for clip_id, facts in proposed.items() if any(names.found_in(fact.text) for fact in facts)]


def _clear_corrections(store: Store, plan: Plan, names: Names) -> None:
    roster = plan.roster
    left = {correction.id: correction.parts for correction in store.corrections.all()}
    naming_others = {correction.id for person, correction in roster.given.items() if person not in plan.gone}
    files = [PurePath(source.name).name or source.name for source in plan.whole]

    def names_the_gone(correction: StoredCorrection) -> bool:
        bearer = roster.person_of(correction.parts[0].entity) if correction.parts else None
        theirs = bearer in plan.gone or bool(names.found_in(correction.name or ""))
        return theirs and correction.id not in naming_others

    for correction in roster.corrections:
        name = None if names_the_gone(correction) else correction.name
        lost_parts = len(left[correction.id]) < len(correction.parts)
        if (lost_parts and not left[correction.id]) or (correction.action == "name" and name is None):
            store.corrections.remove(correction.id)
        elif lost_parts or names.found_in(correction.summary) or any(file in correction.summary for file in files):
            summary = f"Named someone {name}" if name else f"Corrected who is who ({correction.action})"
            store.corrections.reword(correction.id, summary, name)


def _keep_others(store: Store, plan: Plan, names: Names) -> None:
    """Others keep their ids. They keep their names too, where only a forgotten person had said them."""
    before = plan.roster
    emptied = {entity for entity, heir in plan.heirs.items() if heir is None}
    for person in set(before.people_of(emptied)).difference(plan.gone) & emptied:
        heir = min(before.entities_of([person]) - emptied, key=lambda e: (before.kinds[e] == "mention", e))
        store.entities.renumber(heir, person)
    if plan.person is None:
        return
    after = Roster(store, before.method)
    for person in before.people_of(after.kinds):
        name = before.name(person)
        if not name or person == plan.person or is_placeholder(name) or names.found_in(name):
            continue
        if after.entities_of([person]) and after.kinds[person] != "mention" and after.name(person) != name:
            parts = corrections.parts(store, after, person)
            store.corrections.add("name", f"Kept the name {name}", [parts], name=name)
