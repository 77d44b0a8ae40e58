"""Removing old events, and finding those that something else rests on."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from seenit.store.database import LIST, Database, listed

CHECKPOINT_TRIES, CHECKPOINT_PAUSE_SECONDS = 100, 0.05
# A speaker tag and a mention are words of their event, and go with it.
_EVENT = "json_extract(sightings.extra, '$.event')"
_NAMES_IN = f"kind IN ('tag', 'mention') AND {_EVENT} IN {LIST}"


class Ground(NamedTuple):
    """An event's vote on what an entity is called."""

    entity: int
    claim: str
    """Votes with the same claim say the same of the entity."""
    weight: float
    event: int


class Retention:
    def __init__(self, database: Database) -> None:
        self._db = database

    def expired(self, before: float) -> set[int]:
        """Events from before this time that no fact, queued conclusion or correction needs."""
        sql = f"""SELECT id FROM memories WHERE at < ? AND kind = 'episodic'
                  AND NOT EXISTS (SELECT 1 FROM edges WHERE from_id = id AND edges.kind = 'supports')
                  AND NOT (sense IN ('speech', 'note') AND clip_id IN (SELECT clip_id FROM progress WHERE NOT done))
                  AND clip_id NOT IN (SELECT clip_id FROM proposals)
                  EXCEPT SELECT {_EVENT} FROM anchors JOIN sightings ON sightings.id = sighting_id"""
        return set(self._db.column(sql, before))

    def grounds(self) -> list[Ground]:
        """Votes for and against names, and those that tie a voice to a speaker tag. The latest first."""
        rows = self._db.run(
            f"""SELECT entity_id, iif(weight > 0, 'is ', 'is not ') || name, abs(weight), memory_id, at
                FROM name_votes JOIN assignments USING (sighting_id) WHERE weight != 0
                UNION ALL
                SELECT voice.entity_id, 'speaks as ' || tag.entity_id, weight, {_EVENT}, votes.at
                FROM votes JOIN sightings ON sightings.id = votes.sighting_id
                JOIN assignments AS voice ON voice.sighting_id = voice_id
                JOIN assignments AS tag ON tag.sighting_id = votes.sighting_id WHERE method = 'tag'
                ORDER BY 5 DESC, 4 DESC"""
        )
        return [Ground(*row[:-1]) for row in rows]

    def lines_voted_for(self) -> list[tuple[int, int]]:
        """Each event such as "Thanks, Nora", with the nearest line of whoever it was taken to mean."""
        rows = self._db.run(
            """SELECT vote.memory_id, line.memory_id, min(abs(line.memory_id - vote.memory_id))
               FROM name_votes AS vote JOIN mentions AS line USING (sighting_id)
               WHERE role = 'speaker' AND vote.weight > 0
               AND (SELECT sense FROM memories WHERE id = line.memory_id) NOT NULL
               GROUP BY vote.memory_id, sighting_id"""
        )
        return [(event, line) for event, line, distance in rows if distance]

    @contextmanager
    def without_names_in(self, event_ids: Iterable[int]) -> Iterator[None]:
        """Within a write, see who would be who if these events were gone."""
        events = listed(event_ids)
        self._db.run("SAVEPOINT trial")
        self._db.run(f"DELETE FROM name_votes WHERE memory_id IN {LIST}", events)
        self._db.run(f"DELETE FROM sightings WHERE {_NAMES_IN}", events)
        yield
        self._db.run("ROLLBACK TO trial")
        self._db.run("RELEASE trial")

    def remove(self, event_ids: Iterable[int]) -> list[int]:
        """Their clips stay, so that a second watch finds nothing missing. Returns the entities that lost sightings."""
        events = listed(event_ids)
        sql = f"SELECT DISTINCT entity_id FROM assignments JOIN sightings ON id = sighting_id WHERE {_NAMES_IN}"
        touched = self._db.column(sql, events)
        self._db.run(f"DELETE FROM sightings WHERE {_NAMES_IN}", events)
        self._db.run(f"DELETE FROM memories WHERE id IN {LIST}", events)
        self.rewrite_keywords()
        return touched

    def rewrite_keywords(self) -> None:
        """Until it is written anew, the keyword index holds a removed word beside a mark that it is gone."""
        self._db.run("INSERT INTO memory_terms (memory_terms) VALUES ('optimize')")

    def remove_frames(self, before: float) -> int:
        self._db.run("DELETE FROM frames WHERE (SELECT at FROM memories WHERE id = memory_id) < ?", before)
        return self._db.value("SELECT changes()")

    def remove_footage(self, before: float) -> int:
        """Returns how many clips had any."""
        old = """FROM footage WHERE (
            SELECT began_at + start FROM clips JOIN sources ON sources.id = source_id WHERE clips.id = clip_id
        ) < ?"""
        clips = self._db.value(f"SELECT count(DISTINCT clip_id) {old}", before)
        self._db.run(f"DELETE {old}", before)
        return clips

    def empty_log(self) -> bool:
        """Outside a transaction, overwrite the old pages and drop their copies. False if a reader is in the way."""
        patience = self._db.value("PRAGMA busy_timeout")
        self._db.run("PRAGMA busy_timeout = 0")  # Every writer would wait for as long as the checkpoint did.
        try:
            for _ in range(CHECKPOINT_TRIES):
                if not self._db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                    return True
                time.sleep(CHECKPOINT_PAUSE_SECONDS)
            return False
        finally:
            self._db.run(f"PRAGMA busy_timeout = {patience}")
