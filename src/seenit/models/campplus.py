"""Voiceprints from CAM++, or any ONNX speaker model that takes 80 Kaldi filter banks."""

import kaldi_native_fbank as kaldi
import numpy as np

from seenit.arrays import SAMPLE_RATE, Floats, Sound
from seenit.models.runtime import Setup, onnx_session


class CamPlusPlus:
    # Different speakers reached 0.42 on read speech and 0.47 over shared music; one speaker rarely fell under 0.53.
    threshold = 0.5
    # In noise and echo, one pair of different speakers in 200 scores over 0.3.
    doubt = 0.2

    def __init__(self, setup: Setup) -> None:
        self._session = onnx_session(setup)
        self._options = kaldi.FbankOptions()
        self._options.mel_opts.num_bins = 80
        self._options.frame_opts.dither = 0

    def embed(self, sound: Sound) -> Floats:
        bank = kaldi.OnlineFbank(self._options)
        bank.accept_waveform(SAMPLE_RATE, sound.tolist())
        features = np.stack([bank.get_frame(i) for i in range(bank.num_frames_ready)])
        features -= features.mean(axis=0)
        return self._session.run(None, {self._session.get_inputs()[0].name: features[None]})[0][0]
