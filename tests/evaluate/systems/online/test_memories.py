from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenit.arrays import unit
from seenit.evaluate.systems.online.flash_vstream import Clusters, StarMemory, Synopsis
from seenit.evaluate.systems.online.ma_lmm import MemoryBank
from seenit.evaluate.systems.online.moviechat import SparseMemory, Timeline
from seenit.evaluate.systems.online.system import Slot

SHAPE = (16, 6)
SMALL = [
    (lambda: SparseMemory(short=5, merged=2, long=4, shown=6), 6),
    (lambda: MemoryBank(4), 4),
    (lambda: StarMemory(clusters=4, abstract=3, retrieved=2, buffer=6), 1 + 4 + 2 + 1),
]


def noise(seed, length):
    return np.random.default_rng(seed).normal(size=(length, *SHAPE)).astype(np.float32)


def videos(least=1, most=24):
    return st.builds(noise, st.integers(0, 999), st.integers(least, most))


def slots(grids):
    return [Slot(time, grid) for time, grid in enumerate(grids)]


def filled(memory, grids):
    for slot in slots(grids):
        memory.add(slot)
    return memory


def grids_of(recalled):
    return np.stack([slot.grid for slot in recalled])


@pytest.mark.parametrize(("make", "most"), SMALL)
@given(videos())
def test_recall_is_bounded_and_neither_changes_the_memory_nor_is_changed_by_later_frames(make, most, video):
    memory, half = filled(make(), video[: len(video) // 2 + 1]), len(video) // 2 + 1
    early = memory.recall()
    for slot in slots(video)[half:]:
        memory.add(slot)
    assert len(memory.recall()) <= most
    assert grids_of(memory.recall()).shape[1:] == SHAPE
    assert np.array_equal(grids_of(memory.recall()), grids_of(filled(make(), video).recall()))
    assert np.array_equal(grids_of(early), grids_of(filled(make(), video[:half]).recall()))


@pytest.mark.parametrize("make", [make for make, _ in SMALL])
def test_a_still_picture_is_recalled_as_it_is(make):
    assert np.allclose(grids_of(filled(make(), np.full((30, *SHAPE), 3, np.float32)).recall()), 3)


@given(videos(2), st.integers(1, 6))
def test_moviechat_averages_the_most_alike_neighbours_each_time(video, size):
    expected = list(video)
    while len(expected) > size:
        directions = unit(np.stack(expected))
        at = (directions[:-1] * directions[1:]).sum(-1).mean(-1).argmax()
        expected[at : at + 2] = [(expected[at] + expected[at + 1]) / 2]
    assert np.allclose(grids_of(Timeline(*slots(video)).shrink(size)), expected)


@given(videos())
def test_moviechat_keeps_its_buffers_bounded_and_its_order_and_ends_on_the_current_frame(video):
    memory = filled(SparseMemory(short=5, merged=2, long=4, shown=6), video)
    assert len(memory.short) <= 5
    assert len(memory.long.slots) == min(4, 2 * max(0, (len(video) - 3) // 3))
    times = [slot.time for slot in memory.recall()]
    assert times == sorted(times)
    assert np.array_equal(memory.recall()[-1].grid, video[-1])


@given(videos())
def test_ma_lmm_holds_at_each_place_the_means_of_unbroken_runs_that_cover_every_frame(video):
    bank = filled(MemoryBank(4), video)
    assert (bank.weights.sum(0) == len(video)).all()
    for place, weights in enumerate(bank.weights.T.astype(int)):
        runs = np.split(video[:, place], weights.cumsum()[:-1])
        assert np.allclose(grids_of(bank.recall())[:, place], [run.mean(0) for run in runs], atol=1e-5)


@given(videos(5, 5), st.lists(st.integers(0, 3), min_size=SHAPE[0], max_size=SHAPE[0]))
def test_ma_lmm_merges_the_most_alike_neighbours_of_each_place_apart(video, alike):
    for place, at in enumerate(alike):
        video[at + 1, place] = 2 * video[at, place]
    assert filled(MemoryBank(4), video).weights.argmax(0).tolist() == alike


@given(videos())
def test_flash_vstream_clusters_conserve_weight_and_the_sum_of_frames(video):
    clusters = filled(Clusters(4), video)
    assert sum(clusters.weights) == len(video)
    assert np.allclose(np.tensordot(clusters.weights, grids_of(clusters.centres), 1), video.sum(0), atol=1e-4)


@given(videos(5))
def test_flash_vstream_takes_the_clustering_with_the_least_weighted_error(video):
    before = filled(Clusters(4), video[:-1])
    points, weights = np.array([*grids_of(before.centres), video[-1]]), np.array([*before.weights, 1])

    def error(centres):
        return weights @ np.square(points[:, None] - centres).sum((2, 3)).min(1)

    options = [
        [*np.delete(points, pair, 0), np.average(points[pair], 0, weights[pair])]
        for pair in map(list, combinations(range(5), 2))
    ]
    assert error(grids_of(filled(Clusters(4), video).centres)) == pytest.approx(min(map(error, options)), rel=1e-4)


@given(videos(4, 4))
def test_flash_vstream_retrieves_the_longest_scenes_in_full_and_ends_on_the_current_frame(scenes):
    memory = StarMemory(clusters=4, abstract=3, retrieved=2)
    recalled = filled(memory, scenes.repeat([2, 7, 5, 1], 0)).recall()
    assert np.array_equal(grids_of(recalled[-3:]), scenes[1:])
    corners = scenes.reshape(4, 4, 4, -1)[:, :2, :2].mean((1, 2))
    assert np.allclose(grids_of(recalled[1:5])[:, [0, 1, 4, 5]], corners[:, None], atol=1e-5)


def test_flash_vstream_moves_each_abstract_token_a_fifth_of_the_way_to_what_it_attends_to():
    first, second = np.eye(2, 400, dtype=np.float32)
    synopsis = Synopsis(2)
    for token in (first, second, 6 * second, 11 * first):
        synopsis.add(token)
    assert np.allclose(synopsis.tokens(), [3 * first, 2 * second], atol=1e-5)
