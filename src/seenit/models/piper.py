"""Synthetic speech, for the demo."""

from dataclasses import replace

import numpy as np

from seenit.arrays import Sound
from seenit.media.encode import resampled
from seenit.models import hub
from seenit.models.catalogue import PIPER
from seenit.progress import Progress


class Piper:
    def __init__(self, voice: str, progress: Progress) -> None:
        """`voice` is a name such as en_US-john-medium."""
        from piper import PiperVoice

        locale, speaker, quality = voice.split("-")
        file = f"{locale[:2]}/{locale}/{speaker}/{quality}/{voice}.onnx"
        self._voice = PiperVoice.load(hub.fetch(replace(PIPER, files=(file, f"{file}.json")), progress) / file)

    def say(self, text: str) -> Sound:
        from piper import SynthesisConfig

        # Without noise the same text always gives the same sound.
        steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1, volume=0.8)
        sound = np.concatenate([chunk.audio_float_array for chunk in self._voice.synthesize(text, steady)])
        return resampled(sound, self._voice.config.sample_rate)
