"""`reindex`: make everything derived again, with the models that serve now."""

from itertools import islice

from seenit.config import Role
from seenit.media.encode import to_picture, to_sound
from seenit.memorize.job import Job
from seenit.memorize.writer import SIGHTING_KINDS, Writer
from seenit.models.roles import Models
from seenit.people.matching import Matcher, reconsider
from seenit.people.ties import tie_clip
from seenit.perceive import faces, surroundings, voices
from seenit.progress import Progress
from seenit.store import Store

_TEXTS_A_WRITE = 256


def reindex(store: Store, models: Models, progress: Progress) -> dict[str, int]:
    counts = {"memories": _embed_memories(store, models, progress)}
    kinds = [kind for kind in SIGHTING_KINDS if store.sightings.clips_with(kind)]
    counts |= {"faces": 0, "voices": 0, "views": 0}
    for kind in kinds:
        models.upgrade(role := SIGHTING_KINDS[kind][1])
        counts[role] += _embed_sightings(store, models, progress, role, kind)
    _regroup(store, {kind: Writer(store, models).matcher(kind) for kind in kinds})
    with store.writing():
        for clip_id in store.facts.clips_with_loose_facts():
            store.sources.mark(clip_id, "facts", done=False)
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
                    if kind == "face":
                        vector = faces.embed(models[role], to_picture(sample))
                    elif kind == "voice":
                        vector = voices.embed(models[role], to_sound(sample))
                    else:
                        vector = surroundings.embed(models[role], kind, to_picture(sample))
                with store.writing():
                    store.sightings.set_vector(sighting_id, identity, vector)
            advance(1)
    return len(stale)


def _regroup(store: Store, matchers: dict[str, Matcher]) -> None:
    with store.writing():
        former: dict[int, int] = {}
        for clip_id in store.sightings.clips_with("voice"):
            tie_clip(store, clip_id)
        for kind, matcher in matchers.items():
            former |= store.entities.dissolve(kind)
            for clip_id in store.sightings.clips_with(kind):
                matcher.revise(clip_id, former)
            store.entities.prune()
        for clip_id in store.sightings.clips_with("voice"):
            reconsider(store, clip_id, former)
