"""One track of a file, decoded as a stream, with times counted from the start of the file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from seenit.errors import InputError

# Playlists and scripts that FFmpeg would follow to other files or hosts are not among these.
_FORMATS = (
    "aac,ac3,aiff,amr,ape,apng,asf,ass,au,avi,caf,dts,dv,eac3,flac,flv,gif,h264,hevc,ivf,matroska,mjpeg,mov,mp3,"
    "mpeg,mpegts,mpegvideo,mxf,nut,ogg,rm,w64,wav,wtv,wv,yuv4mpegpipe"
)
# PyAV 18, the last for Python 3.11, would refuse a file over a tag that is not UTF-8. Later ones have no such option.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
# A broadcast stream's clock may jump. FFmpeg's own tools close gaps over this size too.
_CLOCK_JUMP_SECONDS = 10


def open_file(path: Path) -> InputContainer:
    options = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    try:
        return av.open(f"file:{path}", container_options=options, **_LENIENT_TAGS)
    except av.FFmpegError as error:
        raise InputError(
            "not a recording, photo or transcript that seenit reads, or cut off too early to tell"
        ) from error


def first_timestamp(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


class Track:
    """Each track has its own reader, so memory stays flat however the file interleaves them."""

    def __init__(self, path: Path, index: int) -> None:
        self._container = open_file(path)
        self.stream: Any = self._container.streams[index]
        self.end = 0.0
        self.damaged = False
        self._origin = first_timestamp(self._container)
        self._clock_may_jump = av.format.Flags.ts_discont in av.format.Flags(self._container.format.flags)

    def close(self) -> None:
        self._container.close()

    def packets(self) -> Iterator[Any]:
        try:
            for packet in self._container.demux(self.stream):
                self.damaged |= packet.is_corrupt
                yield packet
        except av.FFmpegError:
            self.damaged = True

    def frames(self) -> Iterator[tuple[float, Any]]:
        """Decoded frames and their times. A damaged packet costs only itself."""
        for packet in self.packets():
            try:
                frames = packet.decode()
            except av.FFmpegError:
                self.damaged = True
                continue
            for frame in frames:
                audio = isinstance(frame, av.AudioFrame)
                seconds = frame.samples / frame.sample_rate if audio else self._seconds(frame.duration)
                yield self._place(frame.time, seconds), frame

    def times(self) -> Iterator[tuple[float, None]]:
        """The times alone, without decoding."""
        for packet in self.packets():
            if packet.size:
                timestamp = None if packet.pts is None else self._seconds(packet.pts)
                yield self._place(timestamp, self._seconds(packet.duration)), None

    def _seconds(self, ticks: int | None) -> float:
        return float((ticks or 0) * self.stream.time_base)

    def _place(self, timestamp: float | None, seconds: float) -> float:
        time = self.end if timestamp is None else timestamp - self._origin
        if self._clock_may_jump and self.end and not -1 < time - self.end < _CLOCK_JUMP_SECONDS:
            self._origin += time - self.end
            time = self.end
        self.end = max(self.end, time + seconds)
        return time
