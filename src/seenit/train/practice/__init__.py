"""Generated data to train on where the user gives none. It is the same on every machine, and is made once."""

import hashlib
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from seenit.config import Config
from seenit.demo.studio import Studio
from seenit.errors import ModelError
from seenit.memorize.large.brief import Brief
from seenit.memory import Memory
from seenit.models.roles import Models
from seenit.paths import cache_folder, private_folder
from seenit.train.collecting import Collector
from seenit.train.folder import CLIPS, QUESTIONS, write_rows
from seenit.train.practice.households import Household, Part
from seenit.train.practice.scenes import Scene, scenes_of
from seenit.train.questions import Split

# Households, and thirties of questions in each.
SIZES: dict[Part, tuple[int, int]] = {"train": (48, 2), "dev": (8, 1), "test": (12, 1)}
PEOPLE_FILMED: dict[Split, int] = {"train": 14, "test": 5}


def households(models: Models, held_out: Part = "test") -> Path:
    """Recipes are tuned on `dev`, which shares no person with the others."""
    parts: tuple[Part, ...] = "train", held_out
    made = [(Household(part, number), SIZES[part][1]) for part in parts for number in range(SIZES[part][0])]
    questions = [question for household, thirties in made for question in household.questions(thirties)]

    def fill(folder: Path) -> None:
        with models.progress.task("Making practice households, once", len(made)) as advance:
            for household, _ in made:
                with Memory.with_models(folder / f"{household.name}.db", models) as memory:
                    memory.remember(household.items(), facts=False, language="en")
                advance(1)
        write_rows(folder / QUESTIONS, questions)

    content = questions, [household.items() for household, _ in made], models.serving("text").identity
    return made_once("households", content, fill)


def recordings(models: Models) -> Path:
    people = [(split, n, scenes_of(split, n)) for split, count in PEOPLE_FILMED.items() for n in range(count)]

    def fill(folder: Path) -> None:
        studio, quiet, clips = Studio(models.progress), models.under(_unaided(models.config)), []
        with models.progress.task("Making practice recordings, once", len(people)) as advance:
            for split, number, scenes in people:
                films = {folder / f"{split}-{number}-{place}.mp4": scene for place, scene in enumerate(scenes)}
                with Memory.with_models(":memory:", quiet) as memory:
                    script = {}
                    for path, scene in films.items():
                        scene.film(studio, path)
                        (report,) = memory.watch(path, at=scene.at, senses="faces,voices,speech", language="en")
                        if report.error:
                            raise ModelError(f"{path.name}: {report.error}")
                        script[memory._store.sources.named(str(path))[0].id] = scene
                    collector = Collector(memory._store, quiet, folder, f"{split}-{number}", partial(_truth, script))
                    made = collector.collect(dict.fromkeys(map(str, films), split))
                clips += [clip.model_copy(update={"recording": Path(clip.recording).name}) for clip in made]
                advance(1)
        write_rows(folder / CLIPS, clips)

    return made_once("recordings", (people, [models.serving(role).identity for role in ("faces", "voices")]), fill)


def _unaided(config: Config) -> Config:
    return config.model_copy(update={"models": {role: each for role, each in config.models.items() if role != "clips"}})


def _truth(script: dict[int, Scene], brief: Brief) -> dict[str, Any]:
    return script[brief.clip.source_id].truth(brief)


def made_once(name: str, content: object, fill: Callable[[Path], None]) -> Path:
    folder = cache_folder() / "practice" / f"{name}-{hashlib.sha256(repr(content).encode()).hexdigest()[:8]}"
    private_folder(folder.parent)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                (draft := Path(scratch, name)).mkdir()
                fill(draft)
                draft.rename(folder)
    return folder
