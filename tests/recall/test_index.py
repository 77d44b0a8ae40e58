import random

import numpy as np
import pytest

from seenit import Memory
from seenit.recall import spaces
from seenit.recall.index import Index

WORDS = ["tea", "ladder", "shed", "bus", "key", "roof"]


@pytest.mark.parametrize("seed", range(3))
def test_a_reader_that_has_followed_changes_finds_what_a_new_one_does(memory, configure, monkeypatch, seed):
    monkeypatch.setattr(spaces, "FULL_PART", 4)
    chance, store = random.Random(seed), memory._store

    def add():
        memory.remember(
            {
                "text": f"I like the {' '.join(chance.sample(WORDS, 2))}{chance.choice('.?')}",
                "speaker": chance.choice(("Nora", "Ben")),
                "source": chance.choice("ab"),
                "at": f"2026-03-02T08:{chance.choice((10, 10, 11, 40))}",
            }
            for _ in range(chance.randrange(1, 4))
        )

    def remove():
        store.memories.remove_each(hit.id for hit in memory.timeline()[1:] if chance.random() < 0.6)

    def move():
        source = chance.choice(store.sources.all())
        store.sources.set_beginning(source.id, source.began_at + 600)

    with Memory(config=configure()) as follower:
        for change in (add, add, *chance.choices((add, add, add, remove, move), k=12)):
            change()
            with Memory(config=configure()) as newcomer:
                for query in ("tea ladder", "Which key does Nora like?"):
                    assert follower.search(query, 50) == newcomer.search(query, 50) != []
            (fresh := Index(store)).refresh()
            for name in ("ids", "at", "conversation", "previous", "next"):
                assert np.array_equal(getattr(follower._searcher._index, name), getattr(fresh, name))
