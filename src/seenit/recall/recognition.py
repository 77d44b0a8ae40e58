"""Who is in a photo or a recording, or failing that, which place or object a photo shows."""

from pathlib import Path

from seenit.config import Role
from seenit.errors import InputError
from seenit.models.roles import Models
from seenit.observations import Sighting
from seenit.people.matching import Matcher
from seenit.perceive import probe, surroundings, things
from seenit.progress import Progress
from seenit.store import Store


def recognize(store: Store, models: Models, progress: Progress, image: Path | None, audio: Path | None) -> list[int]:
    """Entities, the most prominent first."""
    strangers: list[tuple[str, Role, list[Sighting]]] = []
    if image:
        clip = probe.first_clip(image, with_frames=True)
        if not clip.frames:
            raise InputError(f"{image}: it has no picture")
        faces = sorted(probe.sightings(models, clip, "faces"), key=lambda face: -probe.prominence([face]))
        strangers += [("face", "faces", [face]) for face in faces]
        if not any(face.clear for face in faces) and store.entities.models("place"):
            picture = clip.frames[len(clip.frames) // 2].picture()
            found = [] if models.lack("objects") else things.placed(picture, models["objects"].find(picture))
            for kind, shown in (("place", picture), *(("object", thing.crop) for thing in found[:1])):
                strangers.append((kind, "views", [surroundings.sighting(models["views"], kind, shown, 0)]))
    if audio:
        clip = probe.first_clip(audio, with_frames=False)
        if clip.sound is None:
            raise InputError(f"{audio}: it has no sound")
        strangers += [("voice", "voices", own) for own in probe.speakers(probe.sightings(models, clip, "voices"))]
    matchers = [Matcher(store, kind, models.serving(role).identity, models.scale(role)) for kind, role, _ in strangers]
    for kind, role, _ in strangers:
        note_other_models(store, models, progress, kind, role)
    with store.reading():
        entities = [matcher.recognize(own) for matcher, (_, _, own) in zip(matchers, strangers, strict=True)]
    return list(dict.fromkeys(filter(None, entities)))


def note_other_models(store: Store, models: Models, progress: Progress, kind: str, role: Role) -> None:
    known = store.entities.models(kind)
    if known and not models.lack(role) and known - {models.serving(role).identity}:
        progress.note(f"Earlier {role} were embedded by another model, and match none of these until `seenit reindex`.")
