"""People on stdout."""

from collections.abc import Sequence
from pathlib import Path

from seenit.interfaces import show
from seenit.results import Appearance, LikelyMerge, Person, Profile
from seenit.times import clock
from seenit.wording import counted, day_and_time, in_place

# A list this short is not worth folding, and one with more nameless people than this is not worth reading.
FEW, MOST_NAMELESS = 5, 20


def listing(everyone: Sequence[Person], *, fold: bool = True) -> None:
    passing = [person for person in everyone if person.passing]
    passing = passing[max(0, FEW - (len(everyone) - len(passing))) :]
    nameless = [person for person in everyone if not (person.name or person.passing)][MOST_NAMELESS:]
    unmet = [person for person in everyone if not person.seconds][FEW:]
    folded = {person.id for person in (*passing, *nameless, *unmet) if fold}
    rows: list[list[show.Part]] = [
        [
            str(person.id),
            (person.label, "bold" if person.name else ""),
            str(person.faces),
            f"{person.voices} ({person.voice})" if person.voice else str(person.voices),
            _few(person.seen_in),
            _few(person.heard_in) if person.seconds else ("only talked about", "dim"),
        ]
        for person in everyone
        if person.id not in folded
    ]
    show.grid(rows, ["id", "name", "faces", "voices", "seen in", "heard in"])
    if folded:
        more = [f"{len(nameless):,} more with no name"] * bool(nameless)
        more += [counted(len(passing), "passer-by", "passers-by")] * bool(passing)
        more += [f"{len(unmet):,} more only talked about"] * bool(unmet)
        show.line((f"  and {', '.join(more)}; --all lists everyone", "dim"))


def proposals(merges: Sequence[LikelyMerge], everyone: Sequence[Person]) -> None:
    by_id = {person.id: person for person in everyone}
    if merges:
        show.line()
        show.line(("Probably one person", "bold underline"))
        show.grid(
            [
                " and ".join(by_id[person].label for person in merge.people),
                (merge.reason, "dim"),
                ("seenit people merge {} {}".format(*merge.people), "cyan"),
            ]
            for merge in merges
        )


def recognized(people: Sequence[Person]) -> None:
    show.line((", ".join(f"{p.name} ({p.id})" if p.name else p.label for p in people), "bold"))


def profile(known: Profile, everyone: Sequence[Person]) -> None:
    person = known.person
    has = [counted(person.faces, "face", "faces"), counted(person.voices, "voice", "voices")]
    named = ["named by you"] * (known.named_by == "you") + [f"voice marked {person.voice}"] * bool(person.voice)
    show.line((person.label, "bold"), (f"  {', '.join([f'id {person.id}', *has, *named])}", "dim"))
    rows = {
        "last seen": _when(known.last_seen),
        "last heard": _when(known.last_heard),
        "seen in": _few(person.seen_in),
        "heard in": _few(person.heard_in),
        "talked about in": _few(person.mentioned_in),
    }
    show.grid([(heading, "dim"), text] for heading, text in rows.items() if text)
    if known.relations:
        _heading("Relations")
        show.grid(
            [
                (relation.person.label, "cyan"),
                relation.stated or "",
                (f"together in {counted(relation.clips, 'clip', 'clips')}" if relation.clips else "", "dim"),
            ]
            for relation in known.relations
        )
    for heading, hits in (
        ("Facts", known.facts),
        ("Named by", known.name_evidence),
        ("Talked about", known.talked_about),
    ):
        if hits:
            _heading(heading)
            show.hits(hits, everyone)


def _heading(text: str) -> None:
    show.line()
    show.line((text, "bold underline"))


def _when(moment: Appearance | None) -> str:
    if moment is None:
        return ""
    offset = f" {clock(moment.start)}" if moment.start else ""
    place = f", {in_place(moment.place)}" if moment.place else ""
    return f"{day_and_time(moment.at)}{place} ({Path(moment.source).name}{offset})"


def _few(paths: Sequence[str]) -> str:
    return ", ".join(Path(path).name for path in paths) if len(paths) <= 3 else f"{len(paths)} sources"
