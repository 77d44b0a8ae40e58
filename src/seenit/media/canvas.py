"""Frames of any shape, turn and colours, drawn upright at one size in the colours that browsers expect."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, ColorTrc, VideoReformatter

from seenit.arrays import Picture
from seenit.media.clips import fitted
from seenit.media.pictures import display_matrix, upright

_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
# As a frame is tagged. The scaler numbers them differently.
_BT709, _BT601 = 1, 6
_BLACK = (16, 128, 128)
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


class Canvas:
    """For one track. It takes the shape of its first frame, or of `like`; a frame of another shape gets black bars."""

    def __init__(self, first: av.VideoFrame, stretch: float, longest: int, like: "Canvas | None" = None) -> None:
        self._stretch, self._matrix = stretch, display_matrix(first)
        self._sideways = abs(self._matrix[1]) > abs(self._matrix[0])
        self._size: tuple[int, int] = like._size if like else _even(*fitted(*self._shape(first), longest))
        self._colours: int = like._colours if like else _BT709 if first.colorspace == _BT709 else _BT601
        self._scaler, self._hdr_scaler = VideoReformatter(), VideoReformatter()

    def blank(self) -> av.VideoFrame:
        frame = av.VideoFrame(*self._size, "yuv420p")
        frame.colorspace, frame.color_range = self._colours, ColorRange.MPEG
        for plane, black in zip(_planes(frame), _BLACK, strict=True):
            plane[:] = black
        return frame

    def drawn(self, frame: av.VideoFrame) -> av.VideoFrame:
        # A pixel of slack, so that rounding leaves no bar beside a frame of the canvas's own shape.
        sides = list(zip(self._size, self._shape(frame), strict=True))
        scale = min((room + 2) / side for room, side in sides)
        size = _even(*(min(room, side * scale) for room, side in sides))
        scaled, drawn = self._scaled(frame, *(size[::-1] if self._sideways else size)), self.blank()
        for target, plane in zip(_planes(drawn), _planes(scaled), strict=True):
            turned = upright(plane, self._matrix)
            top, left = np.subtract(target.shape, turned.shape) // 2
            target[top : top + turned.shape[0], left : left + turned.shape[1]] = turned
        return drawn

    def picture(self, frame: av.VideoFrame) -> Picture:
        return np.asarray(self.drawn(frame).to_ndarray(format="rgb24"), np.uint8)

    def _shape(self, frame: av.VideoFrame) -> tuple[float, float]:
        width = frame.width * self._stretch
        return (frame.height, width) if self._sideways else (width, frame.height)

    def _scaled(self, frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
        if frame.color_trc in _HDR:
            # FFmpeg's own tone mapping takes two seconds to set up. This is near enough, and takes a millisecond.
            rgb = self._hdr_scaler.reformat(frame, width, height, "rgb24", interpolation="AREA", threads=1).to_ndarray()
            toned = cv2.transform(cv2.LUT(rgb, _tones(frame.color_trc)), _BT2020_TO_BT709)
            frame = av.VideoFrame.from_ndarray(np.asarray(toned, np.uint8), "rgb24")
        return self._scaler.reformat(
            frame,
            width,
            height,
            "yuv420p",
            interpolation="AREA",
            dst_colorspace=Colorspace.ITU709 if self._colours == _BT709 else Colorspace.ITU601,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )


@cache
def _tones(transfer: int) -> Picture:
    """The ordinary level for each of PQ or HLG: their light by BT.2100, with 1,000 nits eased down to white."""
    level = np.linspace(0, 1, 256)
    if transfer == ColorTrc.SMPTE2084:
        root = level ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    else:
        nits = 1000 * np.where(level < 0.5, level**2 / 3, (np.exp((level - 0.5599) / 0.1788) + 0.2847) / 12) ** 1.2
    light = nits / 100
    return np.asarray(255 * np.minimum(1, light * (1 + light / 100) / (1 + light)) ** (1 / 2.2) + 0.5, np.uint8)


def _even(width: float, height: float) -> tuple[int, int]:
    """H.264 takes only even sides."""
    return max(2, int(width) // 2 * 2), max(2, int(height) // 2 * 2)


def _planes(frame: av.VideoFrame) -> list[np.ndarray]:
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]  # type: ignore[call-overload]
        for plane in frame.planes
    ]
