"""One track of a file, decoded as a stream, with times counted from the start of the file."""

from collections.abc import Iterator
from contextlib import suppress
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
CLOCK_JUMP_SECONDS = 10
# A file with no index is entered between key frames, so a seek is tried from ever further back.
_SEEK_BACK_SECONDS = (0, 3, 12, 48)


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
        self._path, self._index = path, index
        self.end = 0.0
        self.damaged = False
        self._open()
        self._clock_may_jump = av.format.Flags.ts_discont in av.format.Flags(self._container.format.flags)

    @property
    def stretch(self) -> float:
        """How much wider than high a pixel is."""
        return float(self.stream.sample_aspect_ratio or 1)

    def close(self) -> None:
        self._container.close()

    def seek(self, time: float, length: float) -> None:
        """Before any reading, move on to the last key frame by `time`, so that frames keep the times they would have.

        `length` is how long the file was when it was read through. If its timestamps span another length, its clock
        jumps, and they say nothing of where a moment is. Its packets are then counted from the start, undecoded.
        """
        if time <= 0:
            return
        steady = not self._clock_may_jump or abs((self._container.duration or 0) / av.time_base - length) < 1
        for back in (back for back in _SEEK_BACK_SECONDS if steady and back < time):
            with suppress(av.FFmpegError):
                self._container.seek(round((self._origin + time - back) * av.time_base))
                if self._skim(time, after_seek=True):
                    return
        self.close()
        self._open()
        self._skim(time, after_seek=False)

    def packets(self) -> Iterator[Any]:
        yield from self._skimmed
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

    def _open(self) -> None:
        self._container = open_file(self._path)
        self.stream: Any = self._container.streams[self._index]
        self._origin: float = first_timestamp(self._container)
        self._skimmed: list[Any] = []

    def _skim(self, time: float, *, after_seek: bool) -> bool:
        """Drop the packets before the last key frame by `time`. False if none was met."""
        held: list[Any] = []
        self.end = 0.0
        clock, found = (self._origin, self.end), False
        for packet in self.packets():
            held.append(packet)
            timestamp = packet.dts if packet.pts is None else packet.pts
            if not packet.size or (after_seek and timestamp is None):
                continue
            at = self._place(None if timestamp is None else self._seconds(timestamp), self._seconds(packet.duration))
            if at > time:
                break
            if packet.is_keyframe:
                held, clock, found = [packet], (self._origin, max(0, at)), True
        self._origin, self.end = clock
        self._skimmed = held if found or not after_seek else []
        return found

    def _seconds(self, ticks: int | None) -> float:
        return float((ticks or 0) * self.stream.time_base)

    def _place(self, timestamp: float | None, seconds: float) -> float:
        time = self.end if timestamp is None else timestamp - self._origin
        if self._clock_may_jump and self.end and not -1 < time - self.end < CLOCK_JUMP_SECONDS:
            self._origin += time - self.end
            time = self.end
        self.end = max(self.end, time + seconds)
        return time
