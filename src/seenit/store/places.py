"""Where things happened: the places that a sender told of, which outrank those that a camera guessed."""

import json
from collections.abc import Iterable

from seenit.observations import TOLD_PLACE
from seenit.store.database import LIST, Database, listed
from seenit.store.entities import Entities
from seenit.words import folded

_TOLD_FIRST = (TOLD_PLACE, "place")


class Places:
    def __init__(self, database: Database) -> None:
        self._db, self._entities = database, Entities(database)

    def tell(self, clip_id: int, name: str, start: float, end: float, at: float) -> None:
        """One name is one place, in every source."""
        row = {"start": start, "end": end, "at": at, "clear": True, "extra": json.dumps({"place": name})}
        sighting_id = self._db.insert("sightings", kind=TOLD_PLACE, clip_id=clip_id, **row)
        self._entities.assign([sighting_id], self._entities.labelled(TOLD_PLACE, folded(name), 0, local=False))

    def told(self) -> dict[int, str]:
        """The entity of each, with its name as it was last spelled."""
        rows = self._db.run(
            """SELECT entities.id, json_extract(extra, '$.place') FROM entities CROSS JOIN sightings
               ON sightings.id = (SELECT max(sighting_id) FROM assignments WHERE entity_id = entities.id)
               WHERE entities.kind = ?""",
            TOLD_PLACE,
        )
        return dict(rows)

    def of(self, sighting_id: int | None) -> int | None:
        return self._db.value(
            f"""SELECT entity_id FROM sightings AS this JOIN sightings AS place USING (clip_id)
                JOIN assignments ON sighting_id = place.id WHERE this.id = ? AND +place.kind IN {LIST}
                AND (this.start + this.end) / 2 BETWEEN place.start AND place.end ORDER BY place.kind = 'place'""",
            *(sighting_id, listed(_TOLD_FIRST)),
        )

    def latest(self, source_ids: Iterable[int] | None, before: float) -> int | None:
        sighting_id = self._db.value(
            f"""SELECT sighting_id FROM sightings JOIN assignments ON sighting_id = sightings.id
                JOIN clips ON clips.id = clip_id WHERE kind IN {LIST} AND at < ? AND (? OR source_id IN {LIST})
                ORDER BY at DESC, sighting_id DESC LIMIT 1""",
            *(listed(_TOLD_FIRST), before, source_ids is None, listed(source_ids or ())),
        )
        return self.of(sighting_id)
