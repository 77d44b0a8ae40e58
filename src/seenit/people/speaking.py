"""Which face a speech turn came from: the one whose mouth opens and closes in step with the sound."""

import math
from statistics import median

import numpy as np

from seenit.arrays import Series
from seenit.observations import LEADING_RATIO, LIPS_RATE, Lips, Pose
from seenit.people.sync import LAGS, Sync
from seenit.store.sightings import StoredSighting

# Evidence, as `Sync` measures it. On one GRID sentence the speaker reached 3.2 to 11.2, and about 1 in 30 mouths
# that said another sentence reached the first.
CONFIDENT, DOUBTFUL = 3.0, 2.0
# Half of what a link needs.
DOUBTFUL_VOTE = 0.3
# A mouth should rest just before and after its turn, so that is compared too.
CONTEXT_SECONDS = 0.2
# A lag this much longer is a third as likely. Studio clips measured under 0.06 s, and broadcasts about 0.1 s.
USUAL_LAG_SECONDS = 0.06
# Smaller faces, as a share of the frame's height, and those nearer profile are often bystanders, so they need more.
PROMINENT_SIZE, PROMINENT_FRONTNESS = 0.25, 0.6


def talking_faces(voice: StoredSighting, faces: list[StoredSighting]) -> dict[int, float]:
    """For each face, the weight of this turn's vote: about 1 for each second in which it was surely the speaker."""
    syncs = {face.id: Sync(Lips(*face.extra["lips"])) for face in faces if "lips" in face.extra}
    near = {
        face: sync.during(voice.start - CONTEXT_SECONDS, voice.end + CONTEXT_SECONDS) for face, sync in syncs.items()
    }
    lags = _likely_lags([sync.evidence(~near[face]) for face, sync in syncs.items()])
    evidence = {
        face.id: float(np.logaddexp.reduce(lags + syncs[face.id].evidence(near[face.id]))) + _prominence(face.poses)
        for face in faces
        if face.id in syncs
    }
    rivals = {face: value for face, value in evidence.items() if value >= DOUBTFUL}
    votes = {}
    for face, value in rivals.items():
        times = syncs[face].times[syncs[face].during(voice.start, voice.end)]
        # Each moment is shared among the faces then in frame, by their odds.
        present = [
            np.where((syncs[rival].times[0] <= times) & (times <= syncs[rival].times[-1]), against, -np.inf)
            for rival, against in rivals.items()
        ]
        seconds = float(np.exp(value - np.logaddexp.reduce(present)).sum()) / LIPS_RATE
        # A long turn that is barely in step must not outvote short ones that clearly are.
        if weight := round(min(seconds, value if value >= CONFIDENT else DOUBTFUL_VOTE), 2):
            votes[face] = weight
    return votes


def _likely_lags(elsewhere: list[Series]) -> Series:
    """Log probabilities. A recording tends to keep its lag, so lips that were in step at other times narrow it down."""
    usual = _normalised(-np.abs(LAGS) / USUAL_LAG_SECONDS)
    learned = _normalised(sum((np.logaddexp(0, evidence - CONFIDENT) for evidence in elsewhere), usual))
    # An edit may join shots with different lags.
    return _normalised(np.logaddexp(usual, learned))


def _normalised(logs: Series) -> Series:
    return logs - np.logaddexp.reduce(logs)


def _prominence(poses: list[Pose]) -> float:
    size = median(pose.size for pose in poses) / PROMINENT_SIZE
    frontness = median(pose.frontness for pose in poses) / PROMINENT_FRONTNESS
    return sum(math.log(min(1, max(0.2, share))) for share in (size, frontness))


def leading(poses: dict[int, Pose]) -> int | None:
    largest = max(poses, key=lambda face: poses[face].size, default=0)
    others = (pose.size for face, pose in poses.items() if face != largest)
    return largest if poses and all(poses[largest].size >= LEADING_RATIO * size for size in others) else None
