"""Face tracks to sightings: the best crops of each are aligned and embedded."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from seenit.arrays import Floats, Picture, unit
from seenit.media.clips import FRAME_SECONDS, Clip, Frame, shrink
from seenit.media.encode import to_jpeg
from seenit.models.protocols import FACE_CROP, Face, FaceEmbedder, FaceFinder
from seenit.observations import Pose, Sighting
from seenit.perceive.lips import read_lips
from seenit.perceive.tracking import Look, follow

# Heights in pixels. Under the first a face says nothing about who it is; from the second it can found a person.
SMALLEST_FACE, CLEAR_FACE = 40, 52
CLEAR_SCORE = 0.85
CLEAR_FRONTNESS = 0.45
# Faces out of focus all look alike to a model. The first drops a face; from the second it can found a person.
LEAST_SHARPNESS, CLEAR_SHARPNESS = 0.07, 0.11
SECONDS_PER_CROP, MOST_CROPS = 2.0, 3

# Where ArcFace models expect the five landmarks in 112 pixels, enlarged and centred in our crop.
_TEMPLATE = (
    np.array([[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]], np.float32) * 1.5
    + FACE_CROP / 8
)


def sightings(
    finder: FaceFinder, embedder: Callable[[], FaceEmbedder], shot: Sequence[Frame], clip: Clip
) -> list[Sighting]:
    tracks = follow(finder, shot)
    if not tracks:
        return []
    height, width = shot[0].picture().shape[:2]
    found = []
    for track in tracks:
        ranked = sorted((look for look in track if _is_usable(look, height)), key=_quality, reverse=True)
        if not ranked or len(track) < min(2, len(shot) - 1):  # One glimpse may be no face at all.
            continue
        good = [look for look in ranked if _is_clear(look, height)]
        start, end = track[0].frame.time, track[-1].frame.time
        count = min(MOST_CROPS, 1 + int((end - start) / SECONDS_PER_CROP))
        crops = [_aligned(finder, look) for look in _spread(good, count) or ranked[:1]]
        crops = sorted((crop for crop in crops if sharpness(crop) >= LEAST_SHARPNESS), key=sharpness, reverse=True)
        if not crops:
            continue
        lips = read_lips(track, clip)
        found.append(
            Sighting(
                "face",
                start,
                end + (FRAME_SECONDS if len(shot) > 1 else 0),
                embed(embedder(), strip := np.hstack(crops)),
                clear=bool(good) and sharpness(crops[0]) >= CLEAR_SHARPNESS,
                sample=to_jpeg(strip),
                extra={"poses": [_pose(look, width / height) for look in track]} | ({"lips": lips} if lips else {}),
            )
        )
    return found


def embed(embedder: FaceEmbedder, strip: Picture) -> Floats:
    """The mean over crops laid side by side. It is left unscaled, so a dot product is the mean cosine of crops."""
    crops = np.hsplit(strip, strip.shape[1] // FACE_CROP)
    return np.mean([unit(embedder.embed(np.ascontiguousarray(crop))) for crop in crops], axis=0)


def _pose(look: Look, aspect: float) -> Pose:
    x, y = (look.face.box[:2] + look.face.box[2:] / 2).tolist()
    time, size, frontness = round(look.frame.time, 2), round(look.size, 3), round(_frontness(look.face), 2)
    return Pose(time, size, frontness, x=round(x / aspect, 3), y=round(y, 3))


def sharpness(crop: Picture) -> float:
    """Fine detail between the eyes and the mouth, against the contrast there."""
    face = cv2.cvtColor(crop[88:184, 64:160], cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(face, (0, 0), 1) - cv2.GaussianBlur(face, (0, 0), 3)
    return float(detail.std() / (face.std() + 10))


def _frontness(face: Face) -> float:
    """1 facing the camera, 0 with the nose as far to the side as an eye."""
    left, right, nose = face.landmarks[:3]
    across = right - left
    return max(0.0, 1 - 2 * abs(float((nose - left) @ across / (across @ across + 1e-9)) - 0.5))


def _quality(look: Look) -> float:
    return look.size * look.face.score**2 * (0.2 + _frontness(look.face))


def _is_usable(look: Look, height: int) -> bool:
    return look.size * height >= SMALLEST_FACE and _frontness(look.face) > 0


def _is_clear(look: Look, height: int) -> bool:
    return (
        look.size * height >= CLEAR_FACE and look.face.score >= CLEAR_SCORE and _frontness(look.face) >= CLEAR_FRONTNESS
    )


def _spread(ranked: list[Look], count: int) -> list[Look]:
    """The best looks that are not near neighbours, which would add nothing."""
    chosen: list[Look] = []
    for look in ranked:
        if len(chosen) < count and all(abs(look.frame.time - other.frame.time) > 0.5 for other in chosen):
            chosen.append(look)
    return chosen


def _aligned(finder: FaceFinder, look: Look) -> Picture:
    picture = look.frame.picture()
    landmarks = _refined(finder, picture, look.face)
    matrix = cv2.estimateAffinePartial2D(landmarks, _TEMPLATE, ransacReprojThreshold=1e3)[0]
    if matrix is None:  # The landmarks lie on one point.
        matrix = np.hstack([np.eye(2), FACE_CROP / 2 - landmarks[:1].T])
    if (scale := float(np.hypot(*matrix[0, :2]))) < 0.7:  # Warping alone would alias a large face.
        picture = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        matrix[:, :2] = matrix[:, :2] / scale
    return np.asarray(cv2.warpAffine(picture, matrix, (FACE_CROP, FACE_CROP), borderMode=cv2.BORDER_REPLICATE))


def _refined(finder: FaceFinder, picture: Picture, face: Face) -> Floats:
    """Landmarks found in a small frame are coarse, so the face is found again up close."""
    box, coarse = face.box * len(picture), face.landmarks * len(picture)
    corner = (box[:2] - box[2:] / 2).clip(0).astype(int)
    right, bottom = (box[:2] + box[2:] * 1.5).astype(int)
    region = picture[corner[1] : bottom, corner[0] : right]
    close = shrink(region, FACE_CROP)
    candidates = [found.landmarks * len(region) / len(close) + corner for found in finder.find(close)]
    near = [points for points in candidates if np.abs(points - coarse).mean() < box[3] / 5]
    return (near[0] if near else coarse).astype(np.float32)
