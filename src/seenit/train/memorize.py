"""Training the memory writer, by imitation of demonstrations."""

from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from seenit.meaning.judge import Judge
from seenit.memorize.large.brief import Brief
from seenit.models.card import Card
from seenit.models.eyes import Eyes, Inputs, eyes_for
from seenit.models.roles import Models
from seenit.models.runtime import Setup
from seenit.models.scribe import Scribe
from seenit.models.tuning.memorizing import imitate
from seenit.models.tuning.team import processes
from seenit.train.demonstration import Demonstration
from seenit.train.folder import Data
from seenit.train.measures import measured
from seenit.train.recipe import MemorizeRecipe
from seenit.train.results import Measures, MemorizeResult
from seenit.train.run import Run


def train(run: Run, recipe: MemorizeRecipe, data: Data, seed: int, models: Models) -> MemorizeResult:
    clips = _some(data.demonstrations("train"), recipe.imitation.examples, seed)
    held_out = _some(data.demonstrations("test"), recipe.test_examples, 0)
    untrained = run.base()
    longest = max(reply.numel() for reply in map(eyes_for(untrained).reply, (clip.reply_text for clip in clips)))
    card = Card(role="clips", reply_tokens=recipe.reply_tokens or longest * 3 // 2, frames=recipe.frames)

    def lesson(eyes: Eyes, number: int) -> tuple[Inputs, str]:
        clip = clips[number]
        prompt = eyes.inputs(Brief.instructions, clip.record, clip.footage(data.folder), clip.form, card.frames)
        return prompt, clip.reply_text

    def replies(name: str, model: Path) -> list[str]:
        written = []
        with models.running("scoring"), models.progress.task(f"Scoring the {name} model", len(held_out)) as advance:
            scribe = Scribe(Setup(model.name, model, models.config.device), card)
            for clip in held_out:
                written.append(scribe.write(Brief.instructions, clip.record, clip.footage(data.folder), clip.form))
                advance(1)
        return written

    def scored(name: str, model: Path) -> Measures | None:
        def judged() -> dict[str, Any]:
            written = run.once(f"{name}-replies", lambda: replies(name, model))
            with models.running("judging"):
                return asdict(measured(written, held_out, Judge(models["judge"])))

        return Measures(**run.once(name, judged)) if processes() == 1 else None

    trained = run.stage(
        "imitation", "Imitation", untrained, lambda job: imitate(job, recipe.imitation, lesson, len(clips))
    )
    run.publish(trained, card)
    before, after = scored("untrained", untrained), scored("trained", trained)
    return MemorizeResult(str(run.folder), before, after, len(held_out), run.curve("imitation", "loss"))


def _some(clips: list[Demonstration], most: int | None, seed: int) -> list[Demonstration]:
    return Random(seed).sample(clips, min(most or len(clips), len(clips)))
