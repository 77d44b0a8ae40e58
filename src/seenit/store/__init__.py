"""The memory graph in one SQLite file. All SQL lives in this package."""

from contextlib import AbstractContextManager
from pathlib import Path

from seenit.store.backlog import Backlog
from seenit.store.corrections import Corrections
from seenit.store.database import Database
from seenit.store.embeddings import Embeddings
from seenit.store.entities import Entities
from seenit.store.evidence import EvidenceRows
from seenit.store.facts import Facts
from seenit.store.forgetting import Forgetting
from seenit.store.graph import GraphRows
from seenit.store.jobs import Jobs
from seenit.store.kept import Kept
from seenit.store.markers import Markers
from seenit.store.memories import Memories
from seenit.store.places import Places
from seenit.store.records import Records
from seenit.store.retention import Retention
from seenit.store.sightings import Sightings
from seenit.store.sources import Sources
from seenit.store.tallies import Tallies


class Store:
    def __init__(self, path: Path, up_to: int | None = None) -> None:
        """`up_to` stops at an earlier format."""
        self.database = Database(path, up_to)
        self.sources = Sources(self.database)
        self.memories = Memories(self.database)
        self.evidence = EvidenceRows(self.database)
        self.facts = Facts(self.database)
        self.sightings = Sightings(self.database)
        self.entities = Entities(self.database)
        self.places = Places(self.database)
        self.tallies = Tallies(self.database)
        self.corrections = Corrections(self.database)
        self.embeddings = Embeddings(self.database)
        self.backlog = Backlog(self.database)
        self.graph = GraphRows(self.database)
        self.retention = Retention(self.database)
        self.forgetting = Forgetting(self.database)
        self.markers = Markers(self.database)
        self.kept = Kept(self.database)
        self.jobs = Jobs(self.database)
        self.records = Records(self.database)

    def close(self) -> None:
        self.database.close()

    def writing(self) -> AbstractContextManager[None]:
        """Keep it short, and call no model inside: other writers wait."""
        return self.database.transaction(write=True)

    def reading(self) -> AbstractContextManager[None]:
        return self.database.transaction(write=False)
