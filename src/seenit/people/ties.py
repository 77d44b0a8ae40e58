"""What goes with what in a clip: who spoke, who was in the frame, and the votes for links and names.

Ties are made from stored observations alone, so they come out the same in whatever order the senses ran.
"""

from seenit.people.speaking import leading, talking_faces
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting

NAME_WEIGHTS = {"tag": 3.0, "speech": 2.0, "screen": 1.0}


def tie_clip(store: Store, clip_id: int) -> None:
    store.sightings.untie(clip_id)
    sightings = store.sightings.in_clip(clip_id)
    faces, voices, tags = ([s for s in sightings if s.kind == kind] for kind in ("face", "voice", "tag"))
    tagged = {tag.extra["event"]: tag for tag in tags}
    for memory in store.memories.in_clip(clip_id):
        if "frame_time" in memory.extra:
            subject = _tie_faces(store, memory, faces)
        else:
            subject = tagged.get(memory.extra.get("stated_in", memory.id)) or _voice_of(memory, voices)
            if subject:
                store.sightings.mention(memory.id, subject.id, "speaker", 1)
        if tag := tagged.get(memory.id):
            store.sightings.vote_name(memory.id, tag.id, tag.extra["name"], NAME_WEIGHTS["tag"], memory.at)
        elif subject and memory.sense and (name := memory.extra.get("name")):
            store.sightings.vote_name(memory.id, subject.id, name, NAME_WEIGHTS[memory.sense], memory.at)
    for voice in voices:
        votes = talking_faces(voice, faces) | {tag.id: _overlap(voice, tag) for tag in tags}
        for sighting_id, weight in votes.items():
            if weight > 0:
                store.sightings.vote(voice.id, sighting_id, weight, voice.at)


def _tie_faces(store: Store, memory: StoredMemory, faces: list[StoredSighting]) -> StoredSighting | None:
    """Mention everyone in the memory's frame, and return the one who leads it."""
    time = round(memory.extra["frame_time"], 2)
    shown = {
        face.id: min(face.poses, key=lambda pose: abs(pose.time - time))
        for face in faces
        if face.poses[0].time <= time <= face.poses[-1].time
    }
    for face_id, pose in shown.items():
        store.sightings.mention(memory.id, face_id, "seen", pose.size)
    leader = leading(shown)
    return next((face for face in faces if face.id == leader), None)


def _voice_of(memory: StoredMemory, voices: list[StoredSighting]) -> StoredSighting | None:
    best = max(voices, key=lambda voice: _overlap(voice, memory), default=None)
    return best if best and _overlap(best, memory) > (memory.end - memory.start) / 2 else None


def _overlap(one: StoredSighting, other: StoredSighting | StoredMemory) -> float:
    return min(one.end, other.end) - max(one.start, other.start)
