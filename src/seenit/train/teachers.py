"""Who drafts what should be remembered of a clip, and how the draft becomes a demonstration's reply."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from seenit.languages import ENGLISH
from seenit.meaning.dating import with_dates
from seenit.meaning.grammar import NEGATION, third_person
from seenit.meaning.judge import Judge
from seenit.memorize.large import support
from seenit.memorize.large.brief import Brief
from seenit.memorize.large.reply import Reply
from seenit.memorize.large.schema import schema_for
from seenit.models.protocols import Footage, Memorizer
from seenit.models.replies import Json
from seenit.models.roles import Models
from seenit.observations import Fact, filled
from seenit.people.roster import Roster
from seenit.prompting import prompt
from seenit.recall.view import Filters, View
from seenit.store import Store
from seenit.train.demonstration import readable

Drafter = Callable[[Brief], Json]
MOST_CITED = 6


def stored_draft(store: Store, today: Roster, brief: Brief) -> Json:
    """What the memory holds of the clip, with ids for its people: faces in what is seen, and voices in facts."""
    held, clip = store.memories.in_clip(brief.clip.id), brief.clip
    people = [(today.person_of(tracks[0].entity_id or 0), label) for label, tracks in brief.cast.items()]
    people.sort(key=lambda pair: pair[1] in brief.faces)
    seen, told = (View(store, today.renamed(dict(order)), Filters()) for order in (people, reversed(people)))
    scenes = seen.hits([each for each in held if each.sense == "scene"])
    labels = {line.id: label for label, line in brief.lines.items()} | {
        scene.id: f"E{number}" for number, scene in enumerate(scenes, 1)
    }
    events = [
        {"id": labels[each.id], "start": each.start - clip.start, "end": each.end - clip.start, "text": each.text}
        for each in scenes
    ]
    facts = [each for each in held if not each.sense]
    conclusions = [
        {
            "text": hit.text,
            "evidence": cited,
            "negative": bool(NEGATION.search(hit.text)),
            "matter": fact.extra.get("matter"),
        }
        for fact, hit in zip(facts, told.hits(facts), strict=True)
        if (cited := [labels[each] for each in sorted(store.memories.cited_by([fact.id])) if each in labels])
    ]
    return {"events": events, "conclusions": conclusions}


def taught(teacher: Memorizer, brief: Brief, footage: Footage, draft: Json | None) -> Json:
    """The teacher's draft, unless there is one, as the teacher corrects it on a second look."""
    schema = schema_for(brief)
    draft = draft or teacher.memorize(brief.instructions, brief.text, footage, schema)
    shown = f"{brief.text}\n\nDraft: {json.dumps(draft, ensure_ascii=False)}"
    return teacher.memorize(prompt(__file__, "correct", instructions=brief.instructions), shown, footage, schema)


def finished(brief: Brief, draft: Json, today: Roster, models: Models | None) -> Json:
    """A reply in the clip's schema, with only what `watch` would keep. With `models`, conclusions must be borne out.

    Who is who never comes from the teacher, but from the votes of all recordings and the user's corrections.
    """
    person = {label: today.person_of(tracks[0].entity_id or 0) for label, tracks in brief.cast.items()}
    names = [{"id": label, "name": name} for each, label in _speaking_ids(brief, person) if (name := today.name(each))]
    reply = Reply(brief, {"events": draft.get("events") or [], "conclusions": draft.get("conclusions") or []})
    label_of = {each.id: label for label, tracks in brief.cast.items() for each in tracks}
    lists = schema_for(brief)["properties"]

    def with_ids(text: str, who: list[Any]) -> str:
        return filled(text, lambda slot: label_of[who[slot][0]])

    events = list(reply.events.items())[: lists.get("events", {}).get("maxItems", 0)]
    citable = {label: label for label in brief.lines} | {label: f"E{n}" for n, (label, _) in enumerate(events, 1)}
    whole = {
        "events": [
            {
                "id": citable[label],
                "start": round(event.start - brief.clip.start, 1),
                "end": round(event.end - brief.clip.start, 1),
                "text": with_ids(event.text, event.extra["who"]),
            }
            for label, event in events
        ],
        "conclusions": [
            {
                "text": with_ids(each.text, each.who),
                "evidence": [citable[label] for label in each.evidence][-MOST_CITED:],
                "negative": each.negative,
                "matter": each.matter or "other",
            }
            for each in reply.conclusions
            if citable.keys() >= set(each.evidence)
        ],
        "equivalences": list(_equivalences(brief, person)),
        "names": [{"id": label_of[who.id], "name": name} for _, who, name in Reply(brief, {"names": names}).names],
    }
    if models:
        whole["conclusions"] = _borne_out(brief, whole, models)
    return {name: whole[name][: kind["maxItems"]] for name, kind in lists.items()}


def _speaking_ids(brief: Brief, person: dict[str, int]) -> list[tuple[int, str]]:
    """One id for each person: a voice's, if there is one."""
    labels = sorted(person, key=lambda label: label not in brief.faces)
    return list({person[label]: label for label in labels}.items())


def _equivalences(brief: Brief, person: dict[str, int]) -> Iterator[Json]:
    for voice in [label for label in brief.cast if label not in brief.faces]:
        for face, tracks in brief.faces.items():
            together = any(
                turn.start < each.end and each.start < turn.end for turn in brief.cast[voice] for each in tracks
            )
            if together and person[face] == person[voice]:
                yield {"face": face, "voice": voice}
                break


def _borne_out(brief: Brief, reply: Json, models: Models) -> list[Json]:
    record = json.loads(brief.text)
    told = {each["id"]: each["text"] for each in reply["events"]} | {
        line["id"]: line.get("on screen") or _said(line, brief) for line in record["lines"]
    }
    cases = [
        support.Case(
            Fact(each["text"], True, (number,)),
            readable(f"{record['recorded']}. {' '.join(told[label] for label in each['evidence'])}", reply),
            readable(each["text"], reply),
            {brief.language},
        )
        for number, each in enumerate(reply["conclusions"])
    ]
    with models.running("facts"):
        kept = support.borne_out(cases, lambda: Judge(models["facts"]), lambda each: models.reads("facts", each))
    return [reply["conclusions"][fact.cites[0]] for fact in kept]


def _said(line: Json, brief: Brief) -> str:
    speaker, text = line.get("voice", "Someone"), line.get("text", "")
    return f"{speaker}: {third_person(with_dates(text, brief.at), speaker) if brief.language == ENGLISH else text}"
