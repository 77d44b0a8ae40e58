"""Text in a picture, through RapidOCR, whose wheel holds its weights."""

import numpy as np
from rapidocr import RapidOCR

from seenit.arrays import Picture
from seenit.models.protocols import Line
from seenit.models.runtime import THREADS, Setup

# Misread fragments of signs scored up to 0.89 on broadcast video; captions scored over 0.96.
_LEAST_SCORE = 0.95
# Captions and signs are found at the small size. A picture with this many lines is a page, and has small print too.
_SIDES = (640, 1280)
_LINES_OF_A_PAGE = 8


class RapidOcr:
    def __init__(self, setup: Setup) -> None:
        self._engine = RapidOCR(
            params={
                "Global.use_cls": False,
                "Global.log_level": "critical",
                "Global.text_score": _LEAST_SCORE,
                "Det.limit_type": "max",
                "Rec.rec_batch_num": 1,  # A batch is padded to its longest line, and so is slower.
                "Rec.rec_img_shape": [3, 48, 96],
                "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
                "EngineConfig.onnxruntime.intra_op_num_threads": THREADS,
            }
        )

    def read(self, picture: Picture) -> list[Line]:
        bgr = np.ascontiguousarray(picture[..., ::-1])
        for side in _SIDES:
            self._engine._load_det_model().limit_side_len = side
            found = self._engine(bgr)
            texts = getattr(found, "txts", None) or ()
            if len(texts) < _LINES_OF_A_PAGE or max(picture.shape) <= side:
                break
        corners = [found.boxes[index] / picture.shape[1::-1] for index in range(len(texts))]
        return [
            Line(text.strip(), float(box[:, 1].min()), float(box[:, 0].mean()))
            for text, box in zip(texts, corners, strict=True)
        ]
