"""Finding what `forget` is to erase, and erasing it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from seenit.store.database import LIST, Database, listed
from seenit.store.scope import Scope

# Less of a line than this within a period is a soft edge, and not a word.
SPILL_SECONDS = 0.3


class Trace(NamedTuple):
    """A memory or a sighting, without its content."""

    id: int
    kind: str
    """An event's sense, "fact", or a sighting's kind."""
    clip: int
    source: int
    start: float
    end: float
    at: float
    frame_time: float | None
    event: int | None
    """The one that states a fact, or holds a tag or a mention."""


_KEYS = {"frames": "memory_id", "samples": "sighting_id"} | dict.fromkeys(("kept", "footage", "proposals"), "clip_id")
_MEMORIES = """SELECT this.id, coalesce(sense, 'fact'), clip_id, source_id, this.start, this.end, at,
                      json_extract(extra, '$.frame_time') AS frame_time,
                      nullif(json_extract(extra, '$.stated_in'), this.id)
               FROM memories AS this JOIN clips ON clips.id = clip_id"""
_SIGHTINGS = """SELECT this.id, kind, clip_id, source_id, this.start, this.end, at, NULL AS frame_time,
                       iif(kind IN ('tag', 'mention'), json_extract(extra, '$.event'), NULL)
                FROM sightings AS this JOIN clips ON clips.id = clip_id"""


class Forgetting:
    def __init__(self, database: Database) -> None:
        self._db = database

    def memories(self, scope: Scope, ids: Iterable[int] | None = None) -> list[Trace]:
        """Those that begin in the scope's period, run on into it, or have a frame from it."""
        return self._traces(_MEMORIES, scope, ids)

    def sightings(self, scope: Scope, ids: Iterable[int] | None = None) -> list[Trace]:
        return self._traces(_SIGHTINGS, scope, ids)

    def memories_in(self, clip_ids: Iterable[int]) -> list[Trace]:
        return list(map(Trace._make, self._db.run(f"{_MEMORIES} WHERE clip_id IN {LIST}", listed(clip_ids))))

    def sightings_in(self, clip_ids: Iterable[int]) -> list[Trace]:
        return list(map(Trace._make, self._db.run(f"{_SIGHTINGS} WHERE clip_id IN {LIST}", listed(clip_ids))))

    def clips_during(self, source_id: int, start: float, end: float) -> list[int]:
        sql = "SELECT id FROM clips WHERE source_id = ?1 AND start < ?3 AND (end > ?2 OR start >= ?2)"
        return self._db.column(sql, source_id, start, end)

    def strays(self, sighting_ids: Iterable[int]) -> list[int]:
        """Sightings too poor to be anyone's, which spoke with one of these or sounded like it within its clip."""
        ours = "(SELECT value FROM json_each(?1))"
        return self._db.column(
            f"""SELECT voice_id FROM votes WHERE sighting_id IN {ours} AND weight > 0 AND method != 'paper'
                UNION SELECT sighting_id FROM votes WHERE voice_id IN {ours} AND weight > 0 AND method != 'paper'
                UNION SELECT other.id FROM sightings AS one CROSS JOIN sightings AS other USING (clip_id)
                WHERE one.id IN {ours} AND +one.kind = 'voice' AND +other.kind = 'voice'
                AND json_extract(one.extra, '$.speaker') = json_extract(other.extra, '$.speaker')
                EXCEPT SELECT sighting_id FROM assignments""",
            listed(sighting_ids),
        )

    def tied_to(self, sighting_ids: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT memory_id FROM mentions WHERE sighting_id IN {LIST}", listed(sighting_ids))

    def tags(self, entity_ids: Iterable[int]) -> list[str]:
        return self._db.column(
            f"""SELECT DISTINCT json_extract(extra, '$.name') FROM assignments CROSS JOIN sightings ON id = sighting_id
                WHERE entity_id IN {LIST} AND +kind = 'tag'""",
            listed(entity_ids),
        )

    def resting_on(self, event_ids: Iterable[int]) -> list[int]:
        sql = f"SELECT to_id FROM edges WHERE from_id IN {LIST} AND kind = 'supports'"
        return self._db.column(sql, listed(event_ids))

    def heirs(self, sighting_ids: Collection[int]) -> dict[int, int | None]:
        """Each entity that has any of these, with its first other clear sighting. One with none will be gone."""
        rows = self._db.run(
            f"""SELECT losing, (
                    SELECT sighting_id FROM assignments CROSS JOIN sightings ON id = sighting_id
                    WHERE entity_id = losing AND clear AND +sighting_id NOT IN {LIST} ORDER BY sighting_id
                ) FROM (SELECT DISTINCT entity_id AS losing FROM assignments WHERE sighting_id IN {LIST})""",
            *[listed(sighting_ids)] * 2,
        )
        return dict(rows)

    def size(self, source_id: int) -> int:
        """How many memories and sightings a source has."""
        rows = "(SELECT count(*) FROM clips JOIN {} ON clip_id = clips.id WHERE source_id = ?1)"
        return self._db.value(f"SELECT {rows.format('memories')} + {rows.format('sightings')}", source_id)

    def kept(self, clip_ids: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT clip_id FROM kept WHERE clip_id IN {LIST}", listed(clip_ids))

    def unperceived(self) -> list[int]:
        return self._db.column("SELECT clip_id FROM kept WHERE to_hear NOT NULL OR to_see NOT NULL")

    def proposing(self) -> list[int]:
        return self._db.column("SELECT clip_id FROM proposals WHERE facts NOT NULL")

    def remove(self, **ids: Iterable[int]) -> None:
        """Each argument is named for a table."""
        for table, doomed in ids.items():
            self._db.run(f"DELETE FROM {table} WHERE {_KEYS.get(table, 'id')} IN {LIST}", listed(doomed))

    def remove_jobs(self, names: Collection[str]) -> None:
        """A folder's job stays, without its reports on these."""
        self._db.run(f"DELETE FROM jobs WHERE source IN {LIST}", listed(names))
        self._db.run(
            """UPDATE jobs SET stage = NULL, reports = (
                   SELECT json_group_array(json(report.value)) FROM json_each(reports) AS report WHERE NOT EXISTS (
                       SELECT 1 FROM json_tree(report.value) AS part, json_each(?) AS name
                       WHERE part.atom = name.value OR part.atom GLOB '* /*' AND instr(part.atom, name.value)
                   )
               )""",
            listed(names),
        )

    def rewrite(self) -> None:
        """Outside a transaction. `secure_delete` misses the stale copies that rows leave when they change pages."""
        self._db.run("VACUUM")

    def _traces(self, select: str, scope: Scope, ids: Iterable[int] | None) -> list[Trace]:
        last_moment = f"coalesce(frame_time, this.end - {SPILL_SECONDS})"
        limits = {
            f"this.id IN {LIST}": None if ids is None else listed(ids),
            f"source_id IN {LIST}": None if scope.sources is None else listed(scope.sources),
            f"at + max(0, {last_moment} - this.start) >= ?": scope.after,
            "at < ?": scope.before,
        }
        used = {sql: value for sql, value in limits.items() if value is not None}
        return list(map(Trace._make, self._db.run(f"{select} WHERE {' AND '.join(used)}", *used.values())))
