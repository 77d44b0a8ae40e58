"""Supervised fine-tuning of a vision or omni model, with loss on its reply only. Its encoders stay as they are."""

from collections.abc import Callable
from typing import Any

import torch
from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from seenit.models.eyes import Eyes, Inputs, eyes_for
from seenit.models.tuning.settings import Imitation
from seenit.models.tuning.stage import IGNORED, Job, arguments, fit, trainable
from seenit.models.tuning.team import processes

Lesson = Callable[[Eyes, int], tuple[Inputs, str]]
"""The prompt and the reply of the example with this number."""


def with_reply(eyes: Eyes, inputs: Inputs, reply: str) -> Inputs:
    prompt, written = inputs["input_ids"], eyes.reply(reply)
    return inputs | {
        "input_ids": (tokens := torch.cat([prompt, written], dim=1)),
        "attention_mask": torch.ones_like(tokens),
        "labels": torch.cat([torch.full_like(prompt, IGNORED), written], dim=1),
    }


def imitate(job: Job, stage: Imitation, lesson: Lesson, count: int) -> None:
    eyes = eyes_for(job.start)

    def collated(rows: list[dict[str, Any]]) -> Inputs:
        (row,) = rows
        return with_reply(eyes, *lesson(eyes, row["number"]))

    args = arguments(
        SFTConfig,
        job,
        stage.model_copy(update={"at_once": 1}),  # Clips differ so much in length that a batch would be mostly padding.
        stage.batch,
        processes(),
        num_train_epochs=stage.epochs,
        max_length=None,
        remove_unused_columns=False,
        dataset_kwargs={"skip_prepare_dataset": True},
    )
    model, adapters = trainable(eyes.loader, job, stage, args)
    numbers = Dataset.from_dict({"number": list(range(count))})
    trainer = SFTTrainer(model, args, collated, numbers, processing_class=eyes.tokenizer, peft_config=adapters)
    fit(trainer, job, eyes.save)
