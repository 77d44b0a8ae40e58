"""Making a folder of training data from a memory and its recordings, and rewriting its memory with a trained writer."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from filelock import FileLock

from seenit.config import ModelSetting
from seenit.errors import InputError, ModelError, UsageError
from seenit.memory import Memory
from seenit.models.card import card_in
from seenit.models.roles import Models
from seenit.paths import StrPath, private_folder
from seenit.store import Store
from seenit.train.collecting import FILMED, Collector
from seenit.train.folder import CLIPS, MEMORY, QUESTIONS, SPLITS, Data, write_rows
from seenit.train.questions import SPLIT_NAMES, Split
from seenit.train.quiz import Quiz
from seenit.train.results import DataResult
from seenit.train.run import Run
from seenit.wording import counted

TEST_SHARE = 0.2
UNFINISHED = "unfinished"


def make(
    memory: Path, sources: Sequence[StrPath], folder: Path, most_questions: int, seed: int, models: Models
) -> DataResult:
    frozen, unfinished, notes = folder / MEMORY, folder / UNFINISHED, []
    if not (sources or memory.exists() or frozen.exists()):
        raise UsageError(f"there is no memory at {memory}; name some recordings, or watch them first")
    if not unfinished.exists() and folder.is_dir() and any(folder.iterdir()):
        held = "finished data" if (folder / QUESTIONS).exists() else "other files"
        raise UsageError(f"{folder} holds {held}; name a new or empty folder with --out")
    private_folder(folder)
    unfinished.touch()
    if frozen.exists():
        models.progress.note(f"Going on with the copy of the memory in {folder}, as it stood when it was made.")
    elif memory.exists():
        _copy(memory, frozen)
    with Memory.with_models(frozen, models) as opened:
        reports = opened.watch(*sources) if sources else []
        notes += [f"{report.source}: {report.error}" for report in reports if report.error]
        known = [source.name for source in opened._store.sources.all()]
        splits = by_recording([name for name in known if not sources or any(r.source == name for r in reports)], seed)
        (folder / SPLITS).write_text(json.dumps(splits, indent=1, ensure_ascii=False), encoding="utf-8")
        collector = Collector(opened._store, models, folder, "clips")
        write_rows(folder / CLIPS, clips := collector.collect(splits))
        notes += [f"left out {counted(count, 'clip', 'clips')}: {why}" for why, count in collector.left_out.items()]
        tested = max(1, round(TEST_SHARE * most_questions))
        questions = [
            question
            for split, most in zip(SPLIT_NAMES, (most_questions - tested, tested), strict=True)
            for question in Quiz(opened._toolbox(Data(folder).recordings(split)), models, split, seed).questions(most)
        ]
    write_rows(folder / QUESTIONS, questions)
    for name, rows in (("clips", clips), ("questions", questions)):
        if lacking := [split for split in SPLIT_NAMES if all(row.split != split for row in rows)]:
            models.progress.note(f"There are no {name} to {' or '.join(lacking)} on; that takes more recordings.")
    if not (collector.failed or any(report.error for report in reports)):
        unfinished.unlink()
    return DataResult(
        folder=str(folder),
        teacher=models.name("clips") if "clips" in models.config.models else "the built-in models",
        recordings=_counts(splits.values()),
        clips=_counts(clip.split for clip in clips),
        questions=_counts(question.split for question in questions),
        notes=notes,
    )


def by_recording(names: Sequence[str], seed: int) -> Mapping[str, Split]:
    """Clips of one recording are too alike to be on both sides."""
    if len(names) < 2:
        raise InputError(f"it takes two recordings, one to train on and one to hold out, and there are {len(names)}")
    drawn = sorted(names, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
    held_out = set(drawn[: max(1, round(TEST_SHARE * len(names)))])
    return {name: "test" if name in held_out else "train" for name in names}


def rewritten(data: Data, memorizer: Path, run: Run, models: Models) -> Data:
    """The same data over a copy of its memory in which the memorizer has written the events and facts anew."""
    if not ((card := card_in(memorizer)) and card.role == "clips"):
        raise UsageError(f"{memorizer} is not a folder that `seenit train memorize` wrote")
    if not (data.folder / MEMORY).exists():
        raise UsageError("a memorizer needs recordings to watch: give --data a folder that `seenit train data` made")
    settings = models.config.models | {"clips": ModelSetting(model=str(memorizer))}
    writing = models.under(models.config.model_copy(update={"models": settings}))
    copy = private_folder(run.work / "rewritten") / MEMORY

    def rewrite(memory: Memory, name: str) -> str:
        (report,) = memory.watch(name, redo=True)
        if report.error:
            raise ModelError(f"{name}: {report.error}")
        for note in report.notes:
            models.progress.note(f"{name}: {note}")
        return name

    with FileLock(f"{copy}.lock"):
        if not copy.exists():
            _copy(data.folder / MEMORY, copy)
        with Memory.with_models(copy, writing) as memory:
            wanted = {name for split in SPLIT_NAMES for name in data.recordings(split) or ()}
            for source in memory._store.sources.all():
                if source.kind in FILMED and source.name in wanted:
                    run.once(f"rewritten/{source.id}", partial(rewrite, memory, source.name))
    return Data(data.folder, copy.parent)


def _copy(memory: Path, target: Path) -> None:
    (draft := target.with_suffix(".draft")).unlink(missing_ok=True)
    with closing(Store(memory)) as store:
        store.database.copy_to(draft)
    draft.replace(target)


def _counts(splits: Iterable[Split]) -> dict[str, int]:
    counts = Counter(splits)
    return {split: counts[split] for split in SPLIT_NAMES}
