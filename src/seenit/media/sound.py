"""A sound track as one unbroken signal, cut at pauses."""

from collections.abc import Iterator

import av
import numpy as np

from seenit.arrays import SAMPLE_RATE, Sound
from seenit.media.tracks import Track

CLIP_SECONDS = 30
"""Whisper's window."""
EARLIEST_CUT_SECONDS = 22
LAST_CLIP_SECONDS = 36
"""A recording's tail stays with the clip before it rather than becoming a scrap."""
_PAUSE_SAMPLES = SAMPLE_RATE * 3 // 10
_DRIFT_SECONDS = 0.1


def signal(track: Track) -> Iterator[Sound]:
    return unbroken(track.frames(), SAMPLE_RATE)


def unbroken(frames: Iterator[tuple[float, av.AudioFrame]], rate: int) -> Iterator[Sound]:
    """Sample n sounds at n / rate: a late start or a gap is filled with silence."""
    position = 0
    resampler, layout = None, None
    for time, frame in frames:
        if layout != (layout := (frame.format.name, frame.layout.name, frame.sample_rate)):
            resampler = av.AudioResampler(format="s16", layout="mono", rate=rate)
        while (gap := time - position / rate) > _DRIFT_SECONDS:
            silence = np.zeros(round(min(gap, CLIP_SECONDS) * rate), np.float32)
            position += len(silence)
            yield silence
        frame.pts = None
        for piece in _resample(resampler, frame):
            position += len(piece)
            yield piece
    yield from _resample(resampler, None)


def cut_at_pauses(pieces: Iterator[Sound]) -> Iterator[Sound]:
    held: list[Sound] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        while size > LAST_CLIP_SECONDS * SAMPLE_RATE:
            sound = np.concatenate(held)
            cut = quietest_point(sound, EARLIEST_CUT_SECONDS, CLIP_SECONDS)
            yield sound[:cut]
            held, size = [sound[cut:]], size - cut
    if size:
        yield np.concatenate(held)


def as_floats(frame: av.AudioFrame) -> Sound:
    return frame.to_ndarray()[0].astype(np.float32) / np.float32(32768)


def _resample(resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> list[Sound]:
    pieces = resampler.resample(frame) if resampler else []
    return list(map(as_floats, pieces))


def quietest_point(sound: Sound, earliest: int, latest: int) -> int:
    """The sample to cut at, between two times in seconds."""
    first = earliest * SAMPLE_RATE
    energy = np.cumsum(np.square(sound[first : latest * SAMPLE_RATE], dtype=np.float64))
    windows = energy[_PAUSE_SAMPLES:] - energy[:-_PAUSE_SAMPLES]
    latest_quietest = len(windows) - 1 - int(np.argmin(windows[::-1]))
    return first + latest_quietest + _PAUSE_SAMPLES // 2
