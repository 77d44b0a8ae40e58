"""What the senses hand to the store. Times are seconds into the source."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from seenit.arrays import Floats

# Stands for whoever spoke in the text of a fact. Their name is put in when the fact is read.
SPEAKER = "<speaker>"
# One face leads a frame when it is this many times as high as the next.
LEADING_RATIO = 1.5


@dataclass(frozen=True)
class Event:
    sense: Literal["speech", "scene", "screen", "note"]
    text: str
    start: float
    end: float
    at: float | None = None
    """Wall-clock time, where the event brings its own."""
    tag: str | None = None
    """The speaker, as a transcript names them."""
    ref: Any = None
    frame: bytes | None = None
    extra: dict[str, Any] = field(default_factory=dict)


class Pose(NamedTuple):
    """A face in one frame. A face sighting keeps these, as lists, under "poses" in its extra data."""

    time: float
    size: float
    """Its height, as a share of the frame's."""
    frontness: float
    mouth_motion: float | None


@dataclass(frozen=True)
class Sighting:
    """One face track, one speech turn, or one view of a place or an object."""

    kind: str
    start: float
    end: float
    vector: Floats
    clear: bool
    """Good enough to found a new entity. Any sighting may join one."""
    sample: bytes
    """A JPEG of crops side by side, the best first, or seconds of Ogg Opus: to show, and to embed again."""
    extra: dict[str, Any] = field(default_factory=dict)
    certainty: float = 1
    """From 0 to 1: how much of the person its vector can hold. A short turn holds little."""


@dataclass(frozen=True)
class Fact:
    text: str
    affirmed: bool
    cites: tuple[int, ...]
    """Ids of the events that it rests on. The last is the one that states it."""
