"""Whom each name in an event was meant for, as weighted votes."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from seenit.people.naming import INTRODUCTION_WEIGHT, TAG_WEIGHT
from seenit.people.speaking import leading, talking_faces
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting

CAPTION_WEIGHT = 1.0
# For each use of a name: the vote for whoever said it, for who spoke before, and for who spoke next.
WEIGHTS = {
    "own": (INTRODUCTION_WEIGHT, 0, 0),
    "calling": (1.2, 0, 0.6),
    "introduced": (0.6, 0, 0.8),
    "answered": (-1.0, 0.7, 0.2),
    "addressed": (-1.0, 0.2, 0.7),
    "about": (0, 0, 0),
}
# After a longer silence, whoever speaks is not replying.
REPLY_SECONDS = 8
# A caption belongs to a face whose centre is within this share of the frame's width of its own.
CAPTION_REACH = 0.25


_PLACEHOLDER = re.compile(
    r"[!-~]|.*\d|(?:speaker|unknown).*|(?:(?:the|young|old|other) )?(?:(?:wo)?man|(?:fe)?male|boy|girl|child"
    r"|voice|narrator|interview(?:er|ee)|host|guest|moderator|announcer|reporter|caller|audience|all|both)"
    r"|[男女]声?|旁白|主持人?|记者|記者|观众|觀眾|众人|眾人|[说說]话人.*|发言人.*",
    re.IGNORECASE | re.DOTALL,
)


class _Line(NamedTuple):
    event: StoredMemory
    speaker: StoredSighting | None


def vote_names(store: Store, clip_id: int) -> None:
    """A reply may lie across a cut, so the clips on either side are read too."""
    clips = store.sources.clips_around(clip_id)
    memories = [memory for clip in clips for memory in store.memories.in_clip(clip) if memory.sense]
    sightings = {s.id: s for clip in clips for s in store.sightings.in_clip(clip)}
    speakers = store.sightings.speakers(memory.id for memory in memories)
    lines = [_Line(m, sightings.get(speakers.get(m.id, 0))) for m in memories if m.sense == "speech"]
    own = [s for s in sightings.values() if s.clip_id == clip_id]
    store.sightings.untie(clip_id, "name_votes")
    for sighting in own:
        if "event" in sighting.extra:
            weight = TAG_WEIGHT if _is_named_tag(sighting) else 0
            store.sightings.vote_name(sighting.extra["event"], sighting.id, sighting.extra["name"], weight, sighting.at)
    for memory in memories:
        for named in memory.extra.get("names", ()) if memory.sense == "screen" and memory.clip_id == clip_id else ():
            if face := _captioned(memory, named, own):
                store.sightings.vote_name(memory.id, face.id, named["name"], CAPTION_WEIGHT, memory.at)
    for index, (event, _) in enumerate(lines):
        for subject, name, weight in _spoken_votes(lines, index):
            if clip_id in (event.clip_id, subject.clip_id):
                store.sightings.vote_name(event.id, subject.id, name, weight, max(event.at, subject.at))


def is_placeholder(tag: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(tag))


def _is_named_tag(sighting: StoredSighting) -> bool:
    return sighting.kind == "tag" and not is_placeholder(sighting.extra["name"])


def _spoken_votes(lines: Sequence[_Line], index: int) -> Iterator[tuple[StoredSighting, str, float]]:
    event, speaker = lines[index]
    for named in event.extra.get("names", ()):
        before, after = _other(lines[index::-1]), _other(lines[index:])
        if all(_is_named_tag(subject) for subject in (speaker, before, after) if subject):
            return  # No vote could outweigh their tags.
        # "Thanks, Nora" in the middle of a turn is as likely to hand over as to reply.
        opens_turn = index == 0 or not _same(lines[index - 1].speaker, speaker)
        use = "addressed" if named["use"] == "answered" and not (before and opens_turn) else named["use"]
        for subject, weight in zip((speaker, before, after), WEIGHTS[use], strict=True):
            if subject and weight:
                yield subject, named["name"], weight


def _other(lines: Sequence[_Line]) -> StoredSighting | None:
    """Going away from the first of these lines: whoever else speaks, within two lines and with no long silence."""
    for near, far in pairwise(lines[:3]):
        first, second = sorted((near.event, far.event), key=lambda event: event.at)
        if first.end > first.start and second.at - first.at - (first.end - first.start) > REPLY_SECONDS:
            return None
        if not _same(lines[0].speaker, far.speaker):
            return far.speaker
    return None


def _same(one: StoredSighting | None, other: StoredSighting | None) -> bool:
    def who(sighting: StoredSighting | None) -> object:
        if sighting is None or sighting.kind == "tag":
            return sighting and sighting.extra["name"].casefold()
        return sighting.clip_id, sighting.extra.get("speaker", -sighting.id)

    return who(one) == who(other)


def _captioned(
    event: StoredMemory, named: dict[str, Any], sightings: Sequence[StoredSighting]
) -> StoredSighting | None:
    """Each of several captions names the face over it. A lone one names whoever leads the frame, or is talking."""
    faces = {s.id: s for s in sightings if s.kind == "face"}
    shown = {face.id: pose for face in faces.values() if (pose := face.pose_at(event.extra["frame_time"]))}
    x, y = named.get("x"), named.get("y")
    over = {
        face: math.hypot(pose.x - x, pose.y - y)
        for face, pose in shown.items()
        if x and y and pose.x and pose.y and pose.y < y and abs(pose.x - x) <= CAPTION_REACH
    }
    if len(event.extra["names"]) > 1:
        return faces[min(over, key=over.__getitem__)] if over else None
    if leader := leading(shown):
        return faces[leader]
    talk = dict.fromkeys(shown, 0.0)
    for voice in sightings:
        if voice.kind == "voice" and voice.start < event.end and event.start < voice.end:
            for face, weight in talking_faces(voice, [faces[face] for face in shown]).items():
                talk[face] += weight
    for candidates in ([face for face, weight in talk.items() if weight >= CAPTION_WEIGHT], list(over)):
        if len(candidates) == 1:
            return faces[candidates[0]]
    return None
