"""General-purpose models pressed into telling people apart, for a machine that cannot get the defaults.

Both are weak, so their thresholds leave one person as two rather than join two people.
"""

import torch

from seenit.arrays import Floats, Picture, Sound
from seenit.models.runtime import Setup, torch_model
from seenit.models.vision import batch_of


class DinoFace:
    # On 240 LFW photos no two people scored over 0.88. It knows a face again only in much the same light and pose.
    threshold = 0.9

    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModel", setup)

    def embed(self, crop: Picture) -> Floats:
        return self._model(batch_of(crop, self._model)).pooler_output[0].cpu().numpy()


class PooledWav2Vec:
    # Two speakers reached 0.77 on read speech, 0.82 in one studio and 0.86 over the same music.
    threshold = 0.87

    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModel", setup, num_hidden_layers=1)

    def embed(self, sound: Sound) -> Floats:
        batch = torch.from_numpy((sound - sound.mean()) / (sound.std() + 1e-7))[None].to(self._model.device)
        # One layer in: earlier features follow the background, and later ones the words.
        return self._model(batch).last_hidden_state[0].mean(0).cpu().numpy()
