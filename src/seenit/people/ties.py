"""What goes with what in a clip: who spoke, who and what was in the frame, and the votes for links.

Ties are made from stored observations alone, so they come out the same in whatever order the senses ran.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from seenit.observations import SPEAKER, TOLD_PLACE, Event
from seenit.people.anchors import found_again
from seenit.people.linking import lone_faces
from seenit.people.name_votes import vote_names
from seenit.people.speaking import talking_faces
from seenit.store import Store
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting

# Words are a turn's if it covers this share of them, and this many times what any other speaker's turns do.
LEAST_COVER, SPEAKER_LEAD = 0.3, 1.5
# A shorter overlap of two turns may be one voice, split in the wrong place.
AT_ONCE_SECONDS = 0.5
# A face that is there but not in step is voted against. Lips fall into step by chance for about 0.04 votes a second,
# which would otherwise add up to a link with a narrator.
AGAINST_A_SECOND, AGAINST_SECONDS = 0.08, 5
# Whoever speaks comes first among a memory's people, then faces by size, then those only named.
SPEAKER_WEIGHT, NAMED_WEIGHT = 1, 0
# A told place comes first. The one that was seen is tied too, since a photo is matched against that.
PLACE_WEIGHTS = {TOLD_PLACE: 2, "place": 1}

Kinds = Mapping[str, Sequence[StoredSighting]]


def tie_clip(store: Store, clip_id: int) -> None:
    kinds: dict[str, list[StoredSighting]] = defaultdict(list)
    for sighting in store.sightings.in_clip(clip_id):
        kinds[sighting.kind].append(sighting)
    store.sightings.untie(clip_id, "mentions")
    for memory in store.memories.in_clip(clip_id):
        _mention(store, memory, kinds)
    if store.sources.is_imported(clip_id):
        return  # Its sightings last the whole clip, so being there together says nothing.
    faces = kinds["face"]
    for voice in kinds["voice"]:
        store.sightings.set_votes(voice, "tag", {tag.id: max(0, _overlap(voice, tag)) for tag in kinds["tag"]})
        store.sightings.set_votes(voice, "paper", lone_faces(voice, faces))
        if any("lips" in face.extra for face in faces):  # A face from format 1 has votes, but no lips to vote again by.
            store.sightings.set_votes(voice, "lips", _against(voice, faces) | talking_faces(voice, faces))
    for kind in ("face", "voice", "object"):
        for one, other in combinations(kinds[kind], 2):
            if _at_once(one, other):
                store.sightings.set_apart(one.id, other.id)
    vote_names(store, clip_id)


def _against(voice: StoredSighting, faces: Sequence[StoredSighting]) -> dict[int, float]:
    return {face.id: -AGAINST_A_SECOND * min(max(0, _overlap(voice, face)), AGAINST_SECONDS) for face in faces}


def _mention(store: Store, memory: StoredMemory, kinds: Kinds) -> None:
    ties = {sighting.id: (role, weight) for sighting, role, weight in _mentions(memory, kinds)}
    subjects = [found_again(moment, kinds[moment[1]]) for moment in memory.extra.get("who", ())]
    slots = {subject.id: number for number, subject in enumerate(subjects) if subject}
    if not memory.written and not memory.sense and SPEAKER in memory.text:
        slots = {sighting: 0 for sighting, (role, _) in ties.items() if role == "speaker"}
    subject_ties = {sighting: ("subject", SPEAKER_WEIGHT / (2 + number)) for sighting, number in slots.items()}
    for sighting, (role, weight) in (subject_ties | ties).items():
        store.sightings.mention(memory.id, sighting, role, weight, slots.get(sighting))


def _mentions(memory: StoredMemory, kinds: Kinds) -> Iterator[tuple[StoredSighting, str, float]]:
    time = memory.extra.get("frame_time", (memory.start + memory.end) / 2)
    for kind, weight in PLACE_WEIGHTS.items():
        if place := next((each for each in reversed(kinds[kind]) if each.start <= time <= each.end), None):
            yield place, "place", weight
    if memory.sense and memory.written and (memory.extra["who"] or "frame_time" not in memory.extra):
        return  # It is about those in its slots, whoever else was there.
    if "frame_time" in memory.extra:
        yield from ((face, "seen", pose.size) for face in kinds["face"] if (pose := face.pose_at(time)))
        shown = (each for each in kinds["object"] if each.start == time)
        yield from ((each, "object", 1) for each in shown if each.extra["thing"] == memory.extra.get("thing"))
        return
    event = memory.extra.get("stated_in", memory.id)
    tag = next((tag for tag in kinds["tag"] if tag.extra["event"] == event), None)
    if memory.extra.get("spoken", True) and (speaker := tag or voice_of(memory, kinds["voice"])):
        yield speaker, "speaker", SPEAKER_WEIGHT
    for mention in kinds["mention"]:
        if (
            mention.extra["event"] in memory.extra.get("cites", [event])
            and mention.extra["name"].casefold() in memory.text.casefold()
        ):
            yield mention, "named", NAMED_WEIGHT


def voice_of(memory: StoredMemory | Event, voices: Sequence[StoredSighting]) -> StoredSighting | None:
    speakers: dict[object, list[StoredSighting]] = defaultdict(list)
    for voice in voices:
        if _overlap(voice, memory) > 0:
            speakers[voice.extra.get("speaker", -voice.id)].append(voice)
    covers = sorted(((sum(_overlap(voice, memory) for voice in turns), n) for n, turns in enumerate(speakers.values())))
    (second, _), (best, number) = [(0.0, 0), (0.0, 0), *covers][-2:]
    if best <= max(LEAST_COVER * (memory.end - memory.start), SPEAKER_LEAD * second):
        return None
    return max(list(speakers.values())[number], key=lambda voice: _overlap(voice, memory))


def _at_once(one: StoredSighting, other: StoredSighting) -> bool:
    if one.kind == "face":
        return not {pose.time for pose in one.poses}.isdisjoint(pose.time for pose in other.poses)
    return one.start == other.start if one.kind == "object" else _overlap(one, other) >= AT_ONCE_SECONDS


def _overlap(one: StoredSighting, other: StoredSighting | StoredMemory | Event) -> float:
    return min(one.end, other.end) - max(one.start, other.start)
