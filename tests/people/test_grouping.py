from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seenit.arrays import unit
from seenit.likeness import Scale, agglomerate
from seenit.observations import Sighting
from seenit.people.grouping import group
from seenit.people.matching import Matcher
from seenit.store import Store
from seenit.store.database import IN_MEMORY
from seenit.store.sightings import Sample

SCALE = Scale(0.5, 0.2)


def at(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], np.float32)


def grouped(*samples):
    return sorted(map(sorted, group(samples, np.zeros((len(samples),) * 2, bool), SCALE)))


def turn(degrees, clip, *, certainty=0.85, clear=True, source=None, companion=None):
    return Sample(at(degrees), certainty, clear, source or clip, clip, companion=companion)


def watched(vectors, clear=None, scale=SCALE):
    """The sets of indexes that end up together, after one clip each."""
    store, ids = Store(IN_MEMORY), {}
    for index, vector in vectors:
        clip = store.sources.put_clip(store.sources.add("", "audio", 0), 0, 0, 1)
        sighting = Sighting("voice", 0, 1, vector, clear is None or index in clear, b"")
        ids[store.sightings.add(clip, sighting, 0, "model")] = index
        Matcher(store, "voice", "model", scale).revise(clip)
    entities = store.entities.means("voice", "model")[0]
    return {frozenset(ids[member.id] for member in store.entities.members([entity])) for entity in entities}


@given(st.integers(0, 10_000), st.integers(2, 14))
def test_agglomeration_stops_only_when_no_two_groups_may_join_and_never_joins_what_is_forbidden(seed, size):
    random = np.random.default_rng(seed)
    margins = random.normal(0, 1, (size, size))
    margins[random.random((size, size)) < 0.05] = -np.inf
    margins, weights = margins + margins.T, random.uniform(0.2, 1, size)
    groups = agglomerate(margins, weights, lambda one, other: 0 * one * other)
    assert sorted(index for members in groups for index in members) == list(range(size))
    assert all(margins[pair] > -np.inf for members in groups for pair in combinations(members, 2))
    assert all(weights[a] @ margins[np.ix_(a, b)] @ weights[b] < 1e-4 for a, b in combinations(groups, 2))


@given(st.permutations(range(18)), st.integers(0, 20))
def test_the_order_of_watching_does_not_change_who_is_who(order, seed):
    """A third of the pairs within one voice fall under the threshold, so matching without revision would differ."""
    random = np.random.default_rng(seed)
    vectors = unit(np.eye(256)[np.arange(18) % 3] + random.normal(0, 0.06, (18, 256)))
    assert watched((index, vectors[index]) for index in order) == {frozenset(range(n, 18, 3)) for n in range(3)}


def test_an_early_match_is_taken_back_when_later_samples_tell_otherwise():
    assert watched(enumerate(map(at, (0, 55)))) == {frozenset({0, 1})}
    assert watched(enumerate(map(at, (0, 55, -15, 80, -20, 85)))) == {frozenset({0, 2, 4}), frozenset({1, 3, 5})}


def test_a_poor_sample_founds_nobody_but_joins_someone_met_later():
    assert watched([(0, at(0))], clear=()) == set()
    assert watched(enumerate(map(at, (0, 170, 10))), clear=[2]) == {frozenset({0, 2})}


def test_a_short_reply_goes_to_someone_in_the_room_or_to_nobody_when_it_could_be_either():
    def reply(degrees, source):
        return turn(degrees, 3, certainty=0.3, clear=False, source=source)

    assert grouped(turn(0, 1), reply(72, source=1)) == [[0, 1]]
    assert grouped(turn(0, 1), reply(72, source=2)) == [[0]]
    assert grouped(turn(0, 1), turn(100, 2, source=1), reply(50, source=1)) == [[0], [1]]


def test_a_face_joins_doubtful_voices_and_keeps_doubtful_ones_apart():
    assert grouped(turn(0, 1), turn(67, 2)) == [[0], [1]]
    assert grouped(turn(0, 1, companion=7), turn(67, 2, companion=7)) == [[0, 1]]
    assert grouped(turn(0, 1, certainty=0.5), turn(64, 2, certainty=0.5)) == [[0, 1]]
    assert grouped(turn(0, 1, certainty=0.5, companion=7), turn(64, 2, certainty=0.5, companion=8)) == [[0], [1]]
