"""The folder of one training run, which the same command resumes."""

import json
import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from seenit.errors import SetupError, UsageError
from seenit.models import hub
from seenit.models.card import FILE, Card
from seenit.models.catalogue import TRANSFORMER_FILES, Choice
from seenit.models.roles import REPOSITORY, Models
from seenit.models.tuning.stage import Job
from seenit.models.tuning.team import rank
from seenit.paths import private_folder
from seenit.train.recipe import Base

Result = TypeVar("Result")


class Run:
    def __init__(self, folder: Path, recipe: Base, seed: int, data: str, models: Models) -> None:
        self.folder, self.work = folder, folder / "training"
        self._recipe, self._seed, self._models = recipe, seed, models
        self._plan = {"recipe": recipe.model_dump(mode="json"), "seed": seed, "data": data}
        self._held = ExitStack()

    def __enter__(self) -> Self:
        if not self.work.exists() and self.folder.is_dir() and any(each != self.work for each in self.folder.iterdir()):
            raise UsageError(f"{self.folder} holds other files; name a new or empty folder with --out")
        private_folder(self.work)
        if rank() == 0:
            try:
                self._held.enter_context(FileLock(self.work / "lock", timeout=0))
            except Timeout:
                raise UsageError(f"another process is training in {self.folder}") from None
        earlier = self.once("plan", lambda: self._plan)
        if changed := [key for key in self._plan if earlier.get(key) != self._plan[key]]:
            self._held.close()
            raise UsageError(f"{self.folder} holds a run with another {changed[0]}; name a new folder with --out")
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def base(self) -> Path:
        """The model that the recipe starts from."""
        name = self._recipe.model
        if Path(name).is_absolute() and Path(name).is_dir():
            return Path(name)
        if not REPOSITORY.fullmatch(name):
            raise SetupError(f"the recipe's model {name!r} is neither a folder nor a hub repository")
        return hub.fetch(Choice(name, "", self._recipe.revision, TRANSFORMER_FILES), self._models.progress)

    def stage(self, name: str, title: str, start: Path, train: Callable[[Job], None]) -> Path:
        """The model that a stage ends in, which is trained unless it is there."""
        job = Job(title, start, self.work / name, self._seed, self._models.config.device, self._models.progress)
        if not job.model.exists():
            with self._models.running(name):
                train(job)
        return job.model

    def once(self, name: str, work: Callable[[], Result]) -> Result:
        """A result that JSON can hold, kept from an earlier try."""
        file = self.work / f"{name}.json"
        if not file.exists():
            (draft := file.with_suffix(f".{os.getpid()}")).write_text(json.dumps(work()))
            draft.replace(file)
        return json.loads(file.read_bytes())

    def curve(self, stage: str, figure: str) -> list[float]:
        history: list[dict[str, Any]] = json.loads((self.work / stage / "history.json").read_bytes())["log_history"]
        return [round(entry[figure], 4) for entry in history if figure in entry]

    def publish(self, model: Path, card: Card) -> None:
        """Make the folder itself the model. The card comes last, so that half a model is never taken for one."""
        if (self.folder / FILE).exists() or rank():
            return
        for file in model.iterdir():
            (self.folder / file.name).unlink(missing_ok=True)
            try:
                (self.folder / file.name).hardlink_to(file)
            except OSError:
                shutil.copy(file, self.folder)
        card.save(self.folder)
