"""Speech turns, cut where the voice changes, and their voiceprints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from seenit.arrays import SAMPLE_RATE, Floats, Sound, unit
from seenit.likeness import Scale, agglomerate
from seenit.media.encode import to_opus
from seenit.models.protocols import Segmenter, VoiceEmbedder
from seenit.observations import Sighting
from seenit.perceive.speech import Span
from seenit.perceive.threads import STEPS_PER_SECOND, follow

# The segmenter misses some changes of speaker, so its threads are checked in pieces of these lengths.
SHORTEST_PIECE_SECONDS, LONGEST_PIECE_SECONDS = 0.55, 1.8
SHORTEST_VOICEPRINT_SECONDS = 0.3
# Two samples of one voice that are this long score half of what two long ones do: in noise and echo, and in a studio.
NOISY_UNIT_SECONDS, CLEAN_UNIT_SECONDS = 1.35, 0.45
CLEAR_TURN_SECONDS = 1.0
# A turn goes on over a pause this long, or over the shorter one where no voiceprint shows that the voice is the same.
LONGEST_PAUSE_SECONDS, UNCHECKED_PAUSE_SECONDS = 1.0, 0.5
SAMPLE_SECONDS = 10
# Leniency between pieces of one clip: for short ones, within a thread, and for a group with few seconds to go on.
SHORT_LENIENCY, THREAD_LENIENCY, SMALL_GROUP_LENIENCY = 1.5, 0.2, 0.6
SMALL_GROUP_UNITS = (1.1, 3.3)


@dataclass
class _Stretch:
    """Of one thread or one speaker, in steps."""

    first: int
    last: int
    owner: int
    alone: np.ndarray
    """The steps at which nobody else speaks."""


def turns(
    segmenter: Segmenter,
    model: VoiceEmbedder,
    scale: Scale,
    sound: Sound,
    speaking: Sequence[Span],
    offset: float,
    *,
    with_samples: bool = True,
) -> list[Sighting]:
    threads = follow(segmenter, sound)
    steps = sound[: len(threads) * SAMPLE_RATE // STEPS_PER_SECOND].reshape(len(threads), -1)
    pieces = list(_pieces(threads, np.log(steps.std(axis=1) + 1e-5)))
    if not pieces:
        return []
    unit_seconds = NOISY_UNIT_SECONDS
    if scale.doubt:
        unit_seconds = _sort_by_voice(pieces, model, scale, steps)
    else:  # A model with no measured doubt cannot be trusted on so little speech.
        _part_at_pauses(pieces)
    heard = np.zeros(len(steps), bool)
    for start, end in speaking:
        heard[round(start * STEPS_PER_SECOND) : round(end * STEPS_PER_SECOND)] = True
    return [_sighting(turn, model, steps, heard, offset, unit_seconds, with_samples) for turn in _joined(pieces)]


def embed(model: VoiceEmbedder, sound: Sound) -> Floats:
    """As long as the model trusts it to be, so that its cosines fall with the trust."""
    return unit(model.embed(sound)) * (model.trust(sound) if hasattr(model, "trust") else 1)


def _pieces(threads: np.ndarray, levels: np.ndarray) -> Iterator[_Stretch]:
    alone = threads.sum(axis=1) == 1
    for thread, active in enumerate(threads.T):
        for first, last in np.flatnonzero(np.diff(np.r_[False, active, False])).reshape(-1, 2).tolist():
            if last - first >= SHORTEST_VOICEPRINT_SECONDS * STEPS_PER_SECOND:
                parts = _cut_at_dips(first + np.flatnonzero(alone[first:last]), levels)
                edges = [first, *(int(part[0]) for part in parts[1:]), last]
                yield from (_Stretch(*span, thread, part) for span, part in zip(pairwise(edges), parts, strict=True))


def _cut_at_dips(steps: np.ndarray, levels: np.ndarray) -> list[np.ndarray]:
    if len(steps) <= LONGEST_PIECE_SECONDS * STEPS_PER_SECOND:
        return [steps]
    margin = round(SHORTEST_PIECE_SECONDS * STEPS_PER_SECOND)
    cut = margin + np.convolve(levels[steps], np.ones(7), "same")[margin:-margin].argmin()
    return _cut_at_dips(steps[:cut], levels) + _cut_at_dips(steps[cut:], levels)


def _sort_by_voice(pieces: list[_Stretch], model: VoiceEmbedder, scale: Scale, steps: Sound) -> float:
    """Give each piece to a speaker of the clip in place of its thread. Returns the clip's unit of speech."""
    audible = [piece for piece in pieces if _is_audible(piece)]
    if not audible:
        return NOISY_UNIT_SECONDS
    vectors = unit(np.array([model.embed(steps[piece.alone].ravel()) for piece in audible]))
    seconds = np.array([len(piece.alone) / STEPS_PER_SECOND for piece in audible])
    units = seconds / (unit_seconds := _unit_seconds(vectors, seconds))
    vague, threads = 1 / (1 + units), np.array([piece.owner for piece in audible])
    leniency = SHORT_LENIENCY * np.add.outer(vague, vague) / 2 + THREAD_LENIENCY * np.equal.outer(threads, threads)
    groups = agglomerate(
        scale.margins(vectors @ vectors.T, leniency),
        units,
        lambda one, other: (
            scale.doubt * np.interp(np.minimum(one, other), SMALL_GROUP_UNITS, (SMALL_GROUP_LENIENCY, 0))
        ),
    )
    speakers = {id(audible[i]): number for number, group in enumerate(groups) for i in group}
    for piece in pieces:
        if not _is_audible(piece):  # It was talked over, so it goes with the nearest piece of its thread.
            mates = (other for other in audible if other.owner == piece.owner)
            mate = min(mates, key=lambda other: abs(other.first - piece.first), default=None)
            speakers[id(piece)] = speakers[id(mate)] if mate else len(groups) + piece.owner
    for piece in pieces:
        piece.owner = speakers[id(piece)]
    return unit_seconds


