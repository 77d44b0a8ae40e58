"""The faces and voices in a photo or a short recording that the user holds up, to enrol or to look for."""

from collections import defaultdict
from itertools import islice
from pathlib import Path

from seenit.errors import InputError
from seenit.media.clips import Clip
from seenit.media.photo import open_photo
from seenit.media.recording import Recording
from seenit.models.roles import Models
from seenit.observations import Sighting
from seenit.perceive.perceiver import ROLES, Perceiver


def first_clip(path: Path, *, with_frames: bool) -> Clip:
    """Half a minute is plenty to know someone by."""
    try:
        if not path.is_file():
            raise InputError("not a file" if path.exists() else "no such file")
        media = open_photo(path) or Recording(path)
        (clip,) = islice(media.clips(with_frames=with_frames, with_glimpses=with_frames), 1)
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return clip


def sightings(models: Models, clip: Clip, sense: str) -> list[Sighting]:
    if not (clip.frames if sense == "faces" else clip.sound is not None):
        return []
    models.prepare(ROLES[sense])
    return Perceiver(models).perceive(clip, frozenset({sense})).sightings


def speakers(turns: list[Sighting]) -> list[list[Sighting]]:
    """Each speaker's turns, with whoever spoke longest first."""
    found = defaultdict(list)
    for turn in turns:
        found[turn.extra["speaker"]].append(turn)
    return sorted(found.values(), key=lambda own: -seconds(own))


def seconds(own: list[Sighting]) -> float:
    return sum(sighting.end - sighting.start for sighting in own)


def prominence(tracks: list[Sighting]) -> float:
    """Whoever a picture is of is large, near its middle, and there for long."""
    return sum(pose.size * (1 - 1.5 * abs(pose.x - 0.5)) for track in tracks for pose in track.extra["poses"])
