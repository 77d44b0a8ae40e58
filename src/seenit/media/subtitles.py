"""The text subtitles inside a file."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import av

from seenit.media.tracks import Track, first_timestamp, open_file


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    """With its markup."""
    speaker: str = ""


def embedded_cues(path: Path) -> list[Cue]:
    """The cues of the file's default text track, or else of its first."""
    with open_file(path) as container:
        origin = first_timestamp(container)
        streams = sorted(container.streams.subtitles, key=lambda s: not s.disposition & av.stream.Disposition.default)
        indexes = [stream.index for stream in streams]
    for index in indexes:
        with closing(Track(path, index)) as track:
            if cues := [cue for packet in track.packets() if packet.size for cue in _cues(packet, origin)]:
                return cues
    return []


def _cues(packet: Any, origin: float) -> Iterator[Cue]:
    start = max(0.0, float((packet.pts or 0) * packet.time_base) - origin)
    end = start + float((packet.duration or 0) * packet.time_base)
    if packet.stream.codec_context is None:  # FFmpeg has no name for WebVTT in Matroska, whose packets are its text.
        text = bytes(packet).decode(errors="replace")
        if "".join(text.split()).isprintable():
            yield Cue(start, end, text)
        return
    try:
        subtitles = packet.decode()
    except av.FFmpegError:
        return
    for subtitle in subtitles:
        # FFmpeg turns every text format into ASS: order, layer, style, speaker, three margins, effect, text.
        fields = getattr(subtitle, "ass", b"").decode(errors="replace").split(",", 8)
        # A file with a Format line of its own may leave out the margins and the effect.
        text = fields[8] if len(fields) == 9 else ",".join(fields[4:])
        if text:
            yield Cue(
                start, end, re.sub(r"\\[Nn]", "\n", re.sub(r"\{[^{}]*\}", "", text.replace("\\h", " "))), fields[3]
            )
