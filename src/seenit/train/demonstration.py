"""A clip as `watch` sends it to the memory writer, with the reply that it should get."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from seenit.errors import InputError
from seenit.media.encode import to_picture, to_sound
from seenit.memorize.large.reply import with_slots
from seenit.models.protocols import Footage
from seenit.train.questions import Split


class Demonstration(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    recording: str
    start: float
    seconds: float
    split: Split
    reply: dict[str, Any]
    record: str
    form: dict[str, Any]
    """The JSON Schema of the reply."""
    frames: list[tuple[float, str]]
    """Offsets into the clip, and files in the data's folder, with the faces' ids drawn on."""
    sound: str | None = None

    @property
    def reply_text(self) -> str:
        return json.dumps(self.reply, ensure_ascii=False, separators=(",", ":"))

    def footage(self, folder: Path) -> Footage:
        try:
            frames = [(offset, to_picture((folder / file).read_bytes())) for offset, file in self.frames]
            return Footage(self.seconds, frames, to_sound((folder / self.sound).read_bytes()) if self.sound else None)
        except OSError as error:
            raise InputError(f"{error.filename or self.recording}: {error.strerror or error}") from error


def readable(text: str, reply: dict[str, Any]) -> str:
    """For a judge: with "Person 3" for an id, and the same for a face and the voice that the reply gives it."""
    same = {pair["face"]: pair["voice"] for pair in reply.get("equivalences", ())}
    return with_slots(text, lambda label: f"Person {same.get(label, label).strip('<>').rpartition('_')[2]}")
