"""What an export has that the memory has too, or has forgotten: sources first, and from them people and corrections."""

from collections import defaultdict

from seenit.exchange.overlap import Overlap
from seenit.exchange.renumbering import Ids
from seenit.store import Store
from seenit.store.corrections import StoredCorrection
from seenit.store.markers import birthmark
from seenit.store.records import Row
from seenit.store.scope import Scope
from seenit.store.sources import StoredSource


class Match:
    """Inside the write that is to add the export."""

    def __init__(self, export: Store, memory: Store) -> None:
        self._export, self._memory, self._tables = export, memory, memory.records.tables()
        self.ids = Ids(memory.records.last_ids())
        self.overlaps: dict[int, Overlap] = {}
        """By their source's id."""
        self.overruled: list[StoredCorrection] = []
        self._match_sources()
        self._match_corrections(self._match_entities())

    def _rows(self, store: Store, table: str) -> list[Row]:
        return list(store.records.rows(self._tables[table]))

    def _match_sources(self) -> None:
        export, memory, settled = self._export, self._memory, self.ids.settled
        contents: dict[int, list[str]] = defaultdict(list)
        for row in self._rows(export, "fingerprints"):
            contents[row["source_id"]].append(row["fingerprint"])
        taken: set[int] = set()
        for theirs in export.sources.all():
            same = self._same(theirs, contents[theirs.id])
            ours = next((each for each in same + self._namesakes(theirs) if each.id not in taken), None)
            marks = contents[theirs.id] or [birthmark(theirs.name, theirs.began_at)]
            if not same and any(map(memory.markers.is_buried, marks)):
                settled["sources"][theirs.id] = None
                sightings = export.forgetting.sightings(Scope(sources=frozenset([theirs.id])))
                settled["sightings"] |= dict.fromkeys(each.id for each in sightings)
            elif ours or (theirs.kind == "stream" and memory.markers.of_stream(theirs.name, theirs.began_at)):
                later = ours is not None and ours.fingerprint in set(contents[theirs.id]) - {theirs.fingerprint}
                self.overlaps[theirs.id] = Overlap(export, memory, self.ids, theirs, ours, later=later)
                self.overlaps[theirs.id].settle()
                if ours:
                    taken.add(ours.id)
                    settled["sources"][theirs.id] = ours.id
                elif not any(self.ids.is_new("clips", clip) for clip in export.sources.clip_ids(theirs.id)):
                    settled["sources"][theirs.id] = None

    def _same(self, theirs: StoredSource, contents: list[str]) -> list[StoredSource]:
        """A file is known by its content, and anything else by its name and beginning."""
        sources = self._memory.sources
        if contents:
            return [each for each in map(sources.with_fingerprint, contents) if each and each.kind == theirs.kind]
        return [each for each in sources.named(theirs.name, theirs.kind) if each.began_at == theirs.began_at]

    def _namesakes(self, theirs: StoredSource) -> list[StoredSource]:
        """Text of one name is one source, to which lines are added."""
        return self._memory.sources.named(theirs.name, theirs.kind)[::-1] * (theirs.kind in ("notes", "transcript"))

    def _match_entities(self) -> dict[int, int]:
        """Returns our counterparts of theirs, whatever models made the two."""
        export, ids = self._export, self.ids
        ours = {row["id"]: row for row in self._rows(self._memory, "entities")}
        labelled = {row["label"]: row["id"] for row in ours.values() if row["label"]}
        counterparts = {entity: twin for each in self.overlaps.values() for entity, twin in each.entities.items()}
        heirs = export.forgetting.heirs(ids.settled["sightings"])
        for row in self._rows(export, "entities"):
            entity, twin = row["id"], ours.get(counterparts.get(row["id"]))
            if row["label"] and (same := labelled.get(ids.label(row["label"]))):
                ids.settled["entities"][entity] = counterparts[entity] = same
            elif twin and not row["label"] and twin["model"] == row["model"]:
                ids.settled["entities"][entity] = twin["id"]
            elif heirs and heirs.get(entity) is None and (entity in heirs or not export.entities.members([entity])):
                ids.settled["entities"][entity] = None
        return counterparts

    def _match_corrections(self, counterparts: dict[int, int]) -> None:
        """One about someone who is left out goes with them. Where both sides have had their say, the later holds."""
        export, memory, settled = self._export, self._memory, self.ids.settled
        times, our_times = ({row["id"]: row["at"] for row in self._rows(s, "corrections")} for s in (export, memory))
        corrections, ours = export.corrections.all(), memory.corrections.all()
        left_out = [sighting for sighting, twin in settled["sightings"].items() if twin is None]
        export.corrections.release(left_out, export.forgetting.heirs(left_out))
        parties = {each.id: {part.party for part in each.parts} for each in export.corrections.all()}
        twins = {(each.action, our_times[each.id]): each.id for each in ours}
        for theirs in corrections:
            sides = [{counterparts.get(entity) for entity in theirs.party(side)} - {None} for side in (0, 1)]
            rivals = (each for each in ours if our_times[each.id] > times[theirs.id] and _clash(each, theirs))
            if twin := twins.get((theirs.action, times[theirs.id])):
                settled["corrections"][theirs.id] = twin
            elif parties[theirs.id] != {part.party for part in theirs.parts} or (not theirs.parts and self._has_losses):
                settled["corrections"][theirs.id] = None
            elif (theirs.action == "split" and sides[0] & sides[1]) or any(
                part.entity in sides[0] | sides[1] for rival in rivals for part in rival.parts
            ):
                settled["corrections"][theirs.id] = None
                self.overruled.append(theirs)

    @property
    def _has_losses(self) -> bool:
        """Then a correction that is anchored to nobody may be all that names someone who was forgotten."""
        return None in self.ids.settled["sources"].values() or any(each.forgotten for each in self.overlaps.values())


def _clash(one: StoredCorrection, other: StoredCorrection) -> bool:
    actions = {one.action, other.action}
    return bool(one.name and other.name) or actions in ({"mark"}, {"merge", "split"})
