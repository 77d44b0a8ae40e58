import pytest

from seenit import UsageError


def said(memory, *refs):
    """Three to a minute, so that there are ties in time."""
    items = [
        {"text": f"Line {n}.", "speaker": ("Nora", "Ben")[n % 2], "at": f"2026-03-02T08:{n // 3:02}", "ref": n}
        for n in refs
    ]
    memory.remember([item | {"source": "ab"[item["ref"] % 5 == 0]} for item in items], facts=False)


def paged(memory, **options):
    events, past = [], None
    while page := memory.timeline(limit=2, past=past, **options):
        assert len(page) <= 2
        events, past = events + page, page[-1].id
    return events


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    "filters",
    [{}, {"person": "Nora"}, {"source": "a"}, {"after": "2026-03-02T08:01", "before": "2026-03-02T08:04"}],
)
def test_pages_add_up_to_the_whole(memory, filters, newest_first):
    said(memory, *range(7, 15))
    said(memory, *range(7))
    whole = memory.timeline(**filters)
    assert len(whole) > 4
    assert paged(memory, newest_first=newest_first, **filters) == (whole[::-1] if newest_first else whole)


def test_a_sense_keeps_its_own_events(memory, chat):
    memory.watch(chat)
    whole = memory.timeline()
    for sense in ("speech", "scene", "screen"):
        assert paged(memory, sense=sense) == [event for event in whole if event.sense == sense] != []


def test_new_events_do_not_shift_the_next_page(memory):
    said(memory, 1, 2, 3, 4)
    first = memory.timeline(newest_first=True, limit=2)
    said(memory, 6, 7)
    assert [event.ref for event in memory.timeline(newest_first=True, past=first[-1].id)] == [2, 1]


def test_paging_goes_on_from_where_an_erased_event_was(memory):
    said(memory, 1, 2, 3, 4, 6)
    erased = memory.timeline()[2].id
    memory._store.memories.remove_each([erased])
    assert [event.ref for event in memory.timeline(past=erased)] == [4, 6]
    assert [event.ref for event in memory.timeline(past=erased, newest_first=True)] == [2, 1]


@pytest.mark.parametrize(
    "wrong", [{"sense": "smell"}, {"limit": 0}, {"limit": 10**30}, {"limit": "2"}, {"past": 0}, {"past": 10**30}]
)
def test_a_bad_page_is_a_wrong_call(memory, wrong):
    said(memory, 1)
    with pytest.raises(UsageError, match=next(iter(wrong))):
        memory.timeline(**wrong)
