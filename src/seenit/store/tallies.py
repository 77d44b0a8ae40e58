"""What the sightings and votes add up to for each entity, counting only evidence dated before a time."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from seenit.store.blocks import IN_BLOCK, Tally, stamps
from seenit.store.database import LIST, Database, listed
from seenit.store.memories import StoredMemory
from seenit.store.scope import Scope
from seenit.store.sources import IMPORTED_CLIPS

PEOPLE_KINDS = ("face", "voice", "tag", "mention")


class Presence(NamedTuple):
    entity: int
    kind: str
    source: str
    seconds: float
    """A photo, a typed line or a mention counts as one second."""


class Moment(NamedTuple):
    sighting_id: int
    entity: int
    kind: str
    source: str
    start: float
    end: float
    at: float
    enrolled: bool


class Tallies:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._tally: Callable[..., Tally[Any]] = cache(partial(Tally, database))

    def stamps(self) -> dict[int, int]:
        """While these stay the same, so do `presence`, `votes`, `equivalences` and `names`."""
        return stamps(self._db)

    def presence(self, before: float) -> list[Presence]:
        """In the order of first appearance."""
        sql = f"""SELECT entity_id, source_id, sightings.kind, name, sum(max(1, sightings.end - sightings.start)),
                         min(at), max(at)
                  FROM assignments CROSS JOIN sightings ON sightings.id = sighting_id
                  JOIN clips ON clips.id = clip_id JOIN sources ON sources.id = source_id
                  WHERE sighting_id {IN_BLOCK} AND at < ?3 AND +sightings.kind IN {LIST} GROUP BY 1, 2"""
        return self._tally(_presence, sql, listed(PEOPLE_KINDS)).rows(before)

    def votes(self, worth: Mapping[str, float], before: float) -> list[tuple[int, int, float]]:
        """Voice, face or tag, and the weight of the votes between them, the strongest first.

        `worth` has the methods that count, and what their weights are multiplied by.
        """
        sql = f"""SELECT voice.entity_id, other.entity_id, sum(weight * json_extract(?4, '$.' || method)),
                         min(at), max(at)
                  FROM votes CROSS JOIN assignments AS voice ON voice.sighting_id = voice_id
                  CROSS JOIN assignments AS other ON other.sighting_id = votes.sighting_id
                  WHERE voice_id {IN_BLOCK} AND at < ?3 AND +method IN (SELECT key FROM json_each(?4)) GROUP BY 1, 2"""
        pairs = self._tally(_vote, sql, json.dumps(worth)).rows(before)
        return sorted((pair for pair in pairs if pair[2] > 0), key=lambda pair: (-pair[2], pair))

    def equivalences(self, before: float) -> list[tuple[int, int]]:
        """The faces and voices that an imported graph takes for one person, the oldest first."""
        sql = f"""SELECT one.entity_id, other.entity_id, count(*), min(votes.at), max(votes.at)
                  FROM votes CROSS JOIN sightings ON sightings.id = voice_id
                  CROSS JOIN assignments AS one ON one.sighting_id = voice_id
                  CROSS JOIN assignments AS other ON other.sighting_id = votes.sighting_id
                  WHERE voice_id {IN_BLOCK} AND +method = 'model' AND votes.at < ?3
                  AND +clip_id IN {IMPORTED_CLIPS} GROUP BY 1, 2"""
        return [pair[:2] for pair in self._tally(_vote, sql).rows(before)]

    def names(self, tag_weight: float, before: float) -> list[tuple[int, str, float, int | None]]:
        """Entity, name, weight and the event that cast the vote, the oldest first.

        A tag's or mention's own votes, which have the tag's weight or none, are added up and have no event.
        """
        sql = f"""SELECT entity_id, name, iif(weight IN (0, ?4), 0, memory_id), sum(weight), min(at), max(at)
                  FROM name_votes CROSS JOIN assignments USING (sighting_id)
                  WHERE name_votes.sighting_id {IN_BLOCK} AND at < ?3 GROUP BY 1, 2, 3"""
        return self._tally(_name_vote, sql, tag_weight).rows(before)

    def apart(self, entity_ids: Iterable[int]) -> set[tuple[int, int]]:
        """Each of these entities paired with those that were there at the same instant."""
        rows = self._db.run(
            f"""SELECT DISTINCT one.entity_id, other.entity_id FROM assignments AS one JOIN apart USING (sighting_id)
                JOIN assignments AS other ON other.sighting_id = other_id WHERE one.entity_id IN {LIST}""",
            listed(entity_ids),
        )
        return set(rows)

    def appearances(self, entity_ids: Iterable[int], scope: Scope) -> list[Moment]:
        """The last in each source, the latest first."""
        rows = self._db.run(
            f"""SELECT sighting_id, entity_id, sightings.kind, name, sightings.start, sightings.end, max(at),
                       sources.kind = 'enrolment'
                FROM assignments JOIN sightings ON sightings.id = sighting_id
                JOIN clips ON clips.id = clip_id JOIN sources ON sources.id = source_id
                WHERE entity_id IN {LIST} AND at >= coalesce(?, at) AND at < coalesce(?, at + 1)
                AND (? OR source_id IN {LIST}) GROUP BY source_id ORDER BY 7 DESC, 1 DESC""",
            *(listed(entity_ids), scope.after, scope.before, scope.sources is None, listed(scope.sources or ())),
        )
        return [Moment(*row) for row in rows]

    def company(self, entity_ids: Iterable[int]) -> list[tuple[int, int]]:
        """Each clip that these were seen or heard in, with each entity that was too."""
        return self._db.run(
            f"""SELECT DISTINCT clip_id, entity_id FROM sightings JOIN assignments ON sighting_id = id
                WHERE +kind IN ('face', 'voice', 'tag') AND clip_id IN (
                    SELECT clip_id FROM assignments JOIN sightings ON id = sighting_id
                    WHERE entity_id IN {LIST} AND kind != 'mention'
                )""",
            listed(entity_ids),
        )

    def stated_relations(self) -> list[tuple[int, int, str]]:
        """The event, the entity named in it, and what the speaker said that they are to them."""
        return self._db.run(
            """SELECT json_extract(extra, '$.event'), entity_id, json_extract(extra, '$.relation')
               FROM sightings JOIN assignments ON sighting_id = id
               WHERE kind = 'mention' AND json_extract(extra, '$.relation') NOT NULL ORDER BY at"""
        )

    def in_view_until(self, event: StoredMemory, before: float) -> float:
        """The last offset in its source at which the object of an event was in view."""
        return self._db.value(
            """SELECT max(?, coalesce(max(min(place.end, place.start + ? - at)), 0))
               FROM clips AS this JOIN clips AS later USING (source_id)
               CROSS JOIN sightings AS place ON clip_id = later.id, json_each(place.extra, '$.things')
               WHERE this.id = ? AND later.number >= this.number AND +kind = 'place' AND value = ?""",
            *(event.start, before, event.clip_id, event.extra["thing"]),
        )


def _presence(key: tuple[int, int, str, str], seconds: float) -> Presence:
    return Presence(key[0], key[2], key[3], seconds)


def _vote(pair: tuple[int, int], weight: float) -> tuple[int, int, float]:
    return *pair, weight


def _name_vote(key: tuple[int, str, int], weight: float) -> tuple[int, str, float, int | None]:
    return key[0], key[1], weight, key[2] or None
