"""A made-up year of one household, written straight through the store, for timing and nothing else.

No model perceives any of it. A text's vector is the mean of the default model's vectors of its three phrases.
"""

import io
import math
import random
from collections import defaultdict
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageDraw

from seenit.arrays import unit
from seenit.observations import SPEAKER, Event, Fact, Sighting
from seenit.recall.spaces import embed, space_of
from seenit.senses import SENSES
from seenit.store.facts import Edge
from seenit.times import parse_time

MEMORIES, PEOPLE, RECORDINGS, STREAM_DAYS = 100_000, 500, 1000, 30
HOUSEHOLD, SHARE_OF_EACH, STREAM_SHARE, NAMELESS_SHARE, REPEATED_SHARE = 3, 0.2, 0.3, 0.1, 0.3
IN_STEP_BY_CHANCE = 0.05
STREAM, BEGINNING, DAY, CLIP_SECONDS = "kitchen camera", parse_time("2026-01-01"), 86_400, 30


def listed(text):
    return [phrase.strip() for phrase in text.split(",")]


GIVEN_NAMES = listed("""Nora, Ben, Ida, Tom, Alice, Priya, Omar, Lena, Hugo, Mei, Sam, Rosa, Felix, Aiko, Jonas, Zara,
    Luca, Greta, Idris, Clara, Mateo, Freya, Ravi, Elsa, Kofi""")
SURNAMES = listed("""Li, Okri, Marsh, Novak, Haddad, Berg, Silva, Kaur, Moreau, Tanaka, Walsh, Rossi, Adeyemi, Lund,
    Petrov, Garcia, Khan, Weber, Dunn, Costa, Park, Abara, Quinn""")
DEEDS = listed("""bought, repaired, lost, found, painted, borrowed, sold, cleaned, ordered, returned, moved, broke,
    wrapped, photographed, measured, left, packed, collected, checked, dropped, insured, hid, tested, replaced""")
HABITS = listed("keep, use, clean, store, check, need, share, leave, want, carry")
THINGS = [
    f"{kind} {thing}"
    for kind, thing in product(
        listed("old, new, blue, red, spare, heavy, small, wooden"),
        listed("""bicycle, ladder, kettle, guitar, key, lamp, suitcase, camera, tent, clock, radio, umbrella, laptop,
        drill, teapot, blanket, mirror, printer, toolbox, jacket, telescope, chair, basket, sledge, notebook"""),
    )
]
SETTINGS = listed("""in the garage, at the market, before breakfast, after the concert, on the way to school, upstairs,
    behind the shed, at the office, during the storm, for the wedding, at the station, in the attic, near the harbour,
    after the meeting, for the neighbours, at the library, before the trip, in the garden, at the clinic, by the lake,
    under the stairs, for the school play, at the workshop, after football, in the cellar, for the birthday party""")
ROOMS = listed("kitchen, living room, garden, office, hallway, garage, bedroom, street")
RELATIONS = listed("sister, brother, neighbour, colleague, cousin, friend")


