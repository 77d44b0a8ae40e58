"""All the senses on the clips of one source."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from seenit.config import Role
from seenit.media.clips import Clip
from seenit.models.roles import Models
from seenit.observations import Event, Sighting
from seenit.perceive import faces, speech, voices
from seenit.perceive.names import with_name
from seenit.perceive.scenes import Scenes
from seenit.perceive.screen import Screen
from seenit.perceive.shots import shots
from seenit.senses import HEARING, SIGHT

ROLES: dict[str, tuple[Role, ...]] = {
    "faces": ("face_finder", "faces"),
    "voices": ("activity", "voices"),
    "speech": ("activity", "speech", "names", "text"),
    "scenes": ("scenes", "text"),
    "screen": ("screen", "names", "text"),
}


@dataclass
class Perceived:
    events: list[Event] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)


class Perceiver:
    def __init__(self, models: Models, cues: Sequence[Event] = ()) -> None:
        self._models = models
        self._cues = cues
        self._scenes = Scenes()
        self._screen = Screen()

    def perceive(self, clip: Clip, senses: frozenset[str], said: Sequence[speech.Span] = ()) -> Perceived:
        """`said` is when the clip's sentences were spoken, if an earlier watch transcribed them."""
        found = Perceived()
        if "speech" in senses:
            found.events += [
                cue for cue in self._cues if clip.start <= cue.start and (cue.start < clip.end or clip.last)
            ]
        seen = Perceived()
        # Each side has stretches that keep only one core busy, and the other side fills them.
        with ThreadPoolExecutor(1) as ears:
            hearing = ears.submit(self._listen, clip, senses, said, found)
            if senses & SIGHT and clip.frames:
                self._look(clip, senses, seen)
            hearing.result()
        with self._models.running("names"):
            events = [with_name(lambda: self._models["names"], event) for event in found.events + seen.events]
        return Perceived(sorted(events, key=lambda event: event.start), found.sightings + seen.sightings)

    def _listen(self, clip: Clip, senses: frozenset[str], said: Sequence[speech.Span], found: Perceived) -> None:
        models = self._models
        if not senses & HEARING or clip.sound is None or not clip.sound.any():
            return
        with models.running("speech"):
            speaking = models["activity"].spans(clip.sound)
            if "speech" in senses:
                cues = [
                    (c.start - clip.start, c.end - clip.start)
                    for c in self._cues
                    if c.end > clip.start and c.start < clip.end
                ]
                if unwritten := speech.uncovered(speaking, cues):
                    found.events += speech.transcribe(models["speech"], clip.sound, unwritten, clip.start)
                said = [(event.start, event.end) for event in found.events]
        if "voices" in senses and speaking:
            with models.running("voices"):
                sentences = [(start - clip.start, end - clip.start) for start, end in said]
                threshold = models.threshold("voices")
                found.sightings += voices.turns(
                    models["voices"], threshold, clip.sound, speaking, sentences, clip.start
                )

    def _look(self, clip: Clip, senses: frozenset[str], found: Perceived) -> None:
        models = self._models
        with models.running("shots"):
            cut = shots(clip.frames)
        seen = []
        if "faces" in senses:
            with models.running("faces"):
                seen = [
                    face
                    for shot in cut
                    for face in faces.sightings(models["face_finder"], lambda: models["faces"], shot, clip)
                ]
        found.sightings += seen
        if "screen" in senses:
            with models.running("screen"):
                found.events += self._screen.read(lambda: models["screen"], clip, cut)
        if "scenes" in senses:
            with models.running("scenes"):
                found.events += self._scenes.describe(lambda: models["scenes"], clip, cut, seen)
