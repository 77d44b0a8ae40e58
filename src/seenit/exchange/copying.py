"""Copying the rows of an export that the memory lacks."""

from collections import Counter
from collections.abc import Callable, Iterator

from seenit.exchange.matching import Match
from seenit.exchange.renumbering import id_columns
from seenit.exchange.trust import Trust
from seenit.store import Store
from seenit.store.database import IN_MEMORY
from seenit.store.markers import name_check
from seenit.store.records import Row, Table


class Copy:
    """A row is copied if it points to nothing that is left out, and it or something that it points to is new.

    That holds for any table. Those in `_rules` have a further rule, which sees the row under its old ids.
    """

    def __init__(self, export: Store, memory: Store, match: Match) -> None:
        self._export, self._memory, self._ids, self._overlaps = export, memory, match.ids, match.overlaps
        self._tables, self._trust = memory.records.tables(), Trust(memory.database.path)
        overlaps = match.overlaps.values()
        self._numbers = {clip: number for each in overlaps for clip, number in each.numbers.items()}
        self._homes = {fact: clip for each in overlaps for fact, clip in each.homes.items()}
        self._marred = {clip for each in overlaps for clip in each.marred}
        self._tombstones = {tuple(row.values()) for row in memory.records.rows(self._tables["tombstones"])}
        self._streams = {name_check(source.name) for source in memory.sources.all() if source.kind == "stream"}
        self._contents = {row["fingerprint"] for row in memory.records.rows(self._tables["fingerprints"])}
        self.clips: Counter[int] = Counter()
        """How many each of their sources has brought."""
        self.corrected: set[int] = set()
        """Their sources that a new correction is anchored in."""
        self._rules: dict[str, Callable[[Row], bool]] = {
            "sources": self._source,
            "fingerprints": lambda row: not memory.markers.is_buried(row["fingerprint"]),
            "clips": self._clip,
            "assignments": lambda row: self._ids.is_new("sightings", row["sighting_id"]),
            "redirects": lambda row: self._ids.is_new("entities", row["old_id"]),
            "corrections": self._correction,
            "anchors": self._anchor,
            "markers": self._stretch,
            "gaps": self._stretch,
            "tombstones": self._tombstone,
            "footage": lambda row: row["clip_id"] not in self._marred,
            "proposals": lambda row: row["clip_id"] not in self._marred,
            "kept": self._kept,
            "jobs": lambda row: False,  # A job is an order to read a path.
        }

    def run(self) -> None:
        records, offsets = self._memory.records, self._ids.offsets
        for table in self._tables.values():
            records.add(table, self._rows(table), unless_there=True)
        records.reserve({name: offsets[name] + last for name, last in self._last_ids().items()})
        records.index(offsets["memories"])

    def _last_ids(self) -> dict[str, int]:
        """An import that adds nothing uses up no ids."""
        is_idle = any(self._ids.offsets.values()) and self._memory.records.last_ids() == self._ids.offsets
        return {} if is_idle else self._export.records.last_ids()

    def _rows(self, table: Table) -> Iterator[Row]:
        ids, rule, columns = self._ids, self._rules.get(table.name), id_columns(table)
        own = ids.settled[table.name] if "id" in columns else None
        parents = [(column.name, ids.settled[column.parent]) for column in table.columns if column.parent]
        overlapping = bool(own) or any(settled for _, settled in parents)
        # A source that is not new may still gain these.
        needs_new = own is None and bool(parents) and table.name not in ("fingerprints", "markers", "gaps")
        for row in self._export.records.rows(table):
            if overlapping:
                if own and row["id"] in own:
                    continue
                if any(settled.get(row[name], 0) is None for name, settled in parents):
                    if own is not None:
                        own[row["id"]] = None
                    continue
                if needs_new and all(row[name] in settled for name, settled in parents):
                    continue
            if rule is None or rule(row):
                yield self._renumbered(table, row, columns)

    def _renumbered(self, table: Table, row: Row, columns: dict[str, str]) -> Row:
        ids = self._ids
        if not any(ids.offsets.values()):
            return row
        if table.name != "memories":
            return ids.renumber(row, columns)
        home, first = self._homes.get(row["id"]), ids.settled["memories"].get(row["claim"])
        row = ids.renumber(row, columns)
        row["clip_id"] = home or row["clip_id"]
        row["claim"] = self._memory.facts.claims([first]).get(first) if first else row["claim"]
        return row

    def _source(self, row: Row) -> bool:
        row["name"], row["size"] = self._trust.name(row), self._trust.size(row["name"], row["kind"], row["size"])
        return True

    def _clip(self, row: Row) -> bool:
        row["number"] = self._numbers.get(row["id"], row["number"])
        self.clips[row["source_id"]] += 1
        return True

    def _correction(self, row: Row) -> bool:
        if not self._ids.is_new("sources", row["source_id"]):
            row["source_id"] = None  # Undoing it would remove that source.
        return True

    def _anchor(self, row: Row) -> bool:
        is_adrift_in_ours = row["sighting_id"] is None and row["source_id"] in self._overlaps
        if is_adrift_in_ours or not self._ids.is_new("corrections", row["correction_id"]):
            return False
        self.corrected.add(row["source_id"])
        return True

    def _stretch(self, row: Row) -> bool:
        """What they forgot or missed is not held against what the memory has."""
        overlap = self._overlaps.get(row["source_id"])
        if not (overlap and overlap.ours):
            return True
        if row.get("event_id"):
            return self._ids.is_new("memories", row["event_id"]) and bool(self.clips[row["source_id"]])
        return bool(self.clips[row["source_id"]]) and row["start"] >= overlap.ours.seconds

    def _tombstone(self, row: Row) -> bool:
        held = row["name_check"] in self._streams if row["kind"] == "stream" else row["fingerprint"] in self._contents
        return not held and tuple(row.values()) not in self._tombstones

    def _kept(self, row: Row) -> bool:
        mp4 = None if row["clip_id"] in self._marred else self._export.records.recording(row["clip_id"])
        if not mp4 or self._memory.database.path == IN_MEMORY:
            return False
        row["bytes"] = len(mp4)
        self._memory.kept.put_file(self._ids.of("clips", row["clip_id"]), mp4)
        return True
