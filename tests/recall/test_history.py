import pytest

from seenit import UsageError
from seenit.recall import history
from tests.recall.test_claims import MOVED, SHED, VASE, tell


def on_day(memory, day):
    """The history of that day's fact, as the days of its parts."""
    fact = next(hit for hit in memory.search("key", 50, source=f"day {day}") if not hit.sense)
    found = memory.history(fact.id)
    assert found.fact.id == fact.id
    parts = found.evidence, found.earlier, found.later, found.contradicted_by
    return [[hit.at.day for hit in part] for part in parts]


def test_changes_are_followed_both_ways(memory):
    tell(memory, VASE, VASE, MOVED, "I moved the key to the attic.")
    assert on_day(memory, 1)[::2] == [[1, 2], [3, 4]]
    assert on_day(memory, 3)[::2] == [[3], [4]]
    assert on_day(memory, 4)[1:] in ([[1, 3], [], []], [[2, 3], [], []])


def test_a_contradiction_replaces_nothing(memory):
    tell(memory, VASE, SHED)
    assert (on_day(memory, 1), on_day(memory, 2)) == ([[1], [], [], [2]], [[2], [], [], [1]])


def test_what_holds_again_was_not_replaced_by_what_came_before_it(memory):
    tell(memory, VASE, MOVED, VASE)
    assert on_day(memory, 1) == [[1, 3], [], [2], []]
    assert on_day(memory, 3) == [[1, 3], [], [], [2]]


def test_of_many_repeats_the_first_and_the_latest_are_listed(memory, monkeypatch):
    monkeypatch.setattr(history, "MOST_LISTED", 4)
    tell(memory, *[VASE] * 8)
    assert on_day(memory, 3)[0] == [1, 3, 7, 8]


def test_an_event_has_no_history(memory):
    tell(memory, VASE)
    with pytest.raises(UsageError, match="no fact"):
        memory.history(memory.timeline()[0].id)
