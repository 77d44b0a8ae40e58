"""Cutting live sound and picture into short MP4 files, at pauses, without decoding the picture."""

import io
import math
from dataclasses import dataclass, field
from typing import Any

import av
import numpy as np

from seenit.arrays import SAMPLE_RATE, Sound
from seenit.media.encode import mux_sound
from seenit.media.pieces import TICK, Heard, Packed, Piece
from seenit.media.sound import quietest_point

# Cuts from the fourth second on fell inside twice as many spoken lines, and saved one clip in 25.
EARLIEST_CUT_SECONDS, LONGEST_SECONDS = 3, 8
# How far one track may run ahead before a clip is cut without the other.
PATIENCE_SECONDS = 5
# A longer hole, or a step back of as much, starts afresh.
BREAK_SECONDS = 4
# Sound that is stamped this near to the end of the last carries on from it, so that no word is torn. The difference
# is made up at the next cut, unless it is mere jitter.
SKEW_SECONDS, JITTER_SECONDS = 1, 0.1
# Frames are held back to their keyframe, and some cameras send one only every 20 seconds.
LONGEST_LEAD_SECONDS = 40
_LAST_FRAME_SECONDS = 0.04


@dataclass(frozen=True)
class Take:
    """A live clip, as it is recorded."""

    at: float
    seconds: float
    has_sound: bool
    frames: tuple[float, ...] = field(repr=False)
    """The seconds from `at` of each frame in the file, the hidden ones too."""
    mp4: bytes = field(repr=False)


class Clipper:
    def __init__(self, *, sound: bool = True, picture: bool = True) -> None:
        self._wanted = {Heard: sound, Packed: picture}
        self._heard: list[Heard] = []
        self._packed: list[Packed] = []
        """In decoding order, from a keyframe."""
        self._unseen: float | None = None
        """The time of the first frame that is in no clip yet."""
        self._heard_until = self._seen_until = self._cut_at = -math.inf
        self._skew = 0.0

    def add(self, piece: Piece) -> list[Take]:
        if not self._wanted[type(piece)]:
            return []
        takes = []
        own = self._heard_until if isinstance(piece, Heard) else self._seen_until
        if piece.at < own - BREAK_SECONDS:
            takes = self.flush()
            self._packed, self._heard_until, self._seen_until, self._cut_at = [], -math.inf, -math.inf, -math.inf
        elif piece.at > self._reached + BREAK_SECONDS:
            takes = self.flush()
        if isinstance(piece, Heard):
            self._hear(piece)
        else:
            if self._packed and piece.coding is not self._packed[0].coding:
                takes, self._packed = takes + self.flush(), []
            self._hold(piece)
        while self._is_due():
            takes.append(self._cut())
        return takes

    def flush(self) -> list[Take]:
        """Cut all that is held."""
        takes = []
        while self._start is not None:
            takes.append(self._cut())
        return takes

    @property
    def _start(self) -> float | None:
        starts = [*(piece.at for piece in self._heard[:1]), *([] if self._unseen is None else [self._unseen])]
        start = min(starts, default=None)
        return self._cut_at if start is not None and 0 < start - self._cut_at < JITTER_SECONDS else start

    @property
    def _reached(self) -> float:
        return max(self._heard_until, self._seen_until + _LAST_FRAME_SECONDS)

    def _hear(self, piece: Heard) -> None:
        skew = piece.at - self._heard_until
        self._skew = skew if self._heard and skew < SKEW_SECONDS else 0
        self._heard.append(piece._replace(at=piece.at - self._skew))
        self._heard_until = self._heard[-1].end

    def _hold(self, frame: Packed) -> None:
        if self._packed and self._unseen is None and frame.at - self._packed[0].at > LONGEST_LEAD_SECONDS:
            self._packed = []
        if self._packed or frame.key:
            self._packed.append(frame)
            self._seen_until = max(self._seen_until, frame.at)
            if self._unseen is None and frame.at >= self._cut_at:
                self._unseen = frame.at

    def _is_due(self) -> bool:
        if (start := self._start) is None:
            return False
        running = [until for until in (self._heard_until, self._seen_until) if until >= start]
        due = start + LONGEST_SECONDS
        return min(running) >= due or max(running) >= due + PATIENCE_SECONDS

    def _cut(self) -> Take:
        start = self._start
        assert start is not None
        end = min(self._reached, start + LONGEST_SECONDS)
        sound = self._sound(start, end)
        if sound is not None and end < self._reached:
            cut = quietest_point(sound, EARLIEST_CUT_SECONDS, LONGEST_SECONDS)
            sound, end = sound[:cut], start + cut / SAMPLE_RATE
        shown = [number for number, frame in enumerate(self._packed) if max(start, self._cut_at) <= frame.at < end]
        frames = self._packed[self._keyframe(start) : shown[-1] + 1] if shown else []
        times = tuple(frame.at - start for frame in frames)
        self._drop_before(end)
        try:
            return Take(start, end - start, sound is not None, times, _mp4(start, sound, frames))
        except av.FFmpegError:  # Damaged frames cost the clip its picture, and not its words.
            return Take(start, end - start, sound is not None, (), _mp4(start, sound, []))

    def _sound(self, start: float, end: float) -> Sound | None:
        sound = np.zeros(round((end - start) * SAMPLE_RATE), np.float32)
        inside = [(round((piece.at - start) * SAMPLE_RATE), piece.sound) for piece in self._heard if piece.at < end]
        for first, samples in inside:
            part = sound[first : first + len(samples)]
            part[:] = samples[: len(part)]
        return sound if inside and len(sound) else None

    def _keyframe(self, time: float) -> int:
        return max((number for number, frame in enumerate(self._packed) if frame.key and frame.at <= time), default=0)

    def _drop_before(self, end: float) -> None:
        parts = ((max(0, round((end - piece.at) * SAMPLE_RATE)), piece) for piece in self._heard)
        self._heard = [Heard(max(end, each.at), each.sound[used:]) for used, each in parts if used < len(each.sound)]
        if self._heard and abs(self._skew) > JITTER_SECONDS:
            self._heard = [each._replace(at=each.at + self._skew) for each in self._heard]
            self._heard_until, self._skew = self._heard[-1].end, 0
        self._cut_at = max(self._cut_at, end)  # Sound that came late makes a clip of its own, in the past.
        self._packed = self._packed[self._keyframe(self._cut_at) :]
        self._unseen = min((frame.at for frame in self._packed if frame.at >= self._cut_at), default=None)
        if self._packed and end - self._packed[0].at > LONGEST_LEAD_SECONDS:
            self._packed, self._unseen = [], None


