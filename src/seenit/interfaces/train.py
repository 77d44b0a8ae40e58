"""`seenit train`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from seenit.interfaces import show
from seenit.interfaces.options import ConfigFile, Json, MemoryFile, Preset, leading, progress
from seenit.train import QUESTIONS_BY_DEFAULT, make_data, train_control, train_memorizer

app = typer.Typer(
    help="Train the memory writer and the control agent. The same command resumes.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Recipe = Annotated[str, typer.Option(metavar="NAME", help="cpu, gpu, paper, or a TOML file.")]
Given = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="From `seenit train data`. Default: generated practice data."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where the result goes. Default: your data folder.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result on the same machine.")]
Unread = Annotated[Path | None, typer.Option("--memory", metavar="FILE", hidden=True)]

_BARS, _CURVE_WIDTH = "▁▂▃▄▅▆▇█", 30


@app.command()
def data(
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="[SOURCE]...", help="Recordings. Default: all that the memory holds.")
    ] = None,
    out: Out = None,
    questions: Annotated[int, typer.Option(metavar="N", help="The most to write.")] = QUESTIONS_BY_DEFAULT,
    seed: Seed = 0,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Make demonstrations and questions from your recordings. The teacher is the model for clips, if one is set."""
    with _resumable():
        result = make_data(
            sources or (),
            out=out,
            questions=questions,
            seed=seed,
            memory=memory or leading["memory"],
            config=config or leading["config"],
            preset=preset or leading["preset"],
            progress=progress,
        )
    for note in result.notes:
        progress.note(note)
    if as_json:
        show.as_json(result)
        return
    counts = {"Recordings": result.recordings, "Clips": result.clips, "Questions": result.questions}
    show.grid(([name, f"{n['train']:,}", f"{n['test']:,}"] for name, n in counts.items()), ["", "To train", "Held out"])
    show.line()
    show.line(f'Taught by {result.teacher}. Next: seenit train memorize --data "{result.folder}"')
    show.line(("The folder holds a copy of the memory, with faces and voices, which `forget` does not reach.", "dim"))


@app.command()
def memorize(
    recipe: Recipe = "cpu",
    given: Given = None,
    out: Out = None,
    seed: Seed = 0,
    memory: Unread = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Fine-tune the model that writes each clip's memories, and score it on held-out clips."""
    _say_what_is_learned_on(given, memory)
    with _resumable():
        config = config or leading["config"]
        result = train_memorizer(recipe, data=given, out=out, seed=seed, config=config, progress=progress)
    if not _scored(result, result.trained is not None, as_json):
        return
    stages = {"Untrained": result.untrained, "Trained": result.trained}
    rows = ([name, *map(_percent, vars(each).values())] for name, each in stages.items())
    show.grid(rows, [f"{result.clips} held-out clips", "Well formed", "Precision", "Recall", "Equivalence F1"])
    show.line()
    show.line("Loss  ", _curve(result.losses))
    _how_to_use("clips", result.model)


@app.command()
def control(
    recipe: Recipe = "cpu",
    given: Given = None,
    memorizer: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A trained memory writer, to write the memory anew first.")
    ] = None,
    out: Out = None,
    seed: Seed = 0,
    memory: Unread = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Train the model that searches and answers, by DAPO, and score it on held-out questions."""
    _say_what_is_learned_on(given, memory)
    with _resumable():
        config = config or leading["config"]
        result = train_control(
            recipe, data=given, memorizer=memorizer, out=out, seed=seed, config=config, progress=progress
        )
    if not _scored(result, result.trained is not None, as_json):
        return
    rows = [[kind, *(_percent(each[kind]) for each in result.kinds.values())] for kind in result.kinds["trained"]]
    rows.append(["all", *map(_percent, (result.untrained, result.warm_start, result.trained))])
    show.grid(rows, [f"{result.questions} held-out questions", "Untrained", "Warm start", "DAPO"])
    show.line()
    show.line("Reward  ", _curve(result.rewards))
    _how_to_use("answers", result.model)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        progress.note("Stopped. The same command goes on from there.")
        raise


def _say_what_is_learned_on(given: Path | None, memory: Path | None) -> None:
    if given is None:
        unread = ", and the memory is not read" if memory or leading["memory"] else ""
        progress.note(
            f"With no --data this trains on generated practice data{unread}. `seenit train data` makes yours."
        )


def _scored(result: object, scored: bool, as_json: bool) -> bool:
    """Prints it as JSON if that is wanted. True if it is still to be shown to a person."""
    if not scored:
        progress.note("Trained. The same command in one process scores the model.")
    elif as_json:
        show.as_json(result)
    return scored and not as_json


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _curve(values: Sequence[float]) -> str:
    step = -(-len(values) // _CURVE_WIDTH)
    means = [fmean(values[start : start + step]) for start in range(0, len(values), step)]
    low, span = min(means), max(means) - min(means) or 1
    bars = "".join(_BARS[round((mean - low) / span * (len(_BARS) - 1))] for mean in means)
    return f"{means[0]:.2f} {bars} {means[-1]:.2f}"


def _how_to_use(role: str, folder: str) -> None:
    table = f"[models.{role}]", f"model = {json.dumps(folder, ensure_ascii=False)}"
    for text in ("", "To use it, put this in your configuration:", "", *table):
        show.line(text)
