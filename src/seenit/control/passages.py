"""Hits as a reader gets them: sentences that stand alone, each with its time and with what was said around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from seenit.dates import Period
from seenit.meaning import grammar
from seenit.meaning.dating import spoken_of, with_dates
from seenit.recall.index import SILENCE_SECONDS
from seenit.recall.view import View
from seenit.results import Hit
from seenit.times import local_time

MOST_CHARACTERS, MOST_SENTENCES = 400, 60
EVENTS_AROUND = 4


@dataclass(eq=False)
class Passage:
    """One sentence that was said, or all of a scene or a screen."""

    script: "Script"
    event: Hit
    number: int
    said: str
    fact: Hit | None = None

    @cached_property
    def text(self) -> str:
        """In the third person, with dates in place of "yesterday"."""
        if self.fact:
            return self.fact.text
        if self.event.sense not in ("speech", "note"):
            return self.script.view.passage(self.event)[: 2 * MOST_CHARACTERS]
        own, rest = (self.said, "") if self.quoted is None else (self.said[: self.quoted], self.said[self.quoted :])
        dated = with_dates(own if rest else grammar.without_filler(own), self.event.at.timestamp())
        return grammar.third_person(dated, self.speaker) + rest

    @cached_property
    def quoted(self) -> int | None:
        """Where someone else's words start."""
        may_be = not self.fact and self.said.startswith(("I ", "I'", "I’", "My "))
        return grammar.quotation(self.said, "".join(each.said for each in self.earlier(1)) if may_be else "")

    @property
    def in_a_dialogue(self) -> str:
        """A bare "Six years now" means something only with who said it."""
        bare = self.event.speaker and not self.fact and self.quoted is None and self.speaker not in self.text
        return f"{self.speaker}: {self.text}" if bare else self.text

    @property
    def speaker(self) -> str:
        return self.script.view.roster.label(self.event.speaker)

    @property
    def order(self) -> tuple[float, int, int]:
        return self.event.at.timestamp(), self.event.id, self.number

    @property
    def asks(self) -> bool:
        return self.said.endswith(("?", "？"))

    @property
    def current(self) -> bool:
        return self.fact is None or self.fact.current

    @property
    def weight(self) -> int:
        return self.script.view.claims[self.fact.id].weight if self.fact else 1

    @property
    def outvoted(self) -> bool:
        return self.fact is not None and self.script.view.claims[self.fact.id].outvoted

    @cached_property
    def around(self) -> list["Passage"]:
        return self.script.around(self)

    def earlier(self, count: int) -> list["Passage"]:
        return [each for each in self.around if each.order < self.order][-count:]

    def later(self, count: int) -> list["Passage"]:
        return [each for each in self.around if each.order > self.order][:count]

    @cached_property
    def dates(self) -> list[Period]:
        """Those that it speaks of. A story goes on in the time that it began in."""
        if own := spoken_of(self.said, self.event.at.timestamp()):
            return own
        lead = next(iter(self.earlier(1)), None) if grammar.is_in_the_past(self.said) else None
        return lead.dates if lead and (lead.asks or lead.event.speaker == self.event.speaker) else []

    @property
    def happened(self) -> tuple[float, float, int, int]:
        """For putting things in the order in which they took place. Within a day that is the order of telling."""
        at = self.event.at.timestamp()
        told = self.dates[0] if self.dates else None
        return (told.after if told and not told.after <= at < told.before else at, *self.order)

    @property
    def day(self) -> date:
        return local_time(self.happened[0]).date()

    def is_within(self, period: Period) -> bool:
        if self.dates:
            return any(each.after < period.before and period.after < each.before for each in self.dates)
        return period.after <= self.event.at.timestamp() < period.before

    @property
    def evidence(self) -> list[Hit]:
        """A fact comes before the events that it cites, the one that states it first."""
        return [self.fact, *reversed(self.script.view.cited_by(self.fact))] if self.fact else [self.event]


class Script:
    """Makes each passage once, so that they can be compared by identity."""

    def __init__(self, view: View) -> None:
        self.view = view
        # A filter by person picks the hits, but what others said around them is still their context.
        self.scope = replace(view.scope, entities=None, language=None)
        self._of_event: dict[int, list[Passage]] = {}

    def passages(self, hits: Sequence[Hit]) -> list[Passage]:
        """In the order of the hits. A fact gives the sentence that states it."""
        memories = self.view.store.memories
        stated_in = {fact.id: fact.extra["stated_in"] for fact in memories.get(hit.id for hit in hits if not hit.sense)}
        self._read([*(hit for hit in hits if hit.sense), *self.view.hits(memories.get(stated_in.values()))])
        found = (
            passage
            for hit in hits
            for passage in self._of_event.get(stated_in.get(hit.id, hit.id), ())
            if (hit.sense or (passage.fact and passage.fact.id == hit.id)) and self._is_legible(passage)
        )
        return list(dict.fromkeys(found))

    def around(self, passage: Passage, events: int = EVENTS_AROUND) -> list[Passage]:
        """Along the `next` edges, within one conversation."""
        said = self.view.store.memories.said_around(passage.event.id, events, events, self.scope)
        near = [each for each in said if abs(each.at - passage.order[0]) <= SILENCE_SECONDS]
        return self.passages(self.view.hits(near))

    def successors(self, passage: Passage) -> list[Passage]:
        """What has replaced it, through any number of changes."""
        claims = self.view.claims
        claim, seen = claims[passage.fact.id] if passage.fact else None, set()
        while claim and not claim.current and claim not in seen:
            seen.add(claim)
            winners = [rival for rival in claim.rivals if rival.latest > claim.latest or rival.weight > claim.weight]
            claim = claims[max(rival.latest for rival in winners)[1]] if winners else None
        facts = self.view.store.memories.get([claim.latest[1]] if claim and seen else [], self.scope)
        return self.passages(self.view.hits(facts))

    def _is_legible(self, passage: Passage) -> bool:
        return self.view.scope.language in (None, self.view.language_of(passage.fact or passage.event))

    def _read(self, events: Sequence[Hit]) -> None:
        store, unread = self.view.store, {event.id: event for event in events if event.id not in self._of_event}
        stored = store.memories.get(fact for _, fact in store.facts.stated_in(unread))
        hits = list(zip(stored, self.view.hits(stored), strict=True))
        facts = {(f.extra["stated_in"], f.extra.get("sentence", 0)): hit for f, hit in hits if not f.written}
        for event in unread.values():
            parts = (
                grammar.sentences(event.text)[:MOST_SENTENCES] if event.sense in ("speech", "note") else [event.text]
            )
            self._of_event[event.id] = [
                Passage(self, event, number, said[:MOST_CHARACTERS], facts.get((event.id, number)))
                for number, said in enumerate(parts)
            ]
        # A large model's fact rewords no one sentence, so it is read after them.
        for fact, hit in hits:
            if fact.written:
                own = self._of_event[fact.extra["stated_in"]]
                own.append(Passage(self, unread[fact.extra["stated_in"]], len(own), hit.text, hit))
