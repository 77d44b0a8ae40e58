"""A video or audio file, read as a stream of clips."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import av

from seenit.arrays import SAMPLE_RATE
from seenit.errors import InputError
from seenit.media import pictures, sound
from seenit.media.clips import MAX_PIXELS, Clip, Frame, Glimpse
from seenit.media.tracks import Track, first_timestamp, open_file
from seenit.times import clock

# Other containers only estimate their length.
_STATE_THEIR_LENGTH = ("mov", "matroska", "avi", "flac")
# No recording is this sparse, so a header that implies it is wrong about the length.
_LEAST_BYTES_PER_SECOND = 20
_LAST_UNSET_CLOCK = datetime(1971, 1, 1, tzinfo=UTC)


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged = False
        with open_file(path) as container:
            covers = av.stream.Disposition.attached_pic
            self.audio = _main(container.streams.audio)
            self.video = _main([stream for stream in container.streams.video if not stream.disposition & covers])
            if self.audio is None and self.video is None:
                raise InputError("has no sound and no picture that can be decoded")
            codecs = [stream.codec_context for stream in container.streams.video]
            if any(codec and codec.width * codec.height > MAX_PIXELS for codec in codecs):
                raise InputError(f"its picture is over the limit of {MAX_PIXELS:,} pixels")
            self.first_timestamp = first_timestamp(container)
            self.recorded_at = _recorded_at(container.metadata)
            self.seconds = _stated_length(container, path.stat().st_size)
            self._length_is_exact = container.format.name.startswith(_STATE_THEIR_LENGTH)

    @property
    def has_sound(self) -> bool:
        return self.audio is not None

    @property
    def has_picture(self) -> bool:
        return self.video is not None

    @property
    def kind(self) -> str:
        return "video" if self.has_picture else "audio"

    def clips(self, *, with_frames: bool, with_glimpses: bool = False) -> Iterator[Clip]:
        """The cuts depend on the sound alone, so they fall in the same places whichever senses are on."""
        with ExitStack() as stack:
            audio, video = (
                None if index is None else stack.enter_context(closing(Track(self.path, index)))
                for index in (self.audio, self.video)
            )
            stretches = sound.cut_at_pauses(sound.signal(audio)) if audio else iter(())
            timed: Iterator[tuple[float, Frame | Glimpse | None]] = iter(())
            if video:
                timed = pictures.sampled(video, with_glimpses=with_glimpses) if with_frames else video.times()
            stretch, ahead, start = next(stretches, None), next(timed, None), 0.0
            for number in count():
                if stretch is None and ahead is None:
                    break
                following = next(stretches, None)
                heard = 0 if stretch is None else len(stretch) / SAMPLE_RATE
                limit = start + (heard if following is not None else max(heard + 1, sound.CLIP_SECONDS))
                seen = []
                while ahead is not None and ahead[0] < limit:
                    seen.append(ahead[1])
                    ahead = next(timed, None)
                last = following is None and ahead is None
                end = max(start + heard, video.end if video else 0) if last else limit
                frames = [picture for picture in seen if isinstance(picture, Frame)]
                glimpses = [picture for picture in seen if isinstance(picture, Glimpse)]
                yield Clip(number, start, end, stretch, frames, last, glimpses)
                stretch, start = following, end
            self.damaged = any(track.damaged for track in (audio, video) if track)
            self._check_length(start)

    def _check_length(self, reached: float) -> None:
        if not reached:
            raise InputError("cut off or damaged: nothing in it can be decoded")
        if self.seconds and self._length_is_exact:
            slack = 0.1 if self.damaged else max(2, 0.05 * self.seconds)
            if self.seconds - reached > slack:
                raise InputError(f"cut off at {clock(reached)} of {clock(self.seconds)}; the part before is kept")


def _main(streams: Sequence[Any]) -> int | None:
    playable = [stream for stream in streams if stream.codec_context]
    default = av.stream.Disposition.default
    best = max(playable, key=lambda s: (bool(s.frames), bool(s.disposition & default)), default=None)
    return None if best is None else best.index


def _stated_length(container: Any, size: int) -> float | None:
    seconds = (container.duration or 0) / av.time_base
    if container.format.name.startswith("matroska"):  # It counts from timestamp zero, not from the first frame.
        seconds -= first_timestamp(container)
    return seconds if 0 < seconds * _LEAST_BYTES_PER_SECOND < size else None


def _recorded_at(metadata: dict[str, str]) -> float | None:
    tags = {key.lower(): value for key, value in metadata.items()}
    for key in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError, OSError):
            stated = datetime.fromisoformat(tags[key]).astimezone()
            if _LAST_UNSET_CLOCK < stated < datetime.now(UTC):
                return stated.timestamp()
    return None
