"""Where systems get their models and keep their memories, so that each is loaded, and each built, only once."""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from seenit.config import Config, Role
from seenit.errors import InputError, ModelError, UsageError
from seenit.evaluate.benchmark import Benchmark, Subject
from seenit.memory import Memory
from seenit.models.card import card_of
from seenit.models.catalogue import CHOICES
from seenit.models.hub import local_key
from seenit.models.roles import Models
from seenit.progress import Progress

_ONLY_FOR_ANSWERS = {"answers", "reranker", "multilingual_reranker"}
_NAMED_SENSES: tuple[Role, ...] = ("speech", "faces", "voices", "facts")
_PLUMBING = {"url", "api_key_env", "timeout", "retries", "concurrency"}


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:12]


def deciding(config: Config, roles: Iterable[Role] = CHOICES) -> dict[str, Any]:
    """The settings that results depend on. A longer timeout, another port or another judge starts nothing anew."""
    models = {
        role: config.models[role].model_dump(exclude=_PLUMBING, exclude_defaults=True)
        # A folder may be trained again under the same name.
        | ({"weights": local_key(config.locate(config.models[role].model))} if card_of(config, role) else {})
        for role in roles
        if role in config.models and role != "judge"
    }
    return config.model_dump(include={"rounds", "links", "ranking", "policy"}) | {"models": models}


@dataclass(frozen=True)
class Workshop:
    folder: Path
    models: Models
    """As the user has configured them for this system. `Models.under` gives the same ones under other settings."""
    benchmark: Benchmark
    own: Path
    """The user's memory, which is the one of a subject that has nothing to remember."""

    @property
    def progress(self) -> Progress:
        return self.models.progress

    @cached_property
    def guess(self) -> bool:
        """Whether every question has an answer, so that a system should always give one."""
        return all(each.answer is not None for subject in self.benchmark.subjects for each in subject.questions)

    def content_of(self, subject: Subject) -> str:
        """Changes with what there is to remember, and not with the questions."""
        if _is_own(subject):
            with self._own_memory(self.models) as memory:
                return fingerprint(memory.sources(), memory.people())
        files = [(part, part.path.stat()) for part in (*subject.parts, subject.graph) if part]
        return fingerprint(
            [(part.path, part.at.timestamp(), file.st_size, file.st_mtime_ns) for part, file in files], subject.turns
        )

    def place(self, subject: Subject, kind: str, *recipe: object) -> Path:
        """A folder for what is built of a subject. The recipe is all else that the result depends on."""
        name = re.sub(r"[^\w-]+", "_", subject.id)[:60]
        folder = self.folder / "memories" / f"{name}-{kind}-{fingerprint(self.content_of(subject), *recipe)}"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    @contextmanager
    def memory(self, subject: Subject, models: Models, senses: Sequence[str]) -> Iterator[tuple[Memory, float]]:
        """The subject's memory, and the seconds that it took. Systems that memorize alike share one."""
        if _is_own(subject):
            with self._own_memory(models) as memory:
                yield memory, 0
            return
        recipe = deciding(models.config, CHOICES.keys() - _ONLY_FOR_ANSWERS)["models"]
        folder = self.place(subject, "memory", recipe, senses)
        with Memory.with_models(folder / "memory.db", models) as memory:
            with building(folder) as build:
                if not build.done:
                    _fill(memory, subject, senses)
            yield memory, build.seconds

    def names(self, models: Models, senses: Sequence[str], answering: Iterable[Role]) -> dict[str, str]:
        """The models that answer, and the main ones that memorize this benchmark with these senses."""
        subjects, roles = self.benchmark.subjects, [*answering]
        if any(subject.parts or subject.turns for subject in subjects):
            watched = any(subject.parts for subject in subjects)
            written: list[Role] = ["clips"] if "clips" in models.config.models else ["scenes"] * watched
            roles += [*written, *(role for role in _NAMED_SENSES if role in senses and (watched or role == "facts"))]
        return {role: models.name(role) for role in roles}

    def _own_memory(self, models: Models) -> Memory:
        if not self.own.exists():
            raise UsageError(f"the questions name no source, and there is no memory at {self.own} to put them to")
        return Memory.with_models(self.own, models)


@dataclass
class Build:
    done: bool = False
    seconds: float = 0.0


@contextmanager
def building(folder: Path) -> Iterator[Build]:
    """Keeps, in the folder, whether its content is whole and the time that has gone into it."""
    file = folder / "built.json"
    with FileLock(folder / "lock"):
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


def _is_own(subject: Subject) -> bool:
    return not (subject.parts or subject.turns or subject.graph)


def _fill(memory: Memory, subject: Subject, senses: Sequence[str]) -> None:
    reports = [report for part in subject.parts for report in memory.watch(part.path, at=part.at, senses=senses)]
    if subject.turns:
        stored = {hit.ref for hit in memory.timeline()}
        if stored:  # An earlier run was stopped, and may have left their facts queued.
            memory.reindex()
        reports += memory.remember(
            [turn for turn in subject.turns if turn["ref"] not in stored], facts="facts" in senses
        )
    if subject.graph:
        reports += memory.load(subject.graph.path, at=subject.graph.at)
    if failed := next((report for report in reports if report.error), None):
        raise InputError(f"{failed.source}: {failed.error}")
    if memory.unfinished():
        notes = dict.fromkeys(note for report in reports for note in report.notes)
        raise ModelError(f"a model failed on some of its clips: {'; '.join(notes)}")
