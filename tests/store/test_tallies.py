"""What a reader holds by block is always what the plain queries give, whatever another connection does meanwhile."""

import math
import random
from contextlib import suppress

import pytest

from seenit.observations import Event
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.store.blocks import BLOCK_SIZE
from seenit.store.scope import Scope
from tests.filming import film
from tests.scripted import NORA_BEES

PRESENCE = """SELECT entity_id, sightings.kind, name, sum(max(1, sightings.end - sightings.start))
    FROM assignments JOIN sightings ON sightings.id = sighting_id JOIN clips ON clips.id = clip_id
    JOIN sources ON sources.id = source_id WHERE at < ? AND sightings.kind != 'place'
    GROUP BY entity_id, source_id ORDER BY min(at), 1, source_id"""
VOTES = """SELECT voice.entity_id, other.entity_id, sum(weight * iif(method = 'model', 0.5, 1)) AS total FROM votes
    JOIN assignments AS voice ON voice.sighting_id = voice_id
    JOIN assignments AS other ON other.sighting_id = votes.sighting_id
    WHERE method != 'paper' AND at < ? GROUP BY 1, 2 HAVING total > 0 ORDER BY 3 DESC, 1, 2"""
NAMES = """SELECT entity_id, name, sum(weight), iif(weight IN (0, 3), NULL, memory_id) FROM name_votes
    JOIN assignments USING (sighting_id) WHERE at < ? GROUP BY 1, 2, 4 ORDER BY min(at), 1, 2, 4"""
KINDS = ("face", "voice", "mention", "place")


class Meddler:
    """Makes every kind of change at random. Its weights add up without rounding."""

    def __init__(self, store, seed):
        self.store, self.db, self.random = store, store.database, random.Random(seed)

    def any(self, table, condition="1"):
        return self.random.choice(self.db.column(f"SELECT id FROM {table} WHERE {condition}") or [0])

    def entity(self, kind):
        known = self.random.random() < 0.8 and self.any("entities", f"kind = '{kind}'")
        return known or self.store.entities.add(kind, "")

    def add_clip(self):
        store, chance = self.store, self.random
        source = (chance.random() < 0.7 and self.any("sources")) or store.sources.add(str(chance.random()), "video", 0)
        clip, at = store.sources.put_clip(source, store.sources.next_clip_number(source), 0, 9), chance.randrange(20)
        event = store.memories.add_event(clip, said := Event("speech", "Hello.", 0, chance.randrange(4)), at)
        for kind in KINDS:
            skipped = chance.choice((0, 0, 0, BLOCK_SIZE // 2))
            self.db.run("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'sightings'", skipped)
            sighting = store.sightings.add_name(kind, clip, said, at + chance.randrange(3), {})
            store.entities.assign([sighting], self.entity(kind))
            store.sightings.mention(event, sighting, "seen", 1, None)
            if kind != "place" and chance.random() < 0.5:
                weight = 0 if kind == "mention" else chance.choice((-1, 0.5, 2, 3))
                store.sightings.vote_name(event, sighting, chance.choice(("Nora", "Nora Li", "Ben")), weight, at)
        self.vote()

    def vote(self):
        turns = [each for each in self.store.sightings.in_clip(self.any("clips")) if each.kind == "voice"]
        if turns and (face := self.any("sightings", "kind = 'face'")):
            method = self.random.choice(("lips", "model", "paper"))
            self.store.sightings.set_votes(turns[0], method, {face: self.random.choice((-0.5, 0, 1, 2))})

    def reassign(self):
        if sighting := self.any("sightings", f"kind = '{(kind := self.random.choice(KINDS))}'"):
            self.store.entities.assign([sighting], self.random.choice((None, self.entity(kind))))

    def fold(self):
        one, other = (self.any("entities", "kind = 'face' AND id IN (SELECT entity_id FROM assignments)") for _ in "12")
        if one != other:
            self.store.entities.fold(one, other)

    def move(self):
        if source := self.any("sources"):
            self.store.sources.set_beginning(source, self.random.randrange(10))

    def rename(self):
        self.store.sources.rename(self.any("sources"), str(self.random.random()))

    def untie(self):
        self.store.sightings.untie(self.any("clips"), self.random.choice(("mentions", "name_votes")))

    def remove(self):
        table = self.random.choice(("sources", "clips", "sightings", "sightings", "memories", "entities"))
        self.db.run(f"DELETE FROM {table} WHERE id = ?", self.any(table))

    def step(self):
        changes = self.vote, self.reassign, self.fold, self.move, self.rename, self.untie, self.remove
        self.random.choice([*[self.add_clip] * 4, *changes])()


def check(store):
    db = store.database
    for before in (15, math.inf, 7, 15):
        assert store.tallies.presence(before) == db.run(PRESENCE, before)
        assert store.tallies.votes({"lips": 1, "model": 0.5}, before) == db.run(VOTES, before)
        assert store.tallies.names(3, before) == db.run(NAMES, before)
    some = frozenset(range(0, 40, 2))
    assert set(store.memories.tied_to(some)) == set(store.memories.ids(Scope(some)))


@pytest.mark.parametrize("seed", range(8))
def test_tallies_follow_every_change(memory, seed):
    meddler = Meddler(writer := Store(memory.path), seed)
    for step in range(120):
        with suppress(InterruptedError), writer.writing():
            meddler.step()
            check(writer)
            if step % 7 == 6:
                raise InterruptedError
        check(memory._store)
        kept, fresh = memory._today(), Roster(writer)
        assert (kept.people(), set(kept.unions.joins)) == (fresh.people(), set(fresh.unions.joins))
        assert kept.as_of(15).people() == Roster(writer, before=15).people()
    assert len(writer.tallies.stamps()) > 5
    writer.database.close()


def test_a_write_that_touches_nobody_keeps_the_roster(memory, chat):
    memory.watch(chat)
    roster = memory._today()
    memory.remember([{"text": "The gutter leaks."}], facts=False)
    assert memory._today() is roster
    memory.name("Nora", "Eleanor")
    assert memory._today() is not roster


def test_a_clip_leaves_the_blocks_of_earlier_sightings_alone(memory, chat, tmp_path):
    memory.watch(chat)
    memory._store.database.run("UPDATE sqlite_sequence SET seq = ? WHERE name = 'sightings'", BLOCK_SIZE)
    earlier = memory._store.tallies.stamps()
    memory.watch(again := film(tmp_path / "again.mp4", (NORA_BEES, "red")))
    assert str(again) in memory.profile("Nora").person.seen_in
    assert memory._store.tallies.stamps().items() > earlier.items()
