"""Generated recordings: someone in front of a wall says one thing, or listens to a voice on the phone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE, Picture
from seenit.demo.script import CAST, Portrait
from seenit.demo.studio import HEIGHT, PAUSE_SECONDS, RATE, WIDTH, Studio, levels, sample_photo, speaking
from seenit.media.encode import write_video
from seenit.memorize.large.brief import Brief
from seenit.models.replies import Json
from seenit.train.practice import words
from seenit.train.practice.households import Part, pool

# Portraits, with what each wears.
LOOKS = {"Nora": "an orange space suit", "Helen": "a dark uniform and a white cap"}
WALLS = {"red": (200, 30, 30), "green": (30, 160, 50), "blue": (30, 70, 210), "yellow": (240, 220, 40)}
MOUTH_SHAPES, PHOTO_SIDE = 8, 384
_MATTERS = {words.TRAITS[0].holds: "home", words.TRAITS[1].holds: "job"}
_FIRST_DAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


@dataclass(frozen=True)
class Told:
    line: str
    fact: str
    """Without its subject."""
    matter: str = "other"
    negative: bool = False


@dataclass(frozen=True)
class Scene:
    at: datetime
    actor: str
    wall: str
    voice: str
    on_the_phone: bool
    line: str
    told: Told

    def film(self, studio: Studio, path: Path) -> None:
        """With subtitles beside it, which spare the transcriber."""
        sound, portrait = studio.take(self.voice, self.line), CAST[self.actor].portrait
        shapes = (0 if self.on_the_phone else round(level * MOUTH_SHAPES) for level in levels(sound))
        write_video(path, (_picture(portrait, self.wall, shape) for shape in shapes), RATE, sound)
        start, end = PAUSE_SECONDS, len(sound) / SAMPLE_RATE - PAUSE_SECONDS
        path.with_suffix(".vtt").write_text(f"WEBVTT\n\n00:{start:06.3f} --> 00:{end:06.3f}\n{self.line}\n")

    def truth(self, brief: Brief) -> Json:
        face = next(iter(brief.faces), "Someone")
        voice = next((label for label in brief.cast if label not in brief.faces), "Someone")
        does = "listens" if self.on_the_phone else "talks"
        event = {"text": f"{face} wears {LOOKS[self.actor]} and {does} by a {self.wall} wall."}
        fact = {"text": f"{voice} {self.told.fact}.", "negative": self.told.negative, "matter": self.told.matter}
        return {"events": [event], "conclusions": [fact | {"evidence": ["L1"]}]}


def scenes_of(part: Part, number: int) -> list[Scene]:
    """One person's: they give their name, say more, and in the end listen to someone else."""
    random = Random(f"scenes {part} {number}")
    actor, name = list(LOOKS)[number % len(LOOKS)], random.choice(pool(words.NAMES, part))
    own, other = random.sample([each.voice for each in CAST.values()], 2)
    openings = f"My name is {name}.", *random.sample(words.OPENINGS, 2), "Can you hear me on the phone?"
    scenes = []
    for place, trait in enumerate(random.sample([*words.TRAITS, None, None], len(openings))):
        told, phone = _told(trait, part, random), place == len(openings) - 1
        at, wall = _FIRST_DAY + timedelta(days=number, hours=place), random.choice(list(WALLS))
        scenes.append(Scene(at, actor, wall, other if phone else own, phone, f"{openings[place]} {told.line}", told))
    return scenes


def _told(trait: words.Trait | None, part: Part, random: Random) -> Told:
    """With no trait, a taste in food."""
    if trait:
        value, matter = random.choice(pool(trait.values, part)), _MATTERS.get(trait.holds, "other")
        return Told(random.choice(trait.own).format(value=value), trait.holds.format(value=value), matter)
    food, likes = random.choice(pool(words.FOODS, part)), random.random() < 0.5
    fact = f"likes {food}" if likes else f"does not like {food}"
    return Told(random.choice(words.TASTES[likes]).format(food=food), fact, negative=not likes)


@cache
def _picture(portrait: Portrait, wall: str, shape: int) -> Picture:
    photo = speaking(sample_photo(portrait.package, portrait.file), portrait.mouth, portrait.lips, shape / MOUTH_SHAPES)
    frame, left = np.full((HEIGHT, WIDTH, 3), WALLS[wall], np.uint8), (WIDTH - PHOTO_SIDE) // 2
    square = cv2.resize(photo[:HEIGHT], (PHOTO_SIDE, PHOTO_SIDE), interpolation=cv2.INTER_AREA)
    frame[-PHOTO_SIDE:, left : left + PHOTO_SIDE] = square
    return frame
