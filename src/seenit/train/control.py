"""Training the control agent: a warm start on a teacher's searches, and then DAPO."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

from seenit.errors import InputError
from seenit.models.card import Card
from seenit.models.conversation import Messages
from seenit.models.roles import Models
from seenit.models.runtime import Setup
from seenit.models.talker import Talker
from seenit.models.tuning.dapo import reinforce
from seenit.models.tuning.exploring import Explorer, Rollout
from seenit.models.tuning.team import processes, rank
from seenit.models.tuning.warm_start import imitate
from seenit.train.arena import Arena
from seenit.train.folder import Data
from seenit.train.questions import KnownQuestion
from seenit.train.recipe import ControlRecipe
from seenit.train.results import ControlResult
from seenit.train.run import Run
from seenit.train.sampling import mixed_groups

SCORED_AT_ONCE = 40
ALL = "all"


def train(run: Run, recipe: ControlRecipe, data: Data, seed: int, models: Models) -> ControlResult:
    questions, held_out = data.questions("train"), _shuffled(data.questions("test"), 0)[: recipe.test_examples]
    warming, dapo = recipe.warm_start, recipe.dapo
    with Arena(data, models, recipe.manner, recipe.rounds, run.work) as arena:

        def explore(explorer: Explorer, groups: int) -> tuple[list[Rollout], dict[str, float]]:
            drawn = _endless(questions, Random(f"{seed} {explorer.step} {rank()}"))
            play, most = partial(arena.play, explorer), groups * dapo.most_draws
            return mixed_groups(play, drawn, groups, dapo.group, most, explorer.anyone)

        untrained = warmed = run.base()
        if warming:
            shown = partial(_demonstrations, arena, _shuffled(questions, seed), warming.examples, models)
            warmed = run.stage("warm-start", "Warm start", untrained, lambda job: imitate(job, warming, shown()))
        trained = run.stage("dapo", "DAPO", warmed, lambda job: reinforce(job, dapo, recipe.reply_tokens, explore))
        run.publish(trained, Card(role="answers", reply_tokens=recipe.reply_tokens, manner=recipe.manner))

        def scored(name: str, model: Path) -> dict[str, float]:
            return run.once(name, lambda: accuracy(arena, model, recipe, held_out, models, f"Scoring the {name} model"))

        scores = {}
        if processes() == 1:
            scores["untrained"] = scored("untrained", untrained)
            scores["warm_start"] = scored("warm-started", warmed) if warming else scores["untrained"]
            scores["trained"] = scored("trained", trained)
    return ControlResult(
        model=str(run.folder),
        untrained=scores.get("untrained", {}).get(ALL),
        warm_start=scores.get("warm_start", {}).get(ALL),
        trained=scores.get("trained", {}).get(ALL),
        questions=len(held_out),
        kinds={stage: {kind: share for kind, share in each.items() if kind != ALL} for stage, each in scores.items()},
        rewards=run.curve("dapo", "sampled/reward"),
    )


def accuracy(
    arena: Arena, model: Path, recipe: ControlRecipe, questions: Sequence[KnownQuestion], models: Models, title: str
) -> dict[str, float]:
    """The share that is right, of all and of each kind, with the model loaded and replying as in `ask`."""
    rewards = defaultdict(list)
    with models.running("scoring"), models.progress.task(title, len(questions)) as advance:
        talker = Talker(Setup(model.name, model, models.config.device), recipe.reply_tokens)
        for start in range(0, len(questions), SCORED_AT_ONCE):
            batch = questions[start : start + SCORED_AT_ONCE]
            rollouts = arena.play(Explorer(talker.template, talker.sampler()), batch)
            for question, rollout in zip(batch, rollouts, strict=True):
                for kind in {ALL, question.kind}:
                    rewards[kind].append(rollout.reward)
            advance(len(batch))
    return {kind: round(fmean(each), 4) for kind, each in sorted(rewards.items())}


def _demonstrations(
    arena: Arena, questions: Sequence[KnownQuestion], most: int | None, models: Models
) -> list[Messages]:
    shown = []
    with models.progress.task("Searching as the teacher", min(most or len(questions), len(questions))) as advance:
        for conversation in islice(filter(None, map(arena.demonstration, questions)), most):
            shown.append(conversation)
            advance(1)
    if not shown:
        raise InputError("no question's searches find its answer, so there is nothing for a warm start to imitate")
    return shown


def _shuffled(questions: Sequence[KnownQuestion], seed: int) -> list[KnownQuestion]:
    return Random(seed).sample(questions, len(questions))


def _endless(questions: Sequence[KnownQuestion], random: Random) -> Iterator[KnownQuestion]:
    while True:
        yield from random.sample(questions, len(questions))
