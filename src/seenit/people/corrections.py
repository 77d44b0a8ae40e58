"""The user's word on who is who. Each function runs inside one write, and changes no observation."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from seenit.errors import UsageError
from seenit.people import anchors
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.corrections import Mark, StoredCorrection
from seenit.store.entities import Member

MAX_NAME = 200
_MARKED = {
    "own": "Took the voice of {} for the agent's own",
    "ignored": "Ignoring the voice of {} from now on; what it has said stays until it is forgotten",
    None: "Took the mark off the voice of {}",
}

Parts = list[tuple[int, list[int]]]


def name(store: Store, roster: Roster, who: str | int, new_name: str) -> None:
    person, new_name = roster.resolve_one(who), tidy_name(new_name)
    given = roster.given.get(person)
    summary = f"Named {called(roster, person)} {new_name}"
    store.corrections.add("name", summary, [parts(store, roster, person)], name=new_name, replaces=given)


def merge(store: Store, roster: Roster, who: str | int, other: str | int) -> None:
    """The first one's name is kept, unless only the second's was given by the user."""
    one, two = roster.resolve_one(who), roster.resolve_one(other)
    if one == two:
        raise UsageError(f"{who!r} and {other!r} are one person already")
    given = roster.given.get(one)
    contested = (
        roster.name(two) and two not in roster.given and one in roster.elected and roster.elected[one].weight > 0
    )
    store.corrections.add(
        "merge",
        f"Merged {called(roster, one)} and {called(roster, two)}",
        [parts(store, roster, one), parts(store, roster, two)],
        name=roster.name(one) if given or contested else None,
        replaces=given,
    )


def split(
    store: Store, roster: Roster, who: str | int, source: str, sources: Collection[int] | None, voice: bool
) -> None:
    """`source` is what the user called the `sources`."""
    from seenit.people.splitting import leavers

    person = roster.resolve_one(who)
    members = store.entities.members(roster.entities_of([person]))
    if sources is None and not voice:
        leaving, what = leavers(store, roster, person, members)
    else:
        wanted = (m for m in members if (sources is None or m.source in sources))
        leaving = {m.id for m in wanted if not voice or roster.kinds[m.entity] == "voice"}
        what = ("the voice" if voice else "the person") + ("" if sources is None else f" in {source}")
    sides = [[member for member in members if (member.id in leaving) == leaves] for leaves in (False, True)]
    if not any(member.clear for member in sides[1]):
        absent = f"they are not {'heard' if voice else 'there'}" + ("" if sources is None else f" in {source}")
        raise UsageError(
            f"cannot split {roster.label(person)}: {f'{what} is too faint or brief' if leaving else absent}"
        )
    if not any(member.clear and not (voice and roster.kinds[member.entity] == "mention") for member in sides[0]):
        raise UsageError(f"cannot split {roster.label(person)}: {what} is all that is known of them")
    parties = [_by_entity(roster, person, side) for side in sides]
    cut = parties[0].keys() & parties[1].keys()
    for entity in sorted(cut):
        # A tag is a source's own or everyone's, so it is cut off once for each source.
        pieces = defaultdict(list)
        for member in parties[1][entity]:
            pieces[member.source if roster.kinds[entity] == "tag" else 0].append(member)
        del parties[1][entity]
        for source_id, piece in pieces.items():
            parties[1][store.entities.cut(entity, [member.id for member in piece], source_id)] = piece
    given = roster.given.get(person)
    kept = given if given and given.parts[0].entity in parties[0] else None
    store.corrections.add(
        "split",
        f"Split {what} from {called(roster, person)}",
        [
            [
                (held[0].entity, [m.id for m in held] if held[0].entity in cut else anchors.chosen(held))
                for held in party.values()
            ]
            for party in parties
        ],
        name=kept.name if kept else None,
        replaces=kept,
    )


def mark_voice(store: Store, roster: Roster, who: str | int, mark: Mark | None) -> None:
    if mark not in tuple(_MARKED):
        raise UsageError(f'a voice is marked "own", "ignored" or None, not {mark!r}')
    person = roster.resolve_one(who)
    if not (voices := [part for part in parts(store, roster, person) if roster.kinds[part[0]] == "voice"]):
        raise UsageError(f"{roster.label(person)} has no voice to mark; `seenit people add` takes a recording of it")
    store.corrections.add("mark", _MARKED[mark].format(called(roster, person)), [voices], mark=mark)


def undo(store: Store, roster: Roster) -> StoredCorrection:
    if not roster.corrections:
        raise UsageError("there is no correction to undo")
    last = roster.corrections[0]
    staying = {part.number: part.entity for part in last.parts if part.party == 0}
    for number, entity in store.corrections.holders(last.id, party=1) if last.action == "split" else ():
        if staying.get(number, entity) != entity:
            store.entities.fold(entity, staying[number])
            store.entities.recount([staying[number]])
    store.corrections.remove(last.id)
    if last.source_id:
        touched = store.entities.in_clips(store.sources.clip_ids(last.source_id))
        store.sources.remove(last.source_id)
        store.entities.recount(touched)
        store.entities.prune(touched)
    return last


def parts(store: Store, roster: Roster, person: int) -> Parts:
    members = store.entities.members(roster.entities_of([person]))
    return [(entity, anchors.chosen(held)) for entity, held in _by_entity(roster, person, members).items()]


def tidy_name(text: str) -> str:
    tidy = " ".join(text.split())
    if not any(map(str.isalpha, tidy)) or len(tidy) > MAX_NAME or not tidy.replace("\u200c", "").isprintable():
        raise UsageError(f"a name needs a letter, and may have up to {MAX_NAME} printable characters")
    if tidy.casefold().removeprefix("person").strip().isdigit():
        raise UsageError(f"{tidy!r} would be taken for an id; `seenit people merge` joins two people")
    return tidy


def _by_entity(roster: Roster, person: int, members: Iterable[Member]) -> dict[int, list[Member]]:
    """First the entity that a name should go to: the one that bears it now, else the most present."""
    found: dict[int, list[Member]] = defaultdict(list)
    for member in members:
        found[member.entity].append(member)
    bearer = roster.given[person].parts[0].entity if person in roster.given else None
    order = sorted(found, key=lambda e: (e != bearer, roster.kinds[e] == "mention", -roster.seconds[e], e))
    return {entity: found[entity] for entity in order}


def called(roster: Roster, person: int) -> str:
    return f"{roster.label(person)} ({person})" if roster.name(person) else roster.label(person)