def _unit_seconds(vectors: Floats, seconds: np.ndarray) -> float:
    """From how alike the most alike pieces are. Where a second says much, a low score means another speaker."""
    if len(vectors) < 4:
        return NOISY_UNIT_SECONDS
    cosines = vectors @ vectors.T - np.eye(len(vectors))
    alike = cosines.max(axis=1).clip(0.05, 1)
    measured = np.sqrt(seconds * seconds[cosines.argmax(axis=1)]) * (1 - alike) / alike
    # The best pairs give about half of what all pairs of one voice would.
    return float(np.clip(2 * np.percentile(measured, 25), CLEAN_UNIT_SECONDS, NOISY_UNIT_SECONDS))


def _part_at_pauses(pieces: list[_Stretch]) -> None:
    threads = [piece.owner for piece in pieces]
    for number, piece in enumerate(pieces):
        before = pieces[number - 1]
        goes_on = (
            threads[number - 1] == threads[number]
            and 0 <= piece.first - before.last < UNCHECKED_PAUSE_SECONDS * STEPS_PER_SECOND
        )
        piece.owner = before.owner if goes_on else number


def _is_audible(stretch: _Stretch) -> bool:
    return len(stretch.alone) >= SHORTEST_VOICEPRINT_SECONDS * STEPS_PER_SECOND


def _joined(pieces: list[_Stretch]) -> list[_Stretch]:
    found: list[_Stretch] = []
    latest: dict[int, _Stretch] = {}
    for piece in sorted(pieces, key=lambda piece: piece.first):
        turn = latest.get(piece.owner)
        paused = turn is None or piece.first - turn.last > LONGEST_PAUSE_SECONDS * STEPS_PER_SECOND
        if turn is None or paused or any(turn.last <= other.first for other in found):
            found.append(piece)
            latest[piece.owner] = piece
        else:
            turn.last, turn.alone = max(turn.last, piece.last), np.r_[turn.alone, piece.alone]
    return found


def _sighting(
    turn: _Stretch,
    model: VoiceEmbedder,
    steps: Sound,
    heard: np.ndarray,
    offset: float,
    unit_seconds: float,
    with_sample: bool,
) -> Sighting:
    speech = (steps[turn.alone] if _is_audible(turn) else steps[turn.first : turn.last]).ravel()
    sample = speech[: SAMPLE_SECONDS * SAMPLE_RATE]
    return Sighting(
        "voice",
        offset + turn.first / STEPS_PER_SECOND,
        offset + turn.last / STEPS_PER_SECOND,
        embed(model, sample),
        # What the activity detector does not also take for speech is faint, or laughter, or song.
        clear=bool(heard[turn.alone].sum() >= CLEAR_TURN_SECONDS * STEPS_PER_SECOND),
        sample=to_opus(sample) if with_sample else b"",
        extra={"speaker": turn.owner},
        certainty=len(turn.alone) / (len(turn.alone) + unit_seconds * STEPS_PER_SECOND),
    )
