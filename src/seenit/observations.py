"""What the senses hand to the store. Times are seconds into the source."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from seenit.languages import ENGLISH

if TYPE_CHECKING:
    from seenit.arrays import Floats

# Stands for whom a text is about, whose name is put in when it is read. In a fact that is whoever spoke, unless a
# model wrote it. Such a text may speak of several people, so it has a numbered slot for each further one.
SPEAKER = "<speaker>"
SLOT = re.compile(r"<speaker>|<other_(\d+)>")
# One face leads a frame when it is this many times as high as the next.
LEADING_RATIO = 1.5
# The kind of sighting for a place that the sender named. It has no vector, and a "place" is one that a camera saw.
TOLD_PLACE = "told_place"
# The kind of source for another program's memory graph. Its faces and voices stay grouped and linked as it had them.
GRAPH = "graph"
LIPS_RATE = 25
# Sound and picture may be this many values apart, which is 0.2 s. Broadcasts measured from -0.18 to 0.12 s.
LIPS_MARGIN = 5


def slot(number: int) -> str:
    return f"<other_{number}>" if number else SPEAKER


def filled(text: str, name_in: Callable[[int], str]) -> str:
    """The text with a name in each slot, by the slot's number."""
    return SLOT.sub(lambda found: name_in(int(found[1] or 0)), text)


def token(kind: str, entity: int) -> str:
    """An entity as the paper writes it in a text. A speaker tag is a voice that was read rather than heard."""
    return f"<{ {'tag': 'voice', 'mention': 'name', TOLD_PLACE: 'place'}.get(kind, kind) }_{entity}>"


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
    language: str = ENGLISH


class Reel(NamedTuple):
    """A piece of what a large model is to be shown: a JPEG frame at its offset, or with none the clip's Ogg Opus."""

    offset: float | None
    data: bytes


class Pose(NamedTuple):
    """A face in one frame. A face sighting keeps these, as lists, under "poses" in its extra data."""

    time: float
    size: float
    """Its height, as a share of the frame's."""
    frontness: float
    mouth_motion: float | None = None
    """Holds its place in the rows that version 0.1 stored. Nothing reads it."""
    x: float | None = None
    y: float | None = None
    """Its centre, as shares of the frame's width and height. Version 0.1 stored none."""


class Lips(NamedTuple):
    """How a mouth and the sound rose and fell, at the pace of syllables, LIPS_RATE times a second.

    A face sighting keeps this, as a list, under "lips" in its extra data, unless there was no sound or no motion.
    """

    start: float
    opening: list[int]
    """In thousandths of the distance from the eyes to the mouth."""
    loudness: list[int]
    """In tenths of a decibel. It starts LIPS_MARGIN values earlier and ends as many later."""


@dataclass(frozen=True)
class Sighting:
    """One face track, one speech turn, or one view of a place or an object."""

    kind: str
    start: float
    end: float
    vector: Floats
    """Empty, as the sample may be, where an imported graph tells of someone with nothing to know them by."""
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
    sentence: int = 0
    """Which sentence of that event."""
    matter: str | None = None
    """Where it gives the speaker's "job" or "home"."""
    follows: bool = False
    """It was told as a consequence: "So I was late"."""
    who: list[Any] | None = None
    """For one that a model wrote, the moment of the sighting that each slot stands for."""
    language: str = ENGLISH
