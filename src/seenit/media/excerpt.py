"""A stretch of one recording, or of several in a row, as an MP4 that any browser plays."""

import heapq
import io
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import av
import numpy as np

from seenit.arrays import Picture
from seenit.errors import InputError
from seenit.media import sound
from seenit.media.canvas import Canvas
from seenit.media.pictures import decode_quickly
from seenit.media.recording import Recording
from seenit.media.tracks import Track
from seenit.results import Media

LONGEST_SIDE = 640
SOUND_RATE = 24_000
_LEAST_FRAME_GAP_SECONDS = 0.03
# A decoder of sound needs a few packets before its output is right.
_RUN_UP_SECONDS = 0.3
# Between segments that are nearer than this, the last frame stays up.
_SEAM_SECONDS = 0.25
# The edge of a moment may fall on a cut, so its picture comes from a little way in.
_EDGE_SECONDS = 0.2
_REORDERED_FRAMES = 4
_MILLISECOND = Fraction(1, 1000)
# Room for the index at the front. FFmpeg's `faststart` would move it there afterwards, but only in a file on disk.
_INDEX_BYTES, _INDEX_BYTES_A_SECOND = 4096, 1600

Timed = Iterator[tuple[float, Any]]


@dataclass(frozen=True)
class Segment:
    """The part of a source from `start` to `end`, in a file of this `length` whose timestamp zero is at `zero`."""

    path: Path
    start: float
    end: float
    zero: float
    length: float

    def without(self, start: float, end: float) -> list["Segment"]:
        parts = replace(self, end=min(self.end, start)), replace(self, start=max(self.start, end))
        return [part for part in parts if part.start < part.end]

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.path)

    @contextmanager
    def reading(self, index: int, since: float) -> Iterator[tuple[Track, Timed]]:
        """A track, and its frames from the last key frame by `since`, timed as in the source."""
        shift = self.zero + self.recording.first_timestamp
        with closing(Track(self.path, index)) as track:
            track.seek(since - shift, self.length)
            try:
                yield track, ((time + shift, frame) for time, frame in track.frames())
            except av.FFmpegError as error:
                raise InputError(f"this moment cannot be converted ({error.strerror})") from error


def excerpt(segments: Sequence[Segment], start: float, end: float) -> Media:
    """Time between the segments is black and silent, so that every moment stays at its offset."""
    start, end = round(max(start, segments[0].start), 3), min(end, segments[-1].end)
    pictures = _pictures(segments, start, end)
    first, heard = next(pictures, None), _sound(segments, start, end)
    if first is None and heard is None:
        raise InputError("nothing of this moment can be decoded")
    buffer, room = io.BytesIO(), _INDEX_BYTES + round(_INDEX_BYTES_A_SECOND * (end - start))
    with av.open(buffer, "w", format="mp4", container_options={"moov_size": str(room)}) as container:
        video = first and _add_video(container, first[1])
        audio = heard and container.add_stream("aac", SOUND_RATE, {"aac_coder": "fast"}, layout="mono", bit_rate=56_000)
        if first and video:
            _mux_pictures(container, video, chain([first], pictures), start, end)
        if audio:
            container.mux([*audio.encode(heard), *audio.encode(None)])
    return Media("video/mp4" if first else "audio/mp4", buffer.getvalue(), float(start))


def still(segments: Sequence[Segment], start: float, end: float, longest: int) -> Picture | None:
    """A frame from this time: a key frame if there is one, since no other has to be decoded for it."""
    for segment in segments:
        if (index := segment.recording.video) is None:
            continue
        first, last = max(start, segment.start), min(end, segment.end)
        edge = min(_EDGE_SECONDS, (last - first) / 2)
        with segment.reading(index, last - edge) as (track, frames):
            track.stream.codec_context.skip_frame = "NONREF"
            if shown := next(_until(_from(frames, first + edge), min(last + _EDGE_SECONDS, segment.end)), None):
                return Canvas(shown[1], track.stretch, longest).picture(shown[1])
    return None


