"""Where systems get their models and keep their memories, so that each is loaded, and each built, only once."""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from seenit.config import Config, Role
from seenit.errors import InputError, ModelError
from seenit.evaluate.benchmark import Subject
from seenit.memory import Memory
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.results import Report

_ONLY_FOR_ANSWERS = {"answers", "reranker", "multilingual_reranker", "judge"}


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:12]


def content_of(subject: Subject) -> str:
    """Changes with what there is to remember, and not with the questions."""
    parts = [*subject.parts, *filter(None, [subject.graph])]
    return fingerprint(
        [(part, part.path.stat().st_size, part.path.stat().st_mtime_ns) for part in parts], subject.turns
    )


@dataclass(frozen=True)
class Workshop:
    folder: Path
    models: Models
    """As the user has configured them. `Models.under` gives the same ones under other settings."""
    config_file: Path | None
    progress: Progress
    guess: bool
    """Whether every question has an answer, so that a system should always give one."""

    def place(self, subject: Subject, kind: str, *recipe: object) -> Path:
        """A folder for what is built of a subject. The recipe is all else that the result depends on."""
        name = re.sub(r"[^\w-]+", "_", subject.id)[:60]
        folder = self.folder / "memories" / f"{name}-{kind}-{fingerprint(content_of(subject), *recipe)}"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    @contextmanager
    def memory(self, subject: Subject, config: Config) -> Iterator[tuple[Memory, float]]:
        """The subject's memory, and the seconds that it took. Systems that memorize alike share one."""
        recipe = {role: setting for role, setting in config.models.items() if role not in _ONLY_FOR_ANSWERS}
        folder = self.place(subject, "memory", recipe)
        with Memory.with_models(folder / "memory.db", self.models.under(config)) as memory:
            with building(folder) as build:
                if not build.done:
                    _fill(memory, subject)
            yield memory, build.seconds

    def names(self, config: Config, roles: Iterable[Role]) -> dict[str, str]:
        models = self.models.under(config)
        return {role: models.serving(role).name for role in roles}


@dataclass
class Build:
    done: bool = False
    seconds: float = 0.0


@contextmanager
def building(folder: Path) -> Iterator[Build]:
    """Keeps, in the folder, whether its content is whole and the time that has gone into it."""
    file = folder / "built.json"
    build = Build(**json.loads(file.read_bytes())) if file.exists() else Build()
    if build.done:
        yield build
        return
    began = time.perf_counter()
    try:
        yield build
        build.done = True
    finally:
        build.seconds += time.perf_counter() - began
        (draft := file.with_suffix(".tmp")).write_text(json.dumps(vars(build)))
        draft.replace(file)


def _fill(memory: Memory, subject: Subject) -> None:
    reports: list[Report] = [report for part in subject.parts for report in memory.watch(part.path, at=part.at)]
    if subject.turns:
        reports += memory.remember(subject.turns)
    if subject.graph:
        reports += memory.load(subject.graph.path, at=subject.graph.at)
    if failed := next((report for report in reports if report.error), None):
        raise InputError(f"{failed.source}: {failed.error}")
    if memory.unfinished():
        raise ModelError(f"the memory of {subject.id} is unfinished: {' '.join(reports[-1].notes)}")
