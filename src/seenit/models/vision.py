"""DINOv2 knows a place or an object again, and DETR finds the objects."""

import json

import cv2
import numpy as np
import torch

from seenit.arrays import Floats, Picture
from seenit.models.protocols import Thing
from seenit.models.runtime import Setup, torch_model, transformers_class

_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
_DETR_SIDE = 448
# Gesturing hands were taken for phones at up to 0.95.
_LEAST_SCORE = 0.96
# The published weights name their ResNet as timm does, which needs torchvision. Transformers has the same network.
_TIMM_NAMES = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    **{rf"model\.layer{n + 1}\.": f"model.encoder.stages.{n}.layers." for n in range(4)},
    **{rf"\.conv{n + 1}\.": f".layer.{n}.convolution." for n in range(3)},
    **{rf"\.bn{n + 1}\.": f".layer.{n}.normalization." for n in range(3)},
    r"\.downsample\.0\.": ".shortcut.convolution.",
    r"\.downsample\.1\.": ".shortcut.normalization.",
}


class Dino:
    # Views of one stage scored 0.65 to 0.85, and of two venues up to 0.63.
    threshold = 0.72
    doubt = 0.12

    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModel", setup, fastest=True)

    def embed(self, picture: Picture) -> Floats:
        return self._model(batch_of(picture, self._model)).pooler_output[0].float().cpu().numpy()


class Detr:
    def __init__(self, setup: Setup) -> None:
        labels = json.loads((setup.path / "config.json").read_bytes())["id2label"]
        config = transformers_class("DetrConfig")(
            backbone_config=transformers_class("ResNetConfig")(out_features=["stage4"]),
            id2label={int(number): label for number, label in labels.items()},
        )
        self._model = torch_model("DetrForObjectDetection", setup, fastest=True, config=config, key_mapping=_TIMM_NAMES)

    def find(self, picture: Picture) -> list[Thing]:
        scale = _DETR_SIDE / max(picture.shape[:2])
        size = [max(32, round(side * scale)) for side in picture.shape[1::-1]]
        found = self._model(batch_of(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), self._model))
        scores, labels = found.logits[0].float().softmax(-1)[:, :-1].max(-1)  # The last class is "nothing".
        boxes = found.pred_boxes[0].float().cpu().numpy() * np.tile(picture.shape[1::-1], 2)
        boxes[:, :2] -= boxes[:, 2:] / 2
        return [
            Thing(self._model.config.id2label[int(labels[index])], boxes[index])
            for index in scores.argsort(descending=True).tolist()
            if scores[index] >= _LEAST_SCORE
        ]


def batch_of(picture: np.ndarray, model: torch.nn.Module) -> torch.Tensor:
    pixels = (picture.astype(np.float32) / 255 - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
    return torch.from_numpy(pixels).permute(2, 0, 1)[None].to(model.device, model.dtype)
