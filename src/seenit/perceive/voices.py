"""Speech turns and their voiceprints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from seenit.arrays import SAMPLE_RATE, Floats, Sound, excerpt, unit
from seenit.media.encode import to_opus
from seenit.models.protocols import VoiceEmbedder
from seenit.observations import Sighting
from seenit.perceive.speech import Span

SHORTEST_PHRASE_SECONDS = 0.5
CLEAR_TURN_SECONDS = 1.0
SAMPLE_SECONDS = 10
# Without a transcript, speech is compared in pieces of at most this length.
PIECE_SECONDS = 3.5


@dataclass
class _Turn:
    start: float
    end: float
    sounds: list[Sound]
    total: Floats
    """The sum of its phrases' voiceprints, each weighted by its length."""


def turns(
    model: VoiceEmbedder, threshold: float, sound: Sound, speaking: Sequence[Span], said: Sequence[Span], offset: float
) -> list[Sighting]:
    """A voiceprint for each sentence; neighbours in one voice then join into a turn."""
    found: list[_Turn] = []
    for start, end in sorted(said) or _pieces(speaking):
        parts = [excerpt(sound, max(start, low), min(end, high)) for low, high in speaking]
        phrase = np.concatenate(parts)[: 3 * SAMPLE_SECONDS * SAMPLE_RATE]
        if len(phrase) < SHORTEST_PHRASE_SECONDS * SAMPLE_RATE:
            continue
        vector = unit(model.embed(phrase))
        if found and vector @ unit(found[-1].total) >= threshold:
            found[-1].end = max(end, found[-1].end)
            found[-1].sounds.append(phrase)
            found[-1].total += vector * len(phrase)
        else:
            found.append(_Turn(start, end, [phrase], vector * len(phrase)))
    return [_sighting(turn, offset) for turn in found]


def _pieces(speaking: Sequence[Span]) -> list[Span]:
    cuts = (np.linspace(start, end, math.ceil((end - start) / PIECE_SECONDS) + 1).tolist() for start, end in speaking)
    return [piece for times in cuts for piece in pairwise(times)]


def _sighting(turn: _Turn, offset: float) -> Sighting:
    sound = np.concatenate(turn.sounds)
    clear = len(sound) >= CLEAR_TURN_SECONDS * SAMPLE_RATE
    sample = to_opus(excerpt(sound, 0, SAMPLE_SECONDS))
    return Sighting("voice", offset + turn.start, offset + turn.end, unit(turn.total), clear, sample)
