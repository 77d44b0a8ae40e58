"""Which face a speech turn came from."""

from collections import defaultdict

from seenit.media.clips import FRAME_SECONDS
from seenit.observations import Pose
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
        if leader := leading(talking):
            pose = talking[leader]
            votes[leader] += (
                FRAME_SECONDS * min(1, pose.size / FULL_VOTE_SIZE) ** 2 * min(1, pose.frontness / FULL_VOTE_FRONTNESS)
            )
    return votes


def leading(poses: dict[int, Pose]) -> int | None:
    largest = max(poses, key=lambda face: poses[face].size, default=0)
    others = (pose.size for face, pose in poses.items() if face != largest)
    return largest if poses and all(poses[largest].size >= LEADING_RATIO * size for size in others) else None
