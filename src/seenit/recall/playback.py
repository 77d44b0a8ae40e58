"""A hit's moment, from its recording, or else from what the memory holds of it."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from seenit.arrays import Picture
from seenit.errors import InputError, UsageError
from seenit.media.clips import LONGEST_SIDE, shrink
from seenit.media.encode import to_jpeg, to_picture
from seenit.media.excerpt import Segment, excerpt, still
from seenit.media.photo import open_photo
from seenit.recall import samples
from seenit.results import Media
from seenit.sources import files
from seenit.store import Store
from seenit.store.markers import TEXT_KINDS
from seenit.store.sources import StoredSource

SECONDS_BEFORE, SECONDS_AFTER, LONGEST_SECONDS = 1.5, 3, 30
# A fact plays from the question that it answers, if that was asked this shortly before.
CITED_SECONDS = 10
THUMBNAIL_SIDE = 320
# Enough live clips to fill the longest excerpt, even if each lasts only a second.
CLIPS_IN_REACH = LONGEST_SECONDS
# Any other source has a label for a name, which whoever sent it chose, so it must never be opened as a path.
FILE_KINDS = ("video", "audio", "photo")


class Moment:
    def __init__(self, store: Store, hit: int) -> None:
        self._store, self._hit = store, hit
        with store.reading():
            if not (spans := store.evidence.sightings([-hit]) if hit < 0 else store.evidence.memories([hit])):
                raise UsageError(f"there is no memory with the id {hit}")
            self._span = spans[0]
            self._source = store.sources.get(self._span.source_id)

    @property
    def is_pictured(self) -> bool:
        return self._source.kind not in (*TEXT_KINDS, "audio")

    def play(self) -> Media | None:
        if self._source.kind in TEXT_KINDS:
            return None
        try:
            if self._source.kind == "photo":
                return self._photo(LONGEST_SIDE)
            start = self._beginning() - SECONDS_BEFORE
            end = min(self._span.end + SECONDS_AFTER, start + LONGEST_SECONDS)
            return excerpt(self._segments(start, end), start, end)
        except InputError as error:
            if held := self._own_frame() or self._sample() or self._scene():
                return held
            raise InputError(f"{self._source.name}: {error}") from error

    def thumbnail(self) -> Media | None:
        if not self.is_pictured:
            return None
        if frame := self._own_frame():
            return _small(frame)
        try:
            if self._source.kind == "photo":
                return self._photo(THUMBNAIL_SIDE)
            start, end = self._span.start, self._span.end
            picture = still(self._segments(start, end), start, end, THUMBNAIL_SIDE)
            return None if picture is None else Media("image/jpeg", to_jpeg(picture), start)
        except InputError as error:
            if held := self._scene() or (self._sample() if self._span.kind == "face" else None):
                return _small(held)
            raise InputError(f"{self._source.name}: {error}") from error

    def frame(self, longest: int) -> tuple[float, Picture] | None:
        """From its middle, with the offset. Where the recording is gone, the frame of a scene of that time."""
        span = self._span
        if not self.is_pictured:
            return None
        middle = (span.start + span.end) / 2
        if not (held := self._own_frame()):
            with suppress(InputError):
                picture = still(self._segments(span.start, span.end), middle, span.end, longest)
                return None if picture is None else (middle, picture)
        held = held or self._scene()
        return (middle, to_picture(held.data)) if held else None

    def _beginning(self) -> float:
        span = self._span
        cited = self._store.evidence.memories(self._store.memories.cited_by([self._hit]))
        near = [e.start for e in cited if e.source_id == span.source_id and e.start > span.start - CITED_SECONDS]
        return min([span.start, *near])

    def _segments(self, start: float, end: float) -> list[Segment]:
        """What was forgotten stays in the user's own file, but is not played beside another moment."""
        if not self._holds_it(segments := self._recorded()):
            raise InputError("the recording of this moment is no longer kept")
        for forgotten in self._store.markers.within(self._source.id, start, end):
            segments = [part for segment in segments for part in segment.without(*forgotten)]
        segments = [segment for segment in segments if segment.start <= end and segment.end > start]
        if not self._holds_it(segments):
            raise InputError("something at this moment was forgotten, so it is not played")
        return segments

    def _recorded(self) -> list[Segment]:
        if (source := self._source).kind != "stream":
            return [Segment(_watched_file(source), 0, source.seconds, -source.first_timestamp, source.seconds)]
        return [
            Segment(file, start, end, zero=start, length=end - start)
            for clip, start, end in self._store.evidence.clips_beside(self._span.clip_id, CLIPS_IN_REACH)
            if (file := self._store.kept.file(clip)) and file.exists()
        ]

    def _holds_it(self, segments: list[Segment]) -> bool:
        start, end = self._span.start, max(self._span.end, self._span.start + 0.001)
        return any(segment.start < end and segment.end > start for segment in segments)

    def _photo(self, longest: int) -> Media:
        if self._store.markers.within(self._source.id):
            raise InputError("something in this photo was forgotten, so it is not shown")
        if not (photo := open_photo(_watched_file(self._source), longest)):
            raise InputError("this is no longer a photo")
        return Media("image/jpeg", to_jpeg(photo.picture))

    def _own_frame(self) -> Media | None:
        return self._picture(self._store.memories.frame(self._hit))

    def _scene(self) -> Media | None:
        return self._picture(self._store.evidence.frame_during(self._span.clip_id, self._span.start, self._span.end))

    def _picture(self, jpeg: bytes | None) -> Media | None:
        return Media("image/jpeg", jpeg, self._span.start) if jpeg else None

    def _sample(self) -> Media | None:
        sighting = -self._hit if self._hit < 0 else self._store.sightings.speakers([self._hit]).get(self._hit)
        return samples.by_id(self._store, sighting) if sighting else None


def _small(picture: Media) -> Media:
    return Media(picture.type, to_jpeg(shrink(to_picture(picture.data), THUMBNAIL_SIDE)), picture.start)


def _watched_file(source: StoredSource) -> Path:
    """The source's file, if it still begins with the bytes that were watched."""
    if source.kind not in FILE_KINDS or not source.size:
        raise InputError("no recording of it was kept")
    # This undoes `files.printable`.
    path = Path(re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda escape: chr(int(escape[1], 16)), source.name))
    try:
        long_enough, status = files.size_of(path) >= source.size, path.stat()
        state = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if long_enough and _fingerprint(path, source.size, state) == source.fingerprint:
            return path
    except FileNotFoundError as error:
        raise InputError("the file has been moved or deleted; watch it where it is now to play it again") from error
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}") from error
    raise InputError("the file has changed since it was watched")


@lru_cache(maxsize=4096)
def _fingerprint(path: Path, size: int, state: tuple[int, ...]) -> str:
    """Read once for as long as the file's state stays the same."""
    return files.fingerprint(path, size)
