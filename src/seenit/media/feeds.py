"""A stream, a device or a posted file, read as pieces of sound and picture."""

import errno
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer

from seenit.errors import InputError
from seenit.media.clips import MAX_PIXELS
from seenit.media.pieces import Packed, Packer, Piece, Resampler, coding_of
from seenit.media.tracks import CLOCK_JUMP_SECONDS, first_timestamp

# A stream that is silent for this long has stalled. HLS comes a segment at a time, and those may last ten seconds.
STALL_SECONDS, HLS_STALL_SECONDS = 10, 30
# Browsers and MP4 take these as they are. Any other picture is compressed again.
_COPIED = ("h264", "hevc")
_OVER_THE_NETWORK = {
    # Neither a playlist nor a redirect can lead to a file.
    "protocol_whitelist": "http,https,httpproxy,rtmp,rtmps,rtp,tcp,udp,tls,crypto",
    "format_whitelist": "rtsp,hls,mpjpeg,mjpeg,mpegts,flv,live_flv,mov,matroska,ogg,mp3,aac,wav,flac,asf,avi,webvtt",
    "rtsp_flags": "prefer_tcp",
    "live_start_index": "-1",
    "analyzeduration": "3000000",
}
_DEVICE_OPTIONS = {"v4l2": {"video_size": "1280x720"}, "avfoundation": {"framerate": "30"}}


class Inlet(NamedTuple):
    location: str
    device: str | None = None
    """FFmpeg's name for the kind of device. None for a URL."""


class Feed:
    def __init__(self, container: InputContainer, began_at: float, *, live: bool = False) -> None:
        self._container, self._began_at = container, began_at
        covers = av.stream.Disposition.attached_pic
        video = [each for each in container.streams.video if each.codec_context and not each.disposition & covers]
        audio = [each for each in container.streams.audio if each.codec_context]
        largest = sorted(video, key=lambda each: -each.codec_context.width * each.codec_context.height)[:1]
        self._streams: list[Any] = [*largest, *audio[:1]]
        if not self._streams:
            raise InputError("it has no sound and no picture that can be decoded")
        if any(each.codec_context.width * each.codec_context.height > MAX_PIXELS for each in largest):
            raise InputError(f"its picture is over the limit of {MAX_PIXELS:,} pixels")
        # FFmpeg takes these for 25 frames a second, whatever the camera sends.
        self._is_untimed = live and container.format.name in ("mpjpeg", "mjpeg")
        self.is_bursty = container.format.name == "hls"
        self.has_an_end = bool(container.duration and container.duration > 0)

    @classmethod
    def connect(cls, inlet: Inlet, *, verify: bool = True) -> "Feed":
        options = _DEVICE_OPTIONS.get(inlet.device, {}) if inlet.device else _OVER_THE_NETWORK | _tls(verify)
        stall, began_at = HLS_STALL_SECONDS if ".m3u" in inlet.location.lower() else STALL_SECONDS, time.time()
        try:
            container = av.open(inlet.location, "r", inlet.device, container_options=options, timeout=stall)
        except (av.FFmpegError, ValueError) as error:
            raise _failure(error) from None  # Its own text has the password.
        return cls(container, began_at, live=True)

    def close(self) -> None:
        self._container.close()

    def pieces(self) -> Iterator[Piece]:
        """A damaged packet costs only itself."""
        resampler, packer = Resampler(), Packer()
        copied = next((each for each in self._streams if _is_copied(each)), None)
        coding = copied and coding_of(copied)
        self._origin, self._latest = self._began_at - first_timestamp(self._container), self._began_at
        for packet in self._packets():
            if packet.stream is copied:
                if packet.size:
                    at = self._placed(None if packet.pts is None else float(packet.pts * packet.time_base))
                    yield Packed(at, bytes(packet), packet.is_keyframe, coding)
                continue
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    convert: Any = resampler.heard if isinstance(frame, av.AudioFrame) else packer.packed
                    yield from convert(self._placed(frame.time), frame)

    def save(self, path: Path) -> None:
        """Copy a recording that has an end. The same one gives the same bytes, so it is known again."""
        try:
            with av.open(f"file:{path}", "w", format="matroska", container_options={"fflags": "+bitexact"}) as output:
                copies = {each.index: output.add_stream_from_template(each, opaque=True) for each in self._streams}
                for packet in filter(lambda packet: packet.size, self._packets()):
                    packet.stream = copies[packet.stream.index]
                    with suppress(av.error.ArgumentError):  # Its time is out of order.
                        output.mux(packet)
        except InputError:
            raise
        except (av.FFmpegError, ValueError) as error:
            raise InputError(f"it holds a recording that cannot be copied; download it instead ({error})") from None

    def _packets(self) -> Iterator[Any]:
        for stream in self._container.streams:
            if stream not in self._streams:  # HLS would fetch every rendition.
                stream.discard = av.stream.Discard.all
        try:
            yield from self._container.demux(self._streams)
        except av.FFmpegError as error:
            raise _failure(error) from None

    def _placed(self, timestamp: float | None) -> float:
        if self._is_untimed:
            return time.time()
        at = self._latest if timestamp is None else self._origin + timestamp
        if abs(at - self._latest) > CLOCK_JUMP_SECONDS:
            self._origin, at = self._origin + self._latest - at, self._latest
        self._latest = at
        return at


def _is_copied(stream: Any) -> bool:
    """A bare H.264 stream has no times until it is decoded."""
    return stream.codec_context.name in _COPIED and stream.codec_context.width > 0 and stream.start_time is not None


def _tls(verify: bool) -> dict[str, str]:
    """FFmpeg checks no certificate unless it is told to."""
    authorities = ssl.get_default_verify_paths().cafile
    return {"tls_verify": str(int(verify))} | ({"ca_file": authorities} if authorities else {})


def _failure(error: Exception) -> InputError:
    if isinstance(error, av.error.ExitError) or getattr(error, "errno", None) == errno.ETIMEDOUT:
        return InputError("it has stalled")
    reason = getattr(error, "strerror", None) or "it cannot be opened"
    return InputError(reason[0].lower() + reason[1:])
