"""What goes with what in a clip: who spoke, who was in the frame, and the votes for links and names.

Ties are made from stored observations alone, so they come out the same in whatever order the senses ran.
"""

from collections import defaultdict
from statistics import median

from seenit.media.clips import FRAME_SECONDS
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting

# The median movement of a mouth between frames, as a share of the face's height, from which it is talking.
TALKING_MOTION = 0.008
# A face this high, as a share of the frame, gets a full vote. A smaller one may be chatting in the background.
FULL_VOTE_SIZE = 0.25
# One face leads a frame when it is this many times as high as the next.
LEADING_RATIO = 1.5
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


def talking_faces(voice: StoredSighting, faces: list[StoredSighting]) -> dict[int, float]:
    """For each face, the seconds of this turn in which it led the faces whose mouths moved."""
    in_frame: dict[float, list[tuple[float, int]]] = defaultdict(list)
    for face in faces:
        looks = [look for look in face.extra["looks"] if voice.start <= look[0] <= voice.end]
        motions = [motion for _, _, motion in looks if motion is not None]
        if motions and median(motions) >= TALKING_MOTION:
            for time, size, _ in looks:
                in_frame[time].append((size, face.id))
    votes: dict[int, float] = defaultdict(float)
    for sizes in in_frame.values():
        if leader := _leader(sizes):
            votes[leader[1]] += FRAME_SECONDS * min(1, leader[0] / FULL_VOTE_SIZE) ** 2
    return votes


def _tie_faces(store: Store, memory: StoredMemory, faces: list[StoredSighting]) -> StoredSighting | None:
    """Mention everyone in the memory's frame, and return the one who leads it."""
    time = memory.extra["frame_time"]
    sizes = [
        (min(face.extra["looks"], key=lambda look: abs(look[0] - time))[1], face.id)
        for face in faces
        if face.extra["looks"][0][0] - 0.01 <= time <= face.extra["looks"][-1][0] + 0.01
    ]
    for size, face_id in sizes:
        store.sightings.mention(memory.id, face_id, "seen", size)
    leader = _leader(sizes)
    return next((face for face in faces if leader and face.id == leader[1]), None)


def _leader(sizes: list[tuple[float, int]]) -> tuple[float, int] | None:
    ranked = sorted(sizes, reverse=True)
    return ranked[0] if ranked and all(ranked[0][0] >= LEADING_RATIO * size for size, _ in ranked[1:]) else None


def _voice_of(memory: StoredMemory, voices: list[StoredSighting]) -> StoredSighting | None:
    best = max(voices, key=lambda voice: _overlap(voice, memory), default=None)
    return best if best and _overlap(best, memory) > (memory.end - memory.start) / 2 else None


def _overlap(one: StoredSighting, other: StoredSighting | StoredMemory) -> float:
    return min(one.end, other.end) - max(one.start, other.start)
