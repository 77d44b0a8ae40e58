"""Live sound and picture in the form that clips are cut from. Times are seconds since the epoch."""

import io
import math
from fractions import Fraction
from typing import Any, NamedTuple

import av

from seenit.arrays import SAMPLE_RATE, Picture, Sound
from seenit.media.clips import LONGEST_SIDE, fitted
from seenit.media.encode import audio_frame
from seenit.media.sound import as_floats

TICK = Fraction(1, 90_000)
# A clip's file starts at the keyframe before it.
KEYFRAME_SECONDS = 2
# Lips are read at up to 30 frames a second.
LEAST_FRAME_GAP_SECONDS = 0.025


class Heard(NamedTuple):
    at: float
    sound: Sound

    @property
    def end(self) -> float:
        return self.at + len(self.sound) / SAMPLE_RATE


class Packed(NamedTuple):
    """A compressed frame."""

    at: float
    data: bytes
    key: bool
    coding: Any
    """A stream that has its codec's settings."""


Piece = Heard | Packed


def coding_of(stream: Any) -> Any:
    """A copy of a stream's settings that outlives its connection."""
    return av.open(io.BytesIO(), "w", format="mp4").add_stream_from_template(stream, opaque=True)


class Resampler:
    """Follows one sound track, whose rate or layout may change."""

    def __init__(self) -> None:
        self._layout: object = None

    def heard(self, at: float, frame: av.AudioFrame) -> list[Piece]:
        if self._layout != (layout := (frame.format.name, frame.layout.name, frame.sample_rate)):
            self._layout, self._resampler = layout, av.AudioResampler("s16", "mono", SAMPLE_RATE)
        frame.pts = None
        return [Heard(at, as_floats(piece)) for piece in self._resampler.resample(frame)]

    def pushed(self, at: float, sound: Sound, rate: int) -> list[Piece]:
        return self.heard(at, audio_frame(sound, rate))


class Packer:
    """Compresses one picture track as it comes, a frame in and a frame out."""

    def __init__(self) -> None:
        self._size, self._count = (0, 0), 0
        self._last = self._keyed = -math.inf

    def packed(self, at: float, frame: av.VideoFrame) -> list[Piece]:
        if abs(at - self._last) < LEAST_FRAME_GAP_SECONDS:
            return []
        # H.264 takes only even sides.
        width, height = (side + side % 2 for side in fitted(frame.width, frame.height, LONGEST_SIDE))
        if (width, height) != self._size:
            self._begin(width, height)
        frame = self._scaler.reformat(frame, width, height, "yuv420p", interpolation="AREA", threads=1)
        key = not 0 < at - self._keyed < KEYFRAME_SECONDS
        self._count, self._last, self._keyed = self._count + 1, at, at if key else self._keyed
        frame.pts, frame.time_base = self._count, self._stream.codec_context.time_base
        frame.pict_type = av.video.frame.PictureType.I if key else av.video.frame.PictureType.NONE
        return [Packed(at, bytes(each), each.is_keyframe, self._stream) for each in self._stream.encode(frame)]

    def pushed(self, at: float, picture: Picture) -> list[Piece]:
        return self.packed(at, av.VideoFrame.from_numpy_buffer(picture, "rgb24"))

    def _begin(self, width: int, height: int) -> None:
        container = av.open(io.BytesIO(), "w", format="mp4")
        options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "24", "forced-idr": "1", "threads": "1"}
        self._stream: Any = container.add_stream("libx264", 25, options=options, width=width, height=height)
        container.start_encoding()
        self._scaler = av.video.reformatter.VideoReformatter()
        self._size, self._count = (width, height), 0
