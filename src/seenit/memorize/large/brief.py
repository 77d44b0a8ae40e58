"""The record of a clip that goes to the model: its lines, its faces and voices, and what is known of them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from seenit.languages import language_name
from seenit.memorize.large.footage import with_ids
from seenit.models.protocols import Footage
from seenit.observations import Reel, token
from seenit.prompting import one_line, prompt
from seenit.recall.index import SILENCE_SECONDS
from seenit.recall.view import View
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.scope import Scope
from seenit.store.sightings import StoredSighting
from seenit.store.sources import StoredClip
from seenit.times import local_time
from seenit.wording import full_day

LINES_BEFORE, FACTS_A_PERSON = 3, 6
MOST_CHARACTERS = 8000


class Brief:
    """Reads all that it needs when it is made, so that another thread can send it."""

    instructions = prompt(__file__, "memorize")

    def __init__(self, view: View, clip: StoredClip, reels: list[Reel] | None = None) -> None:
        """Without `reels`, those that are queued for the clip."""
        store, self.clip, self._view = view.store, clip, view
        self.reels = store.backlog.footage(clip.id) if reels is None else reels
        self.state = state_of(store, clip.id)
        self.cast: dict[str, list[StoredSighting]] = defaultdict(list)
        for each in store.sightings.in_clip(clip.id):
            if each.entity_id and each.kind in ("face", "voice", "tag") and self._is_shown(each):
                self.cast[token(each.kind, each.entity_id)].append(each)
        self.cast = dict(self.cast)
        read = [each for each in store.memories.in_clip(clip.id) if each.sense in ("speech", "note", "screen")]
        self.lines = {f"L{number}": line for number, line in enumerate(read, 1)}
        said = Counter(line.language for line in read if line.sense != "screen")
        self.language = max(said, key=said.__getitem__, default=store.memories.latest_language(clip.source_id))
        self.at = min((line.at for line in read), default=store.sources.get(clip.source_id).began_at + clip.start)
        self.names = dict(self._names())
        self.text = json.dumps(self._record(), ensure_ascii=False)

    @property
    def faces(self) -> dict[str, list[StoredSighting]]:
        return {label: tracks for label, tracks in self.cast.items() if tracks[0].kind == "face"}

    def footage(self, *, with_sound: bool) -> Footage:
        return with_ids(self.clip, [reel for reel in self.reels if with_sound or reel.offset is not None], self.faces)

    def _is_shown(self, sighting: StoredSighting) -> bool:
        return sighting.kind != "face" or any(sighting.pose_at(at) for at, _ in self.reels if at is not None)

    def _people(self) -> dict[int, str]:
        """One id for each person, a voice's if there is one. Told of a link, a model would only vote for it again."""
        roster = self._view.roster
        labels = sorted(self.cast, key=lambda label: ("face", "voice", "tag").index(self.cast[label][0].kind))
        return {roster.person_of(self.cast[label][0].entity_id or 0): label for label in labels}

    def _names(self) -> Iterator[tuple[str, str]]:
        return ((label, name) for person, label in self._people().items() if (name := self._view.roster.name(person)))

    def _record(self) -> dict[str, Any]:
        lines, memories = list(self.lines.values()), self._view.store.memories
        said = [line for line in lines if line.sense != "screen"]
        earlier = memories.said_around(said[0].id, LINES_BEFORE, 0)[:-1] if said else []
        earlier = [line for line in earlier if said[0].at - line.at <= SILENCE_SECONDS]
        voices = {
            mention.memory_id: label
            for mention in self._view.store.sightings.mentioned(line.id for line in [*earlier, *lines])
            if mention.role == "speaker" and (label := token("voice", mention.entity or 0)) in self.cast
        }
        record = {
            "recorded": f"{full_day(at := local_time(self.at))}, {at:%H:%M}",
            "seconds": round(self.clip.end - self.clip.start, 1),
            "language": language_name(self.language),
            "faces": list(self.faces),
            "voices": [label for label in self.cast if label not in self.faces],
            "known": {label: known for person, label in self._people().items() if (known := self._known(person))},
            "said just before": [self._line(line, voices.get(line.id)) for line in earlier],
            "lines": [{"id": label} | self._line(line, voices.get(line.id)) for label, line in self.lines.items()],
        }
        return {key: value for key, value in record.items() if value or key in ("faces", "voices", "lines")}

    def _line(self, line: StoredMemory, voice: str | None) -> dict[str, Any]:
        when = {"start": round(line.start - self.clip.start, 1)} if line.end and line.clip_id == self.clip.id else {}
        if line.sense == "screen":
            return when | {"on screen": _as_text(line.text)}
        return when | ({"voice": voice} if voice else {}) | {"text": _as_text(line.text)}

    def _known(self, person: int) -> dict[str, Any]:
        view = self._view
        theirs = Scope(view.roster.entities_of([person]), before=self.at)
        facts = [hit for hit in view.hits(view.store.memories.facts(theirs, latest=2 * FACTS_A_PERSON)) if hit.current]
        known = {
            "name": _as_text(view.roster.name(person) or ""),
            "facts": list(dict.fromkeys(_as_text(hit.text) for hit in facts))[-FACTS_A_PERSON:],
        }
        return {key: value for key, value in known.items() if value}


def state_of(store: Store, clip_id: int) -> list[int]:
    """Changes if another process watches the clip anew."""
    events = (each.id for each in store.memories.in_clip(clip_id) if each.sense)
    return [*events, *(each.id for each in store.sightings.in_clip(clip_id))]


def _as_text(text: str) -> str:
    """What is heard or seen cannot pass for an id."""
    return one_line(text[:MOST_CHARACTERS]).replace("<", "‹")