def _from(frames: Timed, start: float) -> Timed:
    """The frame that is on show at `start`, dated then, and those after it."""
    shown = None
    for time, frame in frames:
        if time > start + 0.001:
            frames = chain([(time, frame)], frames)
            break
        shown = frame
    if shown is not None:
        yield start, shown
    yield from frames


def _in_order(frames: Timed) -> Timed:
    """AVI dates frames as they are stored, so those that are shown in another order come with each other's times."""
    times: list[float] = []
    held: deque[Any] = deque()
    for time, frame in frames:
        heapq.heappush(times, time)
        held.append(frame)
        if len(held) > _REORDERED_FRAMES:
            yield heapq.heappop(times), held.popleft()
    yield from zip(sorted(times), held, strict=True)


def _until(frames: Timed, end: float) -> Timed:
    return takewhile(lambda timed: timed[0] < end, frames)


def _pictures(segments: Sequence[Segment], start: float, end: float) -> Timed:
    """Frames of one size from `start` on, or none if no segment has any."""
    canvas, reached = None, start
    for segment in segments:
        first, last = max(start, segment.start), min(end, segment.end)
        if (index := segment.recording.video) is None or first >= last:
            continue
        with segment.reading(index, first) as (track, frames):
            decode_quickly(track)
            shown = _until(_from(_in_order(frames), first), last)
            if not (opening := next(shown, None)):
                continue
            (time, frame), earlier = opening, canvas
            canvas = Canvas(frame, track.stretch, LONGEST_SIDE, like=earlier)
            if time - reached > _SEAM_SECONDS:
                yield reached, canvas.blank()
            elif not earlier:
                time = start
            yield time, canvas.drawn(frame)
            for later, frame in shown:
                if later >= time + _LEAST_FRAME_GAP_SECONDS:
                    yield (time := later), canvas.drawn(frame)
        reached = last
    if canvas and end - reached > _SEAM_SECONDS:
        yield reached, canvas.blank()


def _add_video(container: Any, like: av.VideoFrame) -> Any:
    options = {"preset": "ultrafast", "crf": "26"}
    video = container.add_stream("libx264", 30, options, width=like.width, height=like.height, time_base=_MILLISECOND)
    for tag in ("colorspace", "color_range"):
        setattr(video.codec_context, tag, getattr(like, tag))
    video.codec_context.thread_count = 1
    return video


def _mux_pictures(container: Any, video: Any, pictures: Timed, start: float, end: float) -> None:
    packets, latest = [], -1
    for time, frame in pictures:
        frame.pts = latest = max(latest + 1, round((time - start) * 1000))
        frame.time_base, frame.pict_type = _MILLISECOND, av.video.frame.PictureType.NONE
        packets += video.encode(frame)
    packets += video.encode(None)
    packets[-1].duration = max(1, round((end - start) * 1000) - latest)
    container.mux(packets)


def _sound(segments: Sequence[Segment], start: float, end: float) -> av.AudioFrame | None:
    if end <= start or not any(segment.recording.has_sound for segment in segments):
        return None
    samples = np.zeros((1, max(1, round((end - start) * SOUND_RATE))), np.float32)
    for segment in segments:
        if (index := segment.recording.audio) is not None:
            first, last = max(start, segment.start), min(end, segment.end)
            with segment.reading(index, first - _RUN_UP_SECONDS) as (_, frames):
                part = samples[0, round((first - start) * SOUND_RATE) : max(0, round((last - start) * SOUND_RATE))]
                _fill(part, _until(frames, last), first)
    frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
    frame.sample_rate, frame.pts = SOUND_RATE, 0
    return frame


def _fill(samples: np.ndarray, frames: Timed, start: float) -> None:
    """With the sound from `start` on."""
    if not (first := next(frames, None)):
        return
    at = round((first[0] - start) * SOUND_RATE)
    for part in sound.unbroken(((time - first[0], frame) for time, frame in chain([first], frames)), SOUND_RATE):
        wanted = part[max(0, -at) : max(0, len(samples) - at)]
        samples[max(0, at) :][: len(wanted)] = wanted
        at += len(part)
