"""`people add`: someone from a photo or a recording, under the name that the user gives."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from seenit.errors import InputError
from seenit.memorize.writer import Writer
from seenit.models.roles import Models
from seenit.observations import LEADING_RATIO, Sighting
from seenit.people import corrections, naming
from seenit.people.grouping import group
from seenit.people.linking import RULES
from seenit.people.matching import Matcher, unstored
from seenit.people.roster import Roster
from seenit.people.speaking import talking_faces
from seenit.perceive import probe
from seenit.sources.files import printable
from seenit.store import Store
from seenit.store.sightings import StoredSighting

# Whoever is meant speaks for at least this share of a recording's speech.
LEAST_SHARE = 0.75


def enrol(store: Store, models: Models, roster: Callable[[], Roster], name: str, path: Path) -> None:
    name = corrections.tidy_name(name)
    clip = probe.first_clip(path, with_frames=True)
    face = _main_face(models, probe.sightings(models, clip, "faces"), path)
    voice = _main_voice(models, probe.sightings(models, clip, "voices"), face, path)
    if not (found := {kind: own for kind, own in (("face", face), ("voice", voice)) if own}):
        raise InputError(f"{path}: no face or voice in it is clear enough to know someone by")
    matchers = {kind: Writer(store, models).matcher(kind) for kind in found}
    with store.writing():
        known = roster()
        source_id = store.sources.add(printable(path), "enrolment", now := time.time())
        clip_id = store.sources.put_clip(source_id, 0, clip.start, clip.end)
        store.sources.finish(source_id, [f"{kind}s" for kind in found])
        matches = {kind: matchers[kind].recognize(own) for kind, own in found.items()}
        # Whoever the user has given another name is someone else, however alike: sisters are enrolled in turn.
        others = [
            p
            for p in known.people_of(filter(None, matches.values()))
            if p in known.given and not naming.fits(known.label(p), name)
        ]
        matches = {
            kind: None if entity and known.person_of(entity) in others else entity for kind, entity in matches.items()
        }
        added = [_placed(store, matchers[kind], matches[kind], clip_id, own, now) for kind, own in found.items()]
        matched = known.people_of(filter(None, matches.values()))
        theirs = [part for person in matched for part in corrections.parts(store, known, person)]
        namesake = _namesake(known, name, matched, list(found))
        parties = [corrections.parts(store, known, namesake)] if namesake else []
        parties.append(added + [part for part in theirs if part[0] not in dict(added)])
        given = known.given.get(namesake or next(iter(matched), 0))
        if given and given.name and len(naming.words(given.name)) > len(naming.words(name)):
            name = given.name
        summary = f"Added {name} from {path.name}"
        summary += "".join(f", as someone other than {corrections.called(known, p)}, whom it matches" for p in others)
        store.corrections.add("add", summary, parties, name=name, replaces=given, source_id=source_id)


def _placed(
    store: Store, matcher: Matcher, entity: int | None, clip_id: int, own: list[Sighting], at: float
) -> tuple[int, list[int]]:
    ids = [store.sightings.add(clip_id, sighting, at, matcher.model) for sighting in own]
    if entity is None:
        return matcher.found(ids), ids
    store.entities.assign(ids, entity)
    store.entities.recount([entity])
    return entity, ids


def _namesake(roster: Roster, name: str, matched: list[int], kinds: list[str]) -> int | None:
    """The one person who bears this name, if the user gave it or they lack such a face or voice to differ by."""
    bearers = [person for person in roster.people() if naming.words(person.name or "") == naming.words(name)]
    if len(bearers) != 1 or bearers[0].id in matched:
        return None
    has = {"face": bearers[0].faces, "voice": bearers[0].voices}
    return bearers[0].id if bearers[0].id in roster.given or not any(has[kind] for kind in kinds) else None


def _main_face(models: Models, tracks: list[Sighting], path: Path) -> list[Sighting]:
    if not (tracks := [track for track in tracks if track.clear]):
        return []
    times = [{pose.time for pose in track.extra["poses"]} for track in tracks]
    apart = np.array([[not one.isdisjoint(other) for other in times] for one in times])
    faces = [[tracks[i] for i in members] for members in group(unstored(tracks), apart, models.scale("faces"))]
    first, *others = sorted(faces, key=probe.prominence, reverse=True)
    if others and probe.prominence(first) < LEADING_RATIO * probe.prominence(others[0]):
        raise InputError(f"{path}: it shows {len(faces)} people; crop or cut it to the one who is meant")
    return first


def _main_voice(models: Models, turns: list[Sighting], face: list[Sighting], path: Path) -> list[Sighting]:
    """Beside a face, only the voice that it speaks with: another may be behind the camera."""
    if not (turns := [turn for turn in turns if turn.clear]):
        return []
    apart = np.zeros((len(turns), len(turns)), bool)
    voices = [[turns[i] for i in members] for members in group(unstored(turns), apart, models.scale("voices"))]
    if face:
        tracks = [StoredSighting.standing_for(track, number) for number, track in enumerate(face, 1)]
        votes = [
            sum(sum(talking_faces(StoredSighting.standing_for(turn, 0), tracks).values()) for turn in own)
            for own in voices
        ]
        return voices[int(np.argmax(votes))] if max(votes) >= RULES["lips"].least else []
    first = max(voices, key=probe.seconds)
    if models.scale("voices").doubt and probe.seconds(first) < LEAST_SHARE * probe.seconds(turns):
        raise InputError(f"{path}: {len(voices)} people speak in it; cut it to the one who is meant")
    return first
