"""`reindex`: make everything derived again, with the models that serve now."""

from itertools import islice

from seenit.arrays import unit
from seenit.config import Role
from seenit.media.encode import to_picture, to_sound
from seenit.memorize.job import Job
from seenit.memorize.writer import SIGHTING_KINDS, Writer
from seenit.models.roles import Models
from seenit.people.matching import Matcher
from seenit.perceive import faces
from seenit.progress import Progress
from seenit.store import Store

_TEXTS_A_WRITE = 256


def reindex(store: Store, models: Models, progress: Progress) -> dict[str, int]:
    counts = {"memories": _embed_memories(store, models, progress)}
    for role, kind in SIGHTING_KINDS.items():
        counts[role] = 0
        if store.sightings.clips_with(kind):
            models.upgrade(role)
            counts[role] = _embed_sightings(store, models, progress, role, kind)
            _regroup(store, kind, models.serving(role).identity, models.threshold(role))
    job = Job(store, models, progress, "")
    job.conclude(None)
    for note in job.notes:
        progress.note(note)
    return counts | {"facts": job.memories}


def _embed_memories(store: Store, models: Models, progress: Progress) -> int:
    if not store.memories.last_change():
        return 0
    stale = store.memories.not_embedded_by(models.serving("text").identity)
    waiting = iter(stale)
    with progress.task("Embedding memories", len(stale)) as advance:
        while memories := store.memories.get(islice(waiting, _TEXTS_A_WRITE)):
            vectors = Writer(store, models).embed([memory.text for memory in memories])
            with store.writing():
                for memory, (identity, vector) in zip(memories, vectors, strict=True):
                    store.memories.set_vector(memory.id, identity, vector)
            advance(len(memories))
    return len(stale)


def _embed_sightings(store: Store, models: Models, progress: Progress, role: Role, kind: str) -> int:
    identity = models.serving(role).identity
    stale = store.sightings.not_embedded_by(kind, identity)
    with progress.task(f"Embedding {role}", len(stale)) as advance:
        for sighting_id in stale:
            if sample := store.sightings.sample(sighting_id):
                with models.running(role):
                    model = models[role]
                    vector = (
                        faces.embed(model, to_picture(sample))
                        if kind == "face"
                        else unit(model.embed(to_sound(sample)))
                    )
                with store.writing():
                    store.sightings.set_vector(sighting_id, identity, vector)
            advance(1)
    return len(stale)


def _regroup(store: Store, kind: str, identity: str, threshold: float) -> None:
    with store.writing():
        former = store.entities.dissolve(kind)
        matcher = Matcher(store, kind, identity, threshold)
        for clip_id in store.sightings.clips_with(kind):
            matcher.match_clip(clip_id, former)
        store.entities.prune()
