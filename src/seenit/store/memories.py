"""Events and facts, with their vectors, keywords and edges."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any, Literal

from seenit.languages import ENGLISH
from seenit.observations import SLOT, Event, Fact
from seenit.store.blocks import IN_BLOCK, Blocks
from seenit.store.database import LIST, Database, listed
from seenit.store.scope import EVERYTHING, Scope, condition_for
from seenit.words import terms

FOLLOWED_PEOPLE = 64


@dataclass(frozen=True)
class StoredMemory:
    id: int
    kind: Literal["episodic", "semantic"]
    sense: Literal["speech", "scene", "screen", "note"] | None
    text: str
    clip_id: int
    source: str
    start: float
    end: float
    at: float
    language: str
    ref: Any
    extra: dict[str, Any]

    @property
    def written(self) -> bool:
        """By a large model. Its text has slots, and its extra data the moments that they stand for."""
        return "who" in self.extra


class Memories:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._ties = lru_cache(FOLLOWED_PEOPLE)(partial(_ties, database))

    def add_event(self, clip_id: int, event: Event, at: float) -> int:
        memory_id = self._add(
            kind="episodic",
            sense=event.sense,
            text=event.text,
            clip_id=clip_id,
            start=event.start,
            end=event.end,
            at=at,
            language=event.language,
            ref=json.dumps(event.ref),
            extra=event.extra,
        )
        if event.frame:
            self._db.insert("frames", memory_id=memory_id, jpeg=event.frame)
        return memory_id

    def add_fact(self, fact: Fact, stated_in: StoredMemory) -> int:
        fact_id = self._add(
            kind="semantic",
            text=fact.text,
            clip_id=stated_in.clip_id,
            start=stated_in.start,
            end=stated_in.end,
            at=stated_in.at,
            polarity=1 if fact.affirmed else -1,
            language=fact.language,
            ref=json.dumps(stated_in.ref),
            extra={"stated_in": stated_in.id, "cites": fact.cites, "matter": fact.matter, "follows": fact.follows}
            | (
                {"sentence": fact.sentence}
                if fact.who is None
                else {"who": fact.who, "spoken": stated_in.sense == "speech"}
            ),
        )
        for event_id in fact.cites:
            self.add_edge(event_id, fact_id, "supports", stated_in.at)
        return fact_id

    def add_given_fact(self, clip_id: int, told: Event, at: float, affirmed: bool, weight: int) -> int:
        """One that an imported graph has drawn `weight` times, without saying from what. It is its own statement."""
        return self._add(
            kind="semantic",
            text=told.text,
            clip_id=clip_id,
            start=told.start,
            end=told.end,
            at=at,
            polarity=1 if affirmed else -1,
            weight=weight,
            language=told.language,
            ref=json.dumps(told.ref),
            extra={"stated_in": self.last_id() + 1, "cites": [], "matter": None, "follows": False, "spoken": False}
            | told.extra,
        )

    def add_edge(self, from_id: int, to_id: int, kind: str, at: float) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO edges (from_id, to_id, kind, at) VALUES (?, ?, ?, ?)", from_id, to_id, kind, at
        )

    def chain(self, clip_id: int) -> None:
        """Join what was said in a clip with `next` edges, carrying on from the clip before."""
        said = self._db.run(
            """SELECT id, at, clip_id FROM memories WHERE sense IN ('speech', 'note') AND clip_id IN (
                   SELECT other.id FROM clips AS this JOIN clips AS other USING (source_id)
                   WHERE this.id = ? AND other.number IN (this.number - 1, this.number)
               ) ORDER BY at, id""",
            clip_id,
        )
        for (earlier, _, _), (later, at, later_clip) in pairwise(said):
            if later_clip == clip_id:
                self.add_edge(earlier, later, "next", at)

    def remove(self, clip_id: int, sense: str | None) -> None:
        """Remove a clip's events of one sense, or with None its facts."""
        self._db.run("DELETE FROM memories WHERE clip_id = ? AND sense IS ?", clip_id, sense)

    def remove_each(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM memories WHERE id IN {LIST}", listed(ids))

    def latest_language(self, source_id: int | None) -> str:
        """That of the last thing said in a source."""
        sql = """SELECT language FROM clips CROSS JOIN memories ON clip_id = clips.id
                 WHERE source_id = ? AND sense IN ('speech', 'note') ORDER BY number DESC, memories.id DESC LIMIT 1"""
        return self._db.value(sql, source_id) or ENGLISH

    def get(self, ids: Iterable[int], scope: Scope = EVERYTHING) -> list[StoredMemory]:
        return self._where(scope, f"memories.id IN {LIST}", listed(ids))

    def frame(self, memory_id: int) -> bytes | None:
        return self._db.value("SELECT jpeg FROM frames WHERE memory_id = ?", memory_id)

    def in_clip(self, clip_id: int | None, scope: Scope = EVERYTHING) -> list[StoredMemory]:
        return self._where(scope, "clip_id = ?", clip_id)

    def events(self, scope: Scope, *, latest: int = -1, sense: str | None = None) -> list[StoredMemory]:
        return self._where(scope, "sense = coalesce(?, sense)", sense, latest=latest)

    def beside(
        self, past: int | None, scope: Scope, limit: int | None, sense: str | None = None, *, forward: bool
    ) -> list[StoredMemory]:
        """The events that come next after one, or next before it, in any source. Oldest first.

        One that was erased is taken to have been where the event that was stored before it is.
        """
        in_scope, limits = condition_for(scope)
        side, order, at = (">", "ASC", -math.inf) if forward else ("<", "DESC", math.inf)
        if past is not None:
            stored = "SELECT at FROM memories WHERE id <= ? AND sense NOT NULL ORDER BY id DESC LIMIT 1"
            (at,) = self._db.column(stored, past) or [-math.inf]
        sql = f"""SELECT id FROM memories WHERE (at, id) {side} (?, ?) AND sense = coalesce(?, sense) AND {in_scope}
                  ORDER BY at {order}, id {order} LIMIT ?"""
        return self.get(self._db.column(sql, at, past or 0, sense, *limits, -1 if limit is None else limit))

    def last_id(self) -> int:
        """The highest that was ever given out."""
        return self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'memories'") or 0

    def showing(self, labels: Iterable[str], scope: Scope, latest: int) -> list[StoredMemory]:
        """Events that tell of an object whose name ends in one of these."""
        named = "EXISTS (SELECT 1 FROM json_each(?) WHERE ' ' || json_extract(extra, '$.thing') LIKE '% ' || value)"
        return self._where(scope, f"sense = 'scene' AND {named}", listed(labels), latest=latest)

    def facts(self, scope: Scope, *, latest: int = -1) -> list[StoredMemory]:
        return self._where(scope, "memories.kind = 'semantic'", latest=latest)

    def said_around(self, event_id: int, earlier: int, later: int, scope: Scope = EVERYTHING) -> list[StoredMemory]:
        """The event, with what is up to so many `next` edges before it and after it."""
        walk = """{name}(id, steps) AS (
            SELECT ?, ? UNION
            SELECT {there}, steps - 1 FROM {name} JOIN edges ON {here} = id AND kind = 'next' WHERE steps
        )"""
        back, on = (
            walk.format(name="back", here="to_id", there="from_id"),
            walk.format(name="ahead", here="from_id", there="to_id"),
        )
        sql = f"WITH RECURSIVE {back}, {on} SELECT id FROM back UNION SELECT id FROM ahead"
        return self.get(self._db.column(sql, event_id, earlier, event_id, later), scope)

    def ids(self, scope: Scope) -> list[int]:
        condition, values = condition_for(scope)
        return self._db.column(f"SELECT id FROM memories WHERE {condition}", *values)

    def tied_to(self, entities: frozenset[int]) -> list[int]:
        """As `ids`, with repeats, for asking again and again."""
        (ties := self._ties(entities)).refresh()
        return list(chain.from_iterable(ties.held.values()))

    def facts_about(self, entities: Iterable[int], scope: Scope) -> list[int]:
        """Those that have one of these in a slot or name it, the latest first."""
        in_scope, limits = condition_for(scope)
        return self._db.column(
            f"""SELECT id FROM memories WHERE id IN (
                    SELECT memory_id FROM assignments JOIN mentions USING (sighting_id)
                    WHERE entity_id IN {LIST} AND (role = 'named' OR slot NOT NULL)
                ) AND kind = 'semantic' AND {in_scope} ORDER BY at DESC, id DESC""",
            *(listed(entities), *limits),
        )

    def latest_time(self, scope: Scope) -> float | None:
        condition, values = condition_for(scope)
        return self._db.value(f"SELECT at FROM memories WHERE {condition} ORDER BY at DESC LIMIT 1", *values)

    def telling_of(self, entities: Iterable[int]) -> list[int]:
        """The memories that name one of these, other than to speak to them."""
        return self._db.column(
            f"""SELECT memory_id FROM assignments JOIN mentions USING (sighting_id)
                JOIN sightings ON sightings.id = sighting_id WHERE role = 'named'
                AND entity_id IN (SELECT id FROM entities WHERE id IN {LIST} AND kind = 'mention')
                AND json_extract(extra, '$.use') NOT IN ('addressed', 'answered')""",
            listed(entities),
        )

    def cited_by(self, fact_ids: Iterable[int]) -> set[int]:
        sql = f"SELECT from_id FROM edges WHERE kind = 'supports' AND to_id IN {LIST}"
        return set(self._db.column(sql, listed(fact_ids)))

    def holding(self, term: str) -> list[int]:
        """The memories with any form of this word."""
        sql = "SELECT json_group_array(rowid) FROM memory_terms WHERE memory_terms MATCH ?"
        return json.loads(self._db.value(sql, f'"{term}"'))

    def outlines(self, ids: Iterable[int] | None) -> list[tuple[Any, ...]]:
        """Id, source, time, length, whether it was said, holds a question and ends in one, a fact's statement, its
        language, and a hash of its text. In the order of their ids.
        """
        sql = """SELECT memories.id, source_id, at, length(text), sense IS 'speech' OR sense IS 'note',
                        instr(text, '?') OR instr(text, '？'), substr(text, -1) IN ('?', '？'),
                        coalesce(iif(sense IS NULL, json_extract(extra, '$.stated_in'), NULL), 0),
                        language, text
                 FROM memories JOIN clips ON clips.id = clip_id"""
        among, values = ("", ()) if ids is None else (f"WHERE memories.id IN {LIST}", (listed(ids),))
        rows = self._db.run(f"{sql} {among} ORDER BY memories.id", *values)
        return [(*row[:-1], hash(row[-1])) for row in rows]

    def changed_since(self, change: int) -> list[int]:
        return self._db.column("SELECT DISTINCT memory_id FROM changes WHERE id > ?", change)

    def last_change(self) -> int:
        return self._db.value("SELECT coalesce(max(id), 0) FROM changes")

    def _add(self, extra: dict[str, Any], **row: Any) -> int:
        memory_id = self._db.insert("memories", extra=json.dumps(extra), **row)
        self._db.insert("memory_terms", rowid=memory_id, terms=keywords(row["kind"], row["text"], "who" in extra))
        return memory_id

    def _where(self, scope: Scope, condition: str, *values: Any, latest: int = -1) -> list[StoredMemory]:
        """Oldest first."""
        in_scope, limits = condition_for(scope)
        rows = self._db.run(
            f"""SELECT memories.id, memories.kind, sense, text, clip_id, name, memories.start, memories.end, at,
                       language, ref, extra
                FROM memories JOIN clips ON clips.id = clip_id JOIN sources ON sources.id = source_id
                WHERE {condition} AND {in_scope} ORDER BY at DESC, memories.id DESC LIMIT ?""",
            *values,
            *limits,
            latest,
        )
        return [StoredMemory(*row[:-2], *map(json.loads, row[-2:])) for row in reversed(rows)]


def keywords(kind: str, text: str, written: bool) -> str:
    return " ".join(terms(SLOT.sub(" ", text) if kind == "semantic" or written else text))


def _ties(database: Database, entities: frozenset[int]) -> Blocks[list[int]]:
    sql = f"""SELECT memory_id FROM assignments CROSS JOIN mentions USING (sighting_id)
              WHERE assignments.sighting_id {IN_BLOCK} AND entity_id IN {LIST}"""
    return Blocks(database, lambda least, most: database.column(sql, least, most, listed(entities)))
