"""A result for a program, with the keys of `--json`, and in few words for a model."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from seenit.interfaces.show import SENSE_WORDS, plain
from seenit.interfaces.terminal import harmless
from seenit.results import Answer, Erasure, Hit, Person, Report
from seenit.wording import counted, listing, offset, source_name

MOST_CHARACTERS = 2000

Names = Mapping[int, str | None]


def structured(result: Any) -> dict[str, Any]:
    """The protocol wants an object, so a list is under "result"."""
    return json.loads(json.dumps({"result": result} if isinstance(result, list) else result, default=plain))


def lines(result: Any, names: Names, limit: int | None = None) -> Iterator[str]:
    match result:
        case []:
            yield "Nothing found."
        case [Hit(), *_]:
            yield f"{counted(len(result), 'memory', 'memories')}:"
            yield from (_hit(hit, names) for hit in result)
            if len(result) == limit:
                yield f"For the next page, call again with past={result[-1].id}."
        case [Person(), *_]:
            yield from map(_person, result)
        case [Report() as report]:
            yield f"Stored {counted(report.memories, 'memory', 'memories')} in {_quoted(report.source)}."
            yield from filter(None, [*report.notes, report.error])
        case Answer(answer=None):
            yield "The memory does not hold the answer."
        case Answer(answer=str(answer)):
            yield f"Answer: {_quoted(answer)}"
            yield from (_hit(hit, names) for hit in result.evidence)
        case Erasure():
            yield from _erasure(result, names)


def _hit(hit: Hit, names: Names) -> str:
    where = harmless(f"{source_name(hit)} {offset(hit)}".strip())
    outdated = "" if hit.current else ", no longer true"
    return f"#{hit.id} {hit.at:%a %Y-%m-%d %H:%M} [{where}] {_told_as(hit, names)}{outdated}: {_quoted(hit.text)}"


def _told_as(hit: Hit, names: Names) -> str:
    if hit.id < 0:  # Someone was seen or heard, and the text is ours.
        return "sighting"
    if hit.sense == "speech":
        return f"{_called(hit.speaker, names.get(hit.speaker or 0))} said"
    if hit.sense == "scene" and hit.people:
        return f"seen, with {listing([_called(person, names.get(person)) for person in hit.people])}"
    return SENSE_WORDS[hit.sense]


def _person(person: Person) -> str:
    met = {"seen": person.seen_in, "heard": person.heard_in, "mentioned": person.mentioned_in}
    counts = [f"{how} in {counted(len(sources), 'source', 'sources')}" for how, sources in met.items() if sources]
    return f"{_called(person.id, person.name)}: {', '.join(counts)}"


def _erasure(erasure: Erasure, names: Names) -> Iterator[str]:
    counts = {kind: getattr(erasure, kind) for kind in ("events", "facts", "faces", "voices", "clips", "uploads")}
    what = ", ".join(f"{kind}: {count:,}" for kind, count in counts.items() if count) or "nothing"
    yield (
        f"Erased for good: {what}." if erasure.erased else f"Nothing was erased. With preview=false, this goes: {what}."
    )
    if erasure.people:
        yield f"Nothing remains of {listing([_called(person.id, person.name) for person in erasure.people])}."
    if not erasure.erased:  # Erased words should not live on in the agent's transcript.
        yield from (_hit(hit, names) for hit in erasure.examples)
    yield from erasure.notes


def _called(person: int | None, name: str | None) -> str:
    return "Someone" if person is None else f"{harmless(name)} (person {person})" if name else f"Person {person}"


def _quoted(text: str) -> str:
    """On one line and in quotation marks that it cannot close, so that it cannot pass for another line."""
    cut = text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"
    return harmless(json.dumps(cut, ensure_ascii=False))
