"""A picture track as a few upright frames a second."""

import math
import threading
from collections.abc import Iterator
from functools import partial

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from seenit.arrays import Picture
from seenit.media.clips import FRAMES_PER_SECOND, LONGEST_SIDE, Frame, fitted
from seenit.media.tracks import Track

# At this rate and above, the frames that others are predicted from are more than enough.
_SKIPPING_RATE = 23
_scalers = threading.local()


def sampled(track: Track) -> Iterator[tuple[float, Frame | None]]:
    """The time of every decoded frame, with the frame itself where one is due."""
    stream = track.stream
    stream.codec_context.thread_type = "AUTO"
    if (stream.average_rate or 0) >= _SKIPPING_RATE:
        stream.codec_context.skip_frame = "NONREF"
    stretch = float(stream.sample_aspect_ratio or 1)
    slot = -1
    for time, frame in track.frames():
        if (due := math.floor(max(0, time) * FRAMES_PER_SECOND + 0.01)) <= slot:
            yield time, None
            continue
        slot = due
        matrix = _display_matrix(frame)
        size = fitted(frame.width * stretch, frame.height, LONGEST_SIDE)
        if size != (frame.width, frame.height):
            frame = _scale(frame, size, frame.format.name)
        yield time, Frame(max(0, time), partial(_render, frame, matrix))


def _display_matrix(frame: av.VideoFrame) -> tuple[int, ...]:
    data = frame.side_data.get("DISPLAYMATRIX")
    return (1, 0, 0, 1) if data is None else tuple(np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].tolist())


def _render(frame: av.VideoFrame, matrix: tuple[int, ...], longest: int) -> Picture:
    picture = _scale(frame, fitted(frame.width, frame.height, longest), "rgb24").to_ndarray()
    # The matrix shows the stored pixel (x, y) at (a x + c y, b x + d y).
    a, b, c, d = matrix
    if abs(b) > abs(a):
        picture, a, d = picture.transpose(1, 0, 2), c, b
    return np.ascontiguousarray(picture[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1], dtype=np.uint8)


def _scale(frame: av.VideoFrame, size: tuple[int, int], pixels: str) -> av.VideoFrame:
    """Setting a scaler up costs more than running it, so each thread keeps one for each job."""
    scaler = vars(_scalers).setdefault(f"{max(size)} {pixels}", VideoReformatter())
    return scaler.reformat(frame, *size, format=pixels, interpolation="AREA", threads=1)
