"""Who speaks when, within a few seconds: pyannote's segmentation model."""

import numpy as np

from seenit.arrays import Floats, Sound
from seenit.models.runtime import Setup, onnx_session

# The model's classes are nobody, each of three speakers, and each pair of them.
_SPEAKERS_OF_CLASS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)


class Pyannote:
    def __init__(self, setup: Setup) -> None:
        self._session = onnx_session(setup)

    def speakers(self, sound: Sound) -> Floats:
        logits = self._session.run(None, {self._session.get_inputs()[0].name: sound[None, None]})[0][0]
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        return chances / chances.sum(axis=1, keepdims=True) @ _SPEAKERS_OF_CLASS