def _mp4(start: float, sound: Sound | None, frames: list[Packed]) -> bytes:
    """Frames from before the start get times below zero, and the muxer hides them behind an edit list."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp4") as container:
        video: Any = container.add_stream_from_template(frames[0].coding, opaque=True) if frames else None
        audio: Any = None if sound is None else container.add_stream("libopus", SAMPLE_RATE, **_OPUS)
        if frames:
            video.time_base = TICK
            container.mux(_packets(start, frames, video))
        if sound is not None:
            mux_sound(container, audio, sound)
    return buffer.getvalue()


_OPUS: dict[str, Any] = {"layout": "mono", "bit_rate": 48_000}


def _packets(start: float, frames: list[Packed], stream: Any) -> list[Any]:
    """RTP has no decoding times, so they are made here: the showing times in order, early enough for every frame."""
    shown = np.array([round((frame.at - start) / TICK) for frame in frames])
    if shown.min() < 0:  # A reader would take the first frame after the start for time zero.
        shown[shown == shown[shown <= 0].max()] = 0
    steps = np.arange(len(shown))
    decoded = np.maximum.accumulate(np.sort(shown) - steps) + steps
    decoded -= (decoded - shown).max()
    packets = []
    for frame, pts, dts in zip(frames, shown.tolist(), decoded.tolist(), strict=True):
        packet = av.Packet(frame.data)
        packet.stream, packet.time_base, packet.is_keyframe = stream, TICK, frame.key
        packet.pts, packet.dts, packet.duration = pts, dts, round(_LAST_FRAME_SECONDS / TICK)
        packets.append(packet)
    return packets
