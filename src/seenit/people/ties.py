"""What goes with what in a clip: who spoke, who was in the frame, and the votes for links and names.

Ties are made from stored observations alone, so they come out the same in whatever order the senses ran.
"""

from collections import defaultdict

from seenit.media.clips import FRAME_SECONDS
from seenit.observations import Pose
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting

# A mouth is talking when in a quarter of the frames it moves by this share of the face's height.
# Speakers in broadcasts measured 0.008 to 0.046, and silent faces mostly under 0.004.
TALKING_MOTION = 0.005
# A face this high, as a share of the frame, gets a full vote. A smaller one may be chatting in the background.
FULL_VOTE_SIZE = 0.25
# In profile a mouth cannot be told from its background.
FULL_VOTE_FRONTNESS = 0.6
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
    frames: dict[float, dict[int, Pose]] = defaultdict(dict)
    for face in faces:
        poses = [pose for pose in face.poses if voice.start <= pose.time <= voice.end]
        motions = [pose.mouth_motion for pose in poses if pose.mouth_motion is not None]
        if motions and sorted(motions)[len(motions) * 3 // 4] >= TALKING_MOTION:
            for pose in poses:
                frames[pose.time][face.id] = pose
    votes: dict[int, float] = defaultdict(float)
    for talking in frames.values():
        if leader := _leader(talking):
            pose = talking[leader]
            votes[leader] += (
                FRAME_SECONDS * min(1, pose.size / FULL_VOTE_SIZE) ** 2 * min(1, pose.frontness / FULL_VOTE_FRONTNESS)
            )
    return votes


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
    leader = _leader(shown)
    return next((face for face in faces if face.id == leader), None)


def _leader(poses: dict[int, Pose]) -> int | None:
    largest = max(poses, key=lambda face: poses[face].size, default=0)
    others = (pose.size for face, pose in poses.items() if face != largest)
    return largest if poses and all(poses[largest].size >= LEADING_RATIO * size for size in others) else None


def _voice_of(memory: StoredMemory, voices: list[StoredSighting]) -> StoredSighting | None:
    best = max(voices, key=lambda voice: _overlap(voice, memory), default=None)
    return best if best and _overlap(best, memory) > (memory.end - memory.start) / 2 else None


def _overlap(one: StoredSighting, other: StoredSighting | StoredMemory) -> float:
    return min(one.end, other.end) - max(one.start, other.start)
