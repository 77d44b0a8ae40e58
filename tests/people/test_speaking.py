import json

import numpy as np
import pytest

from seenit.media.recording import Recording
from seenit.observations import LIPS_MARGIN, LIPS_RATE, Lips, Pose
from seenit.people.speaking import talking_faces
from seenit.perceive.faces import sightings
from seenit.store.sightings import StoredSighting
from tests.filming import film, syllables
from tests.scripted import BEN_CLOCKS, NARRATOR, NORA_HELLO, Colours, Squares

LEAST_FOR_A_LINK = 0.6


def stored(number, kind, start, end, extra):
    return StoredSighting(number, kind, 1, start, end, 0, True, None, json.loads(json.dumps(extra)))


def turn(start, end):
    return stored(99, "voice", start, end, {})


def faces_in(path):
    """Numbered from left to right."""
    (clip,) = Recording(path).clips(with_frames=True, with_glimpses=True)
    found = sorted(sightings(Squares(), Colours, clip.frames, clip), key=lambda face: face.extra["poses"][0].x)
    return [stored(number, "face", face.start, face.end, face.extra) for number, face in enumerate(found)]


def made_up_face(number, start, end, *, noise=0.0, lag=0.0, size=0.4):
    """A speaker's face, whose lips are read with this much noise against a signal of 1."""
    times = start + np.arange(-LIPS_MARGIN, (end - start) * LIPS_RATE + LIPS_MARGIN) / LIPS_RATE
    opening = syllables(times[LIPS_MARGIN:-LIPS_MARGIN])
    opening = (opening - opening.mean()) / opening.std() + np.random.default_rng(0).normal(0, noise, len(opening))
    lips = Lips(start, (20 * opening).round().tolist(), (100 * syllables(times - lag) - 50).round().tolist())
    return stored(number, "face", start, end, {"poses": [Pose(start, size, 1)], "lips": lips})


@pytest.mark.parametrize(
    ("faces", "speaker"), [("red", 0), ("red, green silent", 0), ("blue mouthing, red nodding, green silent", 1)]
)
def test_the_face_in_step_with_the_sound_gets_a_vote_for_each_second(tmp_path, faces, speaker):
    seen = faces_in(film(tmp_path / "a.mp4", (NORA_HELLO, faces)))
    assert talking_faces(turn(0.3, 2.7), seen) == {speaker: pytest.approx(2.4, abs=0.1)}


@pytest.mark.parametrize("faces", ["red silent", "red mouthing", "red silent nodding", "red mouthing, green silent"])
def test_a_voice_off_screen_votes_for_no_one(tmp_path, faces):
    assert talking_faces(turn(0.3, 2.7), faces_in(film(tmp_path / "a.mp4", (NARRATOR, faces)))) == {}


@pytest.mark.parametrize(("rate", "late"), [(10, -0.12), (15, 0.12), (25, -0.18), (30, 0.18), (60, 0)])
def test_the_frame_rate_and_a_small_lag_do_not_matter(tmp_path, rate, late):
    seen = faces_in(
        film(tmp_path / "a.mp4", (NORA_HELLO, "green mouthing, red"), seconds=5, rate=rate, sound_late_by=late)
    )
    assert talking_faces(turn(0.3, 4.7), seen) == {1: pytest.approx(4.4, abs=0.1)}


@pytest.mark.parametrize(("rate", "speakers"), [(6, {1}), (1, set())])
def test_a_low_frame_rate_needs_a_long_turn_and_a_slide_show_says_nothing(tmp_path, rate, speakers):
    seen = faces_in(film(tmp_path / "a.mp4", (NORA_HELLO, "green mouthing, red"), rate=rate, seconds=10))
    assert set(talking_faces(turn(0.3, 9.7), seen)) == speakers


@pytest.mark.parametrize(("line", "sound"), [(None, True), (NORA_HELLO, False)])
def test_without_sound_no_lips_are_kept(tmp_path, line, sound):
    (face,) = faces_in(film(tmp_path / "a.mp4", (line, "red"), sound=sound))
    assert list(face.extra) == ["poses"]


def test_a_face_from_version_0_1_loads_and_casts_no_vote():
    face = stored(1, "face", 0, 3, {"poses": [[0, 0.5, 1, None], [0.2, 0.5, 1, 0.02]]})
    assert (face.poses[1].size, face.poses[1].x, face.poses[1].y) == (0.5, None, None)
    assert talking_faces(turn(0, 3), [face]) == {}


def test_a_pose_says_where_the_face_is(tmp_path):
    seen = faces_in(film(tmp_path / "a.mp4", (NORA_HELLO, "red, green")))
    centres = [(face.poses[0].x, face.poses[0].y) for face in seen]
    assert np.array(centres) == pytest.approx(np.array([(0.25, 100 / 240), (0.75, 100 / 240)]), abs=0.01)


def test_a_syllable_or_a_turn_elsewhere_says_nothing():
    assert talking_faces(turn(0, 0.3), [made_up_face(1, 0, 3)]) == {}
    assert talking_faces(turn(5, 8), [made_up_face(1, 0, 3)]) == {}


def test_a_weak_match_is_doubtful_until_it_has_lasted():
    brief, longer, long = (talking_faces(turn(0, end), [made_up_face(1, 0, end, noise=2.6)]) for end in (1, 3, 8))
    assert brief == {}
    assert 0 < longer[1] < LEAST_FOR_A_LINK
    assert long == {1: 8}


def test_faces_share_the_moments_in_which_they_are_seen_together_and_no_others():
    assert talking_faces(turn(0, 4), [made_up_face(1, 0, 4), made_up_face(2, 0, 4)]) == {1: 2, 2: 2}
    assert talking_faces(turn(0, 4), [made_up_face(1, 0, 2), made_up_face(2, 2, 4)]) == {1: 2, 2: 2}


def test_a_lag_seen_earlier_in_the_clip_is_expected_again():
    brief = made_up_face(1, 10, 12, noise=1.2, lag=0.16)
    assert talking_faces(turn(10, 12), [brief]).get(1, 0) < LEAST_FOR_A_LINK
    assert talking_faces(turn(10, 12), [made_up_face(2, 0, 5, lag=0.16), brief]) == {1: 2}


def test_a_small_face_needs_more_evidence():
    assert talking_faces(turn(0, 2), [made_up_face(1, 0, 2, noise=1.8)]) == {1: 2}
    assert talking_faces(turn(0, 2), [made_up_face(1, 0, 2, noise=1.8, size=0.05)]).get(1, 0) < LEAST_FOR_A_LINK


def test_two_people_side_by_side_each_get_their_own_voice(memory, tmp_path):
    shots = (
        (NORA_HELLO, "red, green mouthing"),
        (BEN_CLOCKS, "red silent, green"),
        (NARRATOR, "red silent, green silent"),
    )
    memory.watch(film(tmp_path / "a.mp4", *shots))
    assert sorted((person.faces, person.voices) for person in memory.people()) == [(0, 1), (1, 1), (1, 1)]
