"""A picture track as a few upright frames a second, and small glimpses of those in between."""

import math
import threading
from collections.abc import Iterator
from functools import partial

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from seenit.arrays import Picture
from seenit.media.clips import FRAMES_PER_SECOND, LONGEST_SIDE, Frame, Glimpse, fitted
from seenit.media.tracks import Track

# At this rate and above, the frames that others are predicted from are enough to follow lips. It does not depend on
# the senses, since all of them must get the same frames even if they run on different days.
_SKIPPING_RATE = 47
# What a file that states no rate seems to have, from its clock of milliseconds.
_UNKNOWN_RATE = 1000
# A glimpse of every frame up to 30 a second, and of every other frame at 50 or 60.
_LEAST_GLIMPSE_GAP_SECONDS = 0.03
# Lips read no better at 640 by 360. The glimpses of a 36-second clip take 81 MB at 25 frames a second.
GLIMPSE_PIXELS = 400 * 225
_STARTS_WITH_GREY_PLANE = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p")
_UNTHREADED_PIXELS = 1 << 16
_UNTURNED: tuple[int, ...] = (1, 0, 0, 1)
_scalers = threading.local()


def sampled(track: Track, *, with_glimpses: bool) -> Iterator[tuple[float, Frame | Glimpse | None]]:
    """The time of every decoded frame, with the frame itself or a glimpse of it where one is due."""
    decode_quickly(track)
    stretch = track.stretch
    slot, glimpse_due = -1, 0.0
    matrix = _UNTURNED
    for time, frame in track.frames():
        if (due := math.floor(max(0, time) * FRAMES_PER_SECOND + 0.01)) > slot:
            slot, matrix = due, display_matrix(frame)
            size = fitted(frame.width * stretch, frame.height, LONGEST_SIDE)
            kept = frame if size == (frame.width, frame.height) else _scale(frame, size, frame.format.name)
            yield time, Frame(max(0, time), partial(_render, kept, matrix))
        else:
            yield time, None
        if with_glimpses and time >= glimpse_due:
            glimpse_due = time + _LEAST_GLIMPSE_GAP_SECONDS
            yield time, Glimpse(time, upright(_small_grey(frame, stretch), matrix))


def decode_quickly(track: Track) -> None:
    stream = track.stream
    stream.codec_context.thread_type = "AUTO"
    if _SKIPPING_RATE <= (stream.average_rate or 0) < _UNKNOWN_RATE:
        stream.codec_context.skip_frame = "NONREF"


def display_matrix(frame: av.VideoFrame) -> tuple[int, ...]:
    data = frame.side_data.get("DISPLAYMATRIX")
    return _UNTURNED if data is None else tuple(np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].tolist())


def _render(frame: av.VideoFrame, matrix: tuple[int, ...], longest: int) -> Picture:
    return upright(_scale(frame, fitted(frame.width, frame.height, longest), "rgb24").to_ndarray(), matrix)


def _small_grey(frame: av.VideoFrame, stretch: float) -> NDArray[np.generic]:
    width, height = frame.width * stretch, frame.height
    scale = math.sqrt(GLIMPSE_PIXELS / (width * height))
    size = fitted(width, height, round(max(width, height) * scale))
    plane = frame.planes[0]
    if frame.format.name not in _STARTS_WITH_GREY_PLANE or plane.line_size < 0:  # Rows may run upwards.
        return _scale(frame, size, "gray").to_ndarray()
    # Halving the plane where it lies is several times as fast as FFmpeg's scaler.
    grey = np.frombuffer(plane, np.uint8).reshape(height, -1)[:, : frame.width]  # type: ignore[call-overload]
    while len(grey) >= 2 * size[1] and grey.shape[1] >= 2 * size[0]:
        grey = _halved(grey)
    return cv2.resize(grey, size, interpolation=cv2.INTER_LINEAR)


def _halved(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """In strips too small for OpenCV to wake its threads, which would then spin for longer than the work takes."""
    even = grey[: len(grey) // 2 * 2, : grey.shape[1] // 2 * 2]
    rows = 2 * math.ceil(2 * _UNTHREADED_PIXELS / even.shape[1])
    strips = np.split(even, range(rows, len(even), rows))
    halves = [cv2.resize(strip, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for strip in strips]
    return np.vstack(halves, dtype=np.uint8)


def upright(picture: NDArray[np.generic], matrix: tuple[int, ...]) -> NDArray[np.uint8]:
    # The matrix shows the stored pixel (x, y) at (a x + c y, b x + d y).
    a, b, c, d = matrix
    if abs(b) > abs(a):
        picture, a, d = picture.swapaxes(0, 1), c, b
    return np.ascontiguousarray(picture[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1], dtype=np.uint8)


def _scale(frame: av.VideoFrame, size: tuple[int, int], pixels: str) -> av.VideoFrame:
    """Setting a scaler up costs more than running it, so each thread keeps one for each job."""
    scaler = vars(_scalers).setdefault(f"{max(size)} {pixels}", VideoReformatter())
    return scaler.reformat(frame, *size, format=pixels, interpolation="AREA", threads=1)
