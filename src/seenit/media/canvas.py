"""Frames of any shape, turn and colours, drawn upright at one size in the colours that browsers expect."""

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from seenit.arrays import Picture
from seenit.media.clips import fitted
from seenit.media.pictures import display_matrix, upright

_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_BT709, _BT601 = 1, 6
_BLACK = (16, 128, 128)


class Canvas:
    """It takes the shape of its first frame. A frame of another shape gets black bars."""

    def __init__(self, first: av.VideoFrame, stretch: float, longest: int) -> None:
        self._size = _even(*fitted(*_shape(first, stretch), longest))
        self._colours = _BT709 if first.colorspace == _BT709 or first.color_trc in _HDR else _BT601
        self._scaler = VideoReformatter()

    def blank(self) -> av.VideoFrame:
        frame = av.VideoFrame(*self._size, "yuv420p")
        frame.colorspace, frame.color_range = self._colours, ColorRange.MPEG
        for plane, black in zip(_planes(frame), _BLACK, strict=True):
            plane[:] = black
        return frame

    def drawn(self, frame: av.VideoFrame, stretch: float) -> av.VideoFrame:
        shape, matrix = _shape(frame, stretch), display_matrix(frame)
        scale = min((room + 1) / side for room, side in zip(self._size, shape, strict=True))
        size = _even(*(min(room, side * scale + 1) for room, side in zip(self._size, shape, strict=True)))
        scaled = self._scaled(frame, *(size[::-1] if _is_sideways(frame) else size))
        drawn = self.blank()
        for target, plane in zip(_planes(drawn), _planes(scaled), strict=True):
            turned = upright(plane, matrix)
            top, left = np.subtract(target.shape, turned.shape) // 2
            target[top : top + turned.shape[0], left : left + turned.shape[1]] = turned
        return drawn

    def picture(self, frame: av.VideoFrame, stretch: float) -> Picture:
        return np.asarray(self.drawn(frame, stretch).to_ndarray(format="rgb24"), np.uint8)

    def _scaled(self, frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
        hdr = frame.color_trc in _HDR
        return self._scaler.reformat(
            frame,
            width,
            height,
            format="yuv420p",
            interpolation="AREA",
            dst_colorspace=Colorspace.ITU709 if self._colours == _BT709 else Colorspace.ITU601,
            dst_color_range=ColorRange.MPEG,
            dst_color_trc=ColorTrc.BT709 if hdr else None,
            dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
            threads=1,
        )


def _is_sideways(frame: av.VideoFrame) -> bool:
    a, b, *_ = display_matrix(frame)
    return abs(b) > abs(a)


def _shape(frame: av.VideoFrame, stretch: float) -> tuple[float, float]:
    """Its width and height as it is to be shown."""
    width = frame.width * stretch
    return (frame.height, width) if _is_sideways(frame) else (width, frame.height)


def _even(width: float, height: float) -> tuple[int, int]:
    """H.264 takes only even sides."""
    return max(2, int(width) // 2 * 2), max(2, int(height) // 2 * 2)


def _planes(frame: av.VideoFrame) -> list[np.ndarray]:
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]  # type: ignore[call-overload]
        for plane in frame.planes
    ]