class Household:
    def __init__(self, memory, people=PEOPLE, seed=0):
        self.store, self.random, self.noise = memory._store, random.Random(seed), np.random.default_rng(seed)
        phrases = [*DEEDS, *HABITS, *THINGS, *SETTINGS, *ROOMS]
        self.phrases = dict(zip(phrases, embed(memory._models, "text", phrases), strict=True))
        self.space = space_of(memory._models, "text")
        names = [f"{GIVEN_NAMES[n % len(GIVEN_NAMES)]} {SURNAMES[n % len(SURNAMES)]}" for n in range(people)]
        self.names = [name if n < 20 or self.random.random() > NAMELESS_SHARE else None for n, name in enumerate(names)]
        guests = 1 / np.arange(5, people - HOUSEHOLD + 5)
        self.shares = [SHARE_OF_EACH] * HOUSEHOLD + list(guests / guests.sum() * (1 - HOUSEHOLD * SHARE_OF_EACH))
        self.looks = unit(self.noise.normal(size=(people, 128)))
        self.portraits = [picture(self.random, (96, 96), 1) for _ in range(people)]
        self.frames = [picture(self.random, (160, 90), 3) for _ in range(64)]
        self.entities, self.claims, self.latest_fact, self.count = {}, {}, {}, 0
        self.clips_of, self.habits = defaultdict(int), defaultdict(list)

    def write_year(self, memories=MEMORIES, recordings=RECORDINGS):
        sources, strangers = self.store.sources, list(range(len(self.names)))[::-1]
        for number in range(recordings):
            at = BEGINNING + DAY * (number * 365 // recordings) + 3600 * (8 + 4 * (number % 3))
            guest = [strangers.pop()] if strangers and (number % 2 == 0 or len(strangers) > recordings - number) else []
            source, cast = sources.add(f"/archive/{number:04}.mp4", "video", at), self.cast(3) + guest
            self.write_clip(source, 0, list(dict.fromkeys(cast[-2:])))
            while self.count < (1 - STREAM_SHARE) * memories * (number + 1) / recordings:
                self.write_clip(source, self.clips_of[source] * CLIP_SECONDS, sorted({*self.random.sample(cast, 3)}))
            sources.finish(source, SENSES)
        self.stream = sources.add(STREAM, "stream", BEGINNING + (365 - STREAM_DAYS) * DAY)
        for day in range(STREAM_DAYS):
            start = day * DAY + 7 * 3600
            while self.count < memories * (1 - STREAM_SHARE * (1 - (day + 1) / STREAM_DAYS)):
                self.write_clip(self.stream, start := start + CLIP_SECONDS * self.random.choice((1, 1, 1, 9)))
        self.store.entities.recount(self.entities.values())
        for kind in ("face", "voice"):
            self.store.entities.set_scale(f"made-up {kind}", 0.3, 0.2)

    def resume(self):
        """Take up a memory that was written earlier, to add to its stream."""
        self.stream = self.store.sources.named(STREAM)[0].id
        self.clips_of[self.stream] = self.store.sources.next_clip_number(self.stream)
        for kind, looks in (("face", self.looks), ("voice", self.looks), ("place", self.looks[: len(ROOMS)])):
            ids, means = self.store.entities.means(kind, f"made-up {kind}")
            self.entities |= {(kind, n): ids[row] for n, row in enumerate((looks @ means.T).argmax(axis=1))}

    def write_live_clip(self):
        with self.store.writing():
            self.write_clip(self.stream, int(self.store.sources.get(self.stream).seconds))

    def cast(self, size):
        return self.random.choices(range(len(self.names)), self.shares, k=size)

    def write_clip(self, source, start, present=None):
        store, chance, present = self.store, self.random, present or sorted({*self.cast(3)})
        self.source, self.began_at = source, store.sources.get(source).began_at
        self.clip = store.sources.put_clip(source, self.clips_of[source], start, start + CLIP_SECONDS)
        self.clips_of[source] += 1
        room = chance.randrange(len(ROOMS)) if start < DAY else 0
        self.place = self.sight("place", room, start, CLIP_SECONDS, {"speaker": 0, "things": []})
        faces = {}
        for seat, person in enumerate(present):
            poses = [[start + n, 0.3 / (1 + seat), 0.8, None, 0.2 + 0.3 * seat, 0.4] for n in range(CLIP_SECONDS)]
            faces[person] = self.sight("face", person, start, CLIP_SECONDS - 1, {"poses": poses})
        for pair in combinations(faces.values(), 2):
            store.sightings.set_apart(*pair)
        for offset in (start + 2, start + 17):
            thing, frame = chance.choice(THINGS), chance.choice(self.frames)
            text = f"A person is holding the {thing} in a {ROOMS[room]}."
            scene = Event("scene", text, offset, offset + 10, frame=frame, extra={"frame_time": offset})
            scene_id = self.tell(scene, thing, ROOMS[room], "carry")
            for seat, face in enumerate(faces.values()):
                store.sightings.mention(scene_id, face, "seen", 0.3 / (1 + seat), None)
        for turn in range(4):
            self.speak(present[turn % len(present)], start + 7 * turn, faces, lines=1 + turn % 2)
        store.memories.chain(self.clip)
        for sense in SENSES:
            store.sources.mark(self.clip, sense)

    def speak(self, person, start, faces, lines):
        store, chance, new = self.store, self.random, ("voice", person) not in self.entities
        voice = self.sight("voice", person, start, chance.uniform(5, 7), {"speaker": person})
        turn = SimpleNamespace(id=voice, at=self.began_at + start)
        weights = {face: 0.3 if chance.random() < IN_STEP_BY_CHANCE else -0.4 for face in faces.values()}
        weights[faces[person]] = chance.uniform(0.7, 2)
        store.sightings.set_votes(turn, "lips", weights)
        for offset in range(start, start + 3 * lines, 3):
            thing, setting, lot = chance.choice(THINGS), chance.choice(SETTINGS), chance.random()
            other = chance.choice(list(faces)) if lot > 0.96 else self.cast(1)[0]
            name, deed, named = (self.names[other] or "").partition(" ")[0], chance.choice(DEEDS), None
            if new and self.names[person] and offset == start:
                text, named = f"Hello, my name is {self.names[person]}.", {"name": self.names[person], "use": "own"}
            elif lot < 0.24:
                deed, thing, setting = self.habit(person, thing, setting)
                text = f"I {deed} the {thing} {setting}."
            elif lot > 0.92 and name and other != person:
                text, named = f"{name} {deed} the {thing} {setting}.", {"name": name, "use": "about"}
                if lot > 0.96:
                    text, named = f"{name}, who {deed} the {thing}?", {"name": name, "use": "addressed"}
                elif lot < 0.922:
                    named["relation"] = chance.choice(RELATIONS)
                    text = f"My {named['relation']} {text}"
            else:
                text = chance.choice(("I {} the {} {}.", "We {} the {} {}.", "Who {} the {} {}?", "They {} a {} {}."))
                text = text.format(deed, thing, setting)
            words = text.split()
            times = [round(offset + 2.8 * n / len(words), 2) for n in range(len(words) + 1)]
            extra = {"language": "en", "words": [[f" {word}", *times[n : n + 2]] for n, word in enumerate(words)]}
            event = Event("speech", text, offset, offset + 2.8, extra=extra | ({"names": [named]} if named else {}))
            event_id = self.tell(event, deed, thing, setting)
            store.sightings.mention(event_id, voice, "speaker", 1, None)
            if named:
                self.vote_name(event_id, event, named, voice, faces.get(other))
            elif lot < 0.24:
                self.conclude(event_id, person, voice, deed, thing, setting)

    def habit(self, person, thing, setting):
        told = self.habits[person]
        repeats = told and self.random.random() < REPEATED_SHARE
        told.append(self.random.choice(told) if repeats else (self.random.choice(HABITS), thing, setting))
        return told[-1]

    def vote_name(self, event_id, event, named, voice, face):
        store, at, name = self.store, self.began_at + event.start, named["name"]
        if named["use"] == "own":
            store.sightings.vote_name(event_id, voice, name, 2, at)
            return
        mention = store.sightings.add_name("mention", self.clip, event, at, named | {"event": event_id})
        store.entities.assign([mention], store.entities.labelled("mention", name.lower(), self.source, local=True))
        store.sightings.mention(event_id, mention, "named", 0, None)
        store.sightings.vote_name(event_id, mention, name, 0, at)
        if named["use"] == "addressed":
            store.sightings.vote_name(event_id, voice, name, -1, at)
            store.sightings.vote_name(event_id, face, name, 0.7, at)

    def conclude(self, event_id, person, voice, habit, thing, setting):
        """One that has been said before is a repeat. The same thing in another setting may be a change."""
        store, (event,) = self.store, self.store.memories.get([event_id])
        fact = store.memories.add_fact(Fact(f"{SPEAKER} {habit}s the {thing} {setting}.", True, (event_id,)), event)
        self.embed(fact, habit, thing, setting)
        store.sightings.mention(fact, voice, "speaker", 1, 0)
        claim = self.claims.setdefault((person, habit, thing, setting), fact)
        earlier, self.latest_fact[person, habit, thing] = self.latest_fact.get((person, habit, thing)), fact
        changed = earlier and claim == fact and self.random.random() < 0.2
        store.facts.relate({fact: claim}, [Edge(fact, earlier, "supersedes", event.at, 1, True)] if changed else [])

    def sight(self, kind, who, start, seconds, extra):
        vector = unit(self.looks[who] + 0.03 * self.noise.normal(size=self.looks.shape[1]))
        sample = {"face": self.portraits[who], "place": self.frames[who % len(self.frames)], "voice": b""}[kind]
        sighting = Sighting(kind, start, start + seconds, vector, True, sample, extra, self.random.uniform(0.6, 1))
        sighting_id = self.store.sightings.add(self.clip, sighting, self.began_at + start, f"made-up {kind}")
        if (kind, who) not in self.entities:
            self.entities[kind, who] = self.store.entities.add(kind, f"made-up {kind}")
        self.store.entities.assign([sighting_id], self.entities[kind, who])
        return sighting_id

    def tell(self, event, *phrases):
        event_id = self.store.memories.add_event(self.clip, event, self.began_at + event.start)
        self.embed(event_id, *phrases)
        return event_id

    def embed(self, memory_id, *phrases):
        self.store.embeddings.put(memory_id, {self.space: unit(sum(self.phrases[phrase] for phrase in phrases))})
        self.store.sightings.mention(memory_id, self.place, "place", 1, None)
        self.count += 1


def picture(chance, size, blots):
    image = Image.new("RGB", size, tuple(chance.choices(range(40, 200), k=3)))
    for blot in range(blots):
        left, reach = size[0] * (blot + 0.15) / blots, size[0] * 0.7 / blots
        colour = tuple(chance.choices(range(120, 256), k=3))
        ImageDraw.Draw(image).ellipse((left, 10, left + reach, 10 + math.ceil(1.15 * reach)), colour)
    image.save(jpeg := io.BytesIO(), "JPEG", quality=60)
    return jpeg.getvalue()
