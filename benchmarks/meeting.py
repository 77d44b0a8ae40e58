"""Conversations with known speakers, assembled from read speech."""

import numpy as np
from scipy.signal import fftconvolve, resample_poly

from seenit.arrays import SAMPLE_RATE
from seenit.media.encode import to_sound

SCENE_SECONDS = 120


def voices(data):
    """Each speaker's utterances end to end, with long pauses taken out."""
    found = {}
    for folder in sorted(path for path in (data / "voices/librispeech").iterdir() if path.is_dir()):
        sound = np.concatenate([to_sound(file.read_bytes()) for file in sorted(folder.glob("*.flac"))])
        blocks = sound[: len(sound) // 3200 * 3200].reshape(-1, 3200)
        levels = blocks.std(axis=1)
        kept = blocks[levels > 0.12 * np.percentile(levels, 90)].ravel()
        found[folder.name] = kept / kept.std()
    return found


def assemble(speakers, seconds, seed, *, drama=False):
    """Returns the sound, and (start, end, speaker) for each turn. Noise and echo change every two minutes.

    A `drama` has music under it, and each line is pitched up or down as if by feeling.
    """
    random = np.random.default_rng(seed)
    scenes, turns = [], []
    for offset in range(0, seconds, SCENE_SECONDS):
        scene = np.zeros(SCENE_SECONDS * SAMPLE_RATE)
        present = random.choice(list(speakers), min(len(speakers), random.integers(2, 6)), replace=False)
        time, speaker = 0.5, None
        while time + (length := float(np.clip(random.lognormal(0.7, 0.8), 0.4, 12))) < SCENE_SECONDS:
            speaker = str(random.choice([name for name in present if name != speaker]))
            line = _line(speakers[speaker], length, random, drama)
            scene[round(time * SAMPLE_RATE) :][: len(line)] += line * 10 ** random.uniform(-0.3, 0.3)
            turns.append((offset + time, offset + time + length, speaker))
            time += length + random.uniform(-0.15, 0.8)
        noise = _music(len(scene), random) if drama else _noise(len(scene), random)
        scenes.append(_echoed(scene, random) + noise / noise.std() * 10 ** (-random.uniform(8, 28) / 20))
    return (0.04 * np.concatenate(scenes)).clip(-1, 1).astype(np.float32), turns


def _line(voice, seconds, random, drama):
    size = round(seconds * SAMPLE_RATE)
    line = voice[random.integers(len(voice) - 2 * size) :][: 2 * size]
    return (resample_poly(line, random.integers(95, 106), 100) if drama else line)[:size]


def _echoed(sound, random):
    decay = random.uniform(0.05, 0.7)
    time = np.arange(round(decay * SAMPLE_RATE)) / SAMPLE_RATE
    tail = random.normal(size=len(time)) * 1000 ** (-time / decay)
    response = tail / np.linalg.norm(tail) * random.uniform(0.1, 1)
    response[0] = 1
    return fftconvolve(sound, response / np.linalg.norm(response))[: len(sound)]


def _noise(size, random):
    """From a hiss to a rumble."""
    spectrum = np.fft.rfft(random.normal(size=size))
    return np.fft.irfft(spectrum / (50 + np.fft.rfftfreq(size, 1 / SAMPLE_RATE)) ** random.uniform(0, 1), size)


def _music(size, random):
    time = np.arange(size) / SAMPLE_RATE
    beat = random.uniform(0.3, 1)
    music = np.zeros(size)
    for root in (110, 220, 330):
        pitch = root * 2 ** (random.choice([0, 2, 4, 7, 9], int(time[-1] / beat) + 1)[(time / beat).astype(int)] / 12)
        music += sum(np.sin(2 * np.pi * pitch * k * time) / k for k in range(1, 6)) * np.exp(-2 * (time % beat))
    return music
