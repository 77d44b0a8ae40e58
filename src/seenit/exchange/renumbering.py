"""The id that each row of an export gets in the memory."""

import json
import re
from collections import defaultdict
from typing import Any

from seenit.exchange.fields import LOOSE_IDS
from seenit.store.records import Row, Table

# The label of a tag or mention that is one source's own ends in that source's id.
_SOURCE_IN_LABEL = re.compile(r"(?<=.)\n([0-9]{1,13})(?=\n|\Z)")


class Ids:
    """A new row keeps its number, past all that the memory has given out. So in an empty memory no id changes."""

    def __init__(self, offsets: dict[str, int]) -> None:
        self.offsets = offsets
        self.settled: dict[str, dict[int, int | None]] = defaultdict(dict)
        """By table, the rows that are not added: each with its twin in the memory, or None if it is left out."""

    def is_new(self, table: str, old: int) -> bool:
        return old not in self.settled[table]

    def is_left_out(self, table: str, old: int) -> bool:
        return self.settled[table].get(old, old) is None

    def of(self, table: str, old: int) -> int:
        """One that is left out leads nowhere, as an erased one does."""
        return self.settled[table].get(old) or old + self.offsets[table]

    def label(self, label: str) -> str:
        return _SOURCE_IN_LABEL.sub(lambda found: f"\n{self.of('sources', int(found[1]))}", label)

    def within(self, extra: dict[str, Any]) -> dict[str, Any]:
        """For the extra data of a memory or a sighting, and for a proposed fact."""
        renumbered: Row = {key: self.of("memories", extra[key]) for key in ("stated_in", "event") if key in extra}
        if "cites" in extra:
            renumbered["cites"] = [self.of("memories", event) for event in extra["cites"]]
        if extra.get("who"):
            renumbered["who"] = [[self.of("sightings", sighting), *moment] for sighting, *moment in extra["who"]]
        return extra | renumbered

    def renumber(self, row: Row, columns: dict[str, str]) -> Row:
        """`columns` are as `id_columns` gives them."""
        for name, parent in columns.items():
            if row[name] is not None:
                row[name] = self.of(parent, row[name])
        if "extra" in row:
            row["extra"] = json.dumps(self.within(json.loads(row["extra"])))
        elif row.get("facts"):
            row["facts"] = json.dumps(list(map(self.within, json.loads(row["facts"]))))
        elif row.get("label"):
            row["label"] = self.label(row["label"])
        return row


def id_columns(table: Table) -> dict[str, str]:
    """Each with the table whose id it holds."""
    parents = {
        column.name: table.name
        if column.name == "id"
        else column.parent or LOOSE_IDS.get(f"{table.name}.{column.name}")
        for column in table.columns
    }
    return {name: parent for name, parent in parents.items() if parent}
