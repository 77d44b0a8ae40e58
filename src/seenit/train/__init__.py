"""Training the memory writer and the control agent. It needs the `train` extra, and imports it only when called."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from seenit.errors import SetupError, UsageError
from seenit.paths import StrPath, absolute, memory_path, training_folder
from seenit.progress import Progress
from seenit.train.results import ControlResult, DataResult, Measures, MemorizeResult

if TYPE_CHECKING:
    from seenit.models.roles import Models

__all__ = ["ControlResult", "DataResult", "Measures", "MemorizeResult", "make_data", "train_control", "train_memorizer"]

QUESTIONS_BY_DEFAULT = 2000
MOST_SEED = 2**32 - 1


def make_data(
    sources: Iterable[StrPath] = (),
    *,
    out: StrPath | None = None,
    questions: int = QUESTIONS_BY_DEFAULT,
    seed: int = 0,
    memory: StrPath | None = None,
    config: StrPath | None = None,
    preset: str | None = None,
    progress: Progress | None = None,
) -> DataResult:
    """Demonstrations and questions from these recordings, or else from all of the memory, which is only read."""
    from seenit.train import data

    if questions < 2:
        raise UsageError("`questions` must be at least 2")
    sources = [sources] if isinstance(sources, str | Path) else list(sources)
    with _writing_in(out, "data") as folder:
        return data.make(memory_path(memory), sources, folder, questions, seed, _models(config, preset, progress))


def train_memorizer(
    recipe: StrPath = "cpu",
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    seed: int = 0,
    config: StrPath | None = None,
    progress: Progress | None = None,
) -> MemorizeResult:
    """Fine-tune the model that writes a clip's memories. With no `data` it learns on generated recordings."""
    from seenit.train.recipe import MemorizeRecipe, load_recipe

    plan, models = load_recipe(recipe, "memorize", MemorizeRecipe), _models(config, None, progress)
    _check(seed)
    from seenit.train.folder import CLIPS, Data
    from seenit.train.practice import recordings
    from seenit.train.run import Run

    with _writing_in(out, f"memorize-{Path(recipe).stem}-{seed}") as folder:
        given = Data(recordings(models) if data is None else absolute(data))
        with Run(folder, plan, seed, given.checked(CLIPS), models) as run:
            from seenit.train.memorize import train

            return train(run, plan, given, seed, models)


def train_control(
    recipe: StrPath = "cpu",
    *,
    data: StrPath | None = None,
    memorizer: StrPath | None = None,
    out: StrPath | None = None,
    seed: int = 0,
    config: StrPath | None = None,
    progress: Progress | None = None,
) -> ControlResult:
    """Train the model that searches and answers. With no `data` it learns on generated households.

    With a `memorizer`, that model first writes the memory anew from its recordings, in a copy.
    """
    from seenit.train.recipe import ControlRecipe, load_recipe

    plan, models = load_recipe(recipe, "control", ControlRecipe), _models(config, None, progress)
    if plan.needs_memorizer and not (memorizer and data):
        raise UsageError("this recipe trains on a memory that a trained memorizer wrote: give --data and --memorizer")
    _check(seed)
    from seenit.models.runtime import keep_threads_awake

    keep_threads_awake()
    from seenit.train.data import rewritten
    from seenit.train.folder import QUESTIONS, Data
    from seenit.train.practice import households
    from seenit.train.run import Run

    with _writing_in(out, f"control-{Path(recipe).stem}-{seed}") as folder:
        given = Data(households(models) if data is None else absolute(data))
        writer = absolute(memorizer) if memorizer else None
        with Run(folder, plan, seed, f"{given.checked(QUESTIONS)} {writer or ''}", models) as run:
            from seenit.train.control import train

            return train(run, plan, rewritten(given, writer, run, models) if writer else given, seed, models)


def _models(config: StrPath | None, preset: str | None, progress: Progress | None) -> Models:
    from seenit.config import load_config
    from seenit.models.roles import Models

    return Models(load_config(config, preset), progress or Progress())


def _check(seed: int) -> None:
    if not 0 <= seed <= MOST_SEED:
        raise UsageError(f"the seed must be from 0 to {MOST_SEED}")
    if not all(map(find_spec, ("trl", "peft", "tensorboard", "piper"))):
        raise SetupError('training needs its libraries: install seenit with its "train" extra, as ".[train]"')


@contextmanager
def _writing_in(out: StrPath | None, name: str) -> Iterator[Path]:
    folder = training_folder() / name if out is None else absolute(out)
    try:
        yield folder
    except OSError as error:
        raise SetupError(f"cannot train in {error.filename or folder}: {error.strerror or error}") from error
