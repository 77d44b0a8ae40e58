"""The recordings of live clips, which lie in a folder beside the memory."""

from pathlib import Path

from seenit.paths import clips_folder
from seenit.store.database import Database


class Kept:
    def __init__(self, database: Database) -> None:
        self._db = database

    def file(self, clip_id: int) -> Path | None:
        kept = self._db.value("SELECT 1 FROM kept WHERE clip_id = ?", clip_id)
        return clips_folder(self._db.path) / f"{clip_id}.mp4" if kept else None

    def sweep(self) -> None:
        """Delete the files that lost their rows. Call it in a write of its own, after the one that removed them."""
        held = {f"{clip_id}.mp4" for clip_id in self._db.column("SELECT clip_id FROM kept")}
        for file in clips_folder(self._db.path).glob("*.mp4"):
            if file.name not in held:
                file.unlink(missing_ok=True)
