"""General-purpose models pressed into telling people apart, for a machine that cannot get the defaults.

Both are weak, so their thresholds leave one person as two rather than join two people.
"""

import numpy as np
import torch

from seenit.arrays import Floats, Picture, Sound
from seenit.models.runtime import Setup, torch_model
from seenit.models.vision import batch_of

_FRAME = 320


class DinoFace:
    # On 240 LFW photos no two people scored over 0.88. It knows a face again only in much the same light and pose.
    threshold = 0.9

    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModel", setup)

    def embed(self, crop: Picture) -> Floats:
        return self._model(batch_of(crop, self._model)).pooler_output[0].cpu().numpy()


class PooledWav2Vec:
    # Two speakers reached 0.76 on clean read speech, 0.81 over the same music and 0.91 in loud noise and echo.
    threshold = 0.86

    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModel", setup, num_hidden_layers=2)  # Later layers follow the words.

    def embed(self, sound: Sound) -> Floats:
        batch = torch.from_numpy((sound - sound.mean()) / (sound.std() + 1e-7))[None].to(self._model.device)
        features = self._model(batch).last_hidden_state[0].cpu().numpy()
        quiet, loud = np.array_split(features[np.argsort(_levels(sound)[: len(features)])], 2)
        # The quiet half is mostly the room, which everyone in it shares.
        return loud.mean(axis=0) - quiet.mean(axis=0) / 2

    def trust(self, sound: Sound) -> float:
        """Speech that stands under 25 dB above its background must be more alike to count."""
        floor, peak = np.percentile(_levels(sound), [10, 90]) + 1e-6
        return float(np.interp(20 * np.log10(peak / floor), [15, 25], [0.95, 1]))


def _levels(sound: Sound) -> Floats:
    return sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)
