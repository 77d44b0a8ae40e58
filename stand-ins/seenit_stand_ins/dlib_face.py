"""dlib's face model, plugged in through the `module:Class` setting."""

from importlib.util import find_spec
from pathlib import Path

import dlib
import numpy as np

from seenit.arrays import Floats, Picture

# Where dlib's own detector would put its box in an aligned crop.
FACE_BOX = dlib.rectangle(48, 66, 176, 194)


class DlibFace:
    # On 240 LFW photos no two people scored over 0.93, and half of one person's pairs scored over 0.95.
    threshold = 0.935
    doubt = 0.05

    def __init__(self) -> None:
        # Importing the package needs pkg_resources, which setuptools no longer has.
        files = Path(find_spec("face_recognition_models").origin).parent / "models"
        self._landmarks = dlib.shape_predictor(str(files / "shape_predictor_5_face_landmarks.dat"))
        self._model = dlib.face_recognition_model_v1(str(files / "dlib_face_recognition_resnet_model_v1.dat"))

    def embed(self, crop: Picture) -> Floats:
        crop = np.array(crop)
        return np.array(self._model.compute_face_descriptor(crop, self._landmarks(crop, FACE_BOX)), np.float32)
