"""YuNet finds faces, and SFace embeds them."""

import cv2
import numpy as np

from seenit.arrays import Floats, Picture
from seenit.models.protocols import FACE_CROP, Face
from seenit.models.runtime import Setup, onnx_session

LEAST_SCORE = 0.7
_STRIDES = (8, 16, 32)
_SAME_FACE_OVERLAP = 0.3


class YuNet:
    def __init__(self, setup: Setup) -> None:
        self._session = onnx_session(setup)
        self._input = self._session.get_inputs()[0]

    def find(self, picture: Picture) -> list[Face]:
        # The published file takes 640 by 640 only. One with open sides takes any multiple of the largest stride.
        height, width = (
            fixed if isinstance(fixed, int) else -(-side // _STRIDES[-1]) * _STRIDES[-1]
            for fixed, side in zip(self._input.shape[2:], picture.shape[:2], strict=True)
        )
        scale = min(1, height / picture.shape[0], width / picture.shape[1])
        scaled = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:height, :width]
        canvas = np.zeros((1, 3, height, width), np.float32)
        canvas[0, :, : scaled.shape[0], : scaled.shape[1]] = scaled[..., ::-1].transpose(2, 0, 1)
        names = [f"{head}_{stride}" for stride in _STRIDES for head in ("cls", "obj", "bbox", "kps")]
        outputs = iter(self._session.run(names, {self._input.name: canvas}))
        faces = []
        for stride in _STRIDES:
            is_face, is_object, boxes, points = (next(outputs)[0] for _ in range(4))
            scores = np.sqrt(is_face.clip(0, 1) * is_object.clip(0, 1))[:, 0]
            for index in np.flatnonzero(scores >= LEAST_SCORE):
                cell = np.array(divmod(index, width // stride)[::-1], np.float32)
                size = np.exp(boxes[index, 2:])
                box = np.concatenate([cell + boxes[index, :2] - size / 2, size])
                landmarks = cell + points[index].reshape(5, 2)
                faces.append(Face(box * stride / scale, landmarks * stride / scale, float(scores[index])))
        kept = cv2.dnn.NMSBoxes([f.box.tolist() for f in faces], [f.score for f in faces], 0, _SAME_FACE_OVERLAP)
        return [faces[index] for index in kept]


class YuFace:
    """The same network, compiled into its makers' package."""

    def __init__(self, setup: Setup) -> None:
        import yuface

        self._detect = yuface.detect

    def find(self, picture: Picture) -> list[Face]:
        if min(picture.shape[:2]) < _STRIDES[-1]:
            return []
        found = self._detect(np.ascontiguousarray(picture[..., ::-1]), conf=LEAST_SCORE)
        return [
            Face(box.astype(np.float32), points.reshape(5, 2).astype(np.float32), int(percent) / 100)
            for percent, box, points in zip(*found, strict=True)
        ]


class SFace:
    # Its makers give 0.363 for one pair. A face is compared with everyone ever seen, which calls for a margin.
    threshold = 0.40
    doubt = 0.08  # Two large groups then join at about the makers' figure.

    def __init__(self, setup: Setup) -> None:
        self._session = onnx_session(setup)

    def embed(self, crop: Picture) -> Floats:
        margin = FACE_CROP // 8
        face = cv2.resize(crop[margin:-margin, margin:-margin], (112, 112), interpolation=cv2.INTER_AREA)
        pixels = face.transpose(2, 0, 1)[None].astype(np.float32)
        return self._session.run(None, {self._session.get_inputs()[0].name: pixels})[0][0]
