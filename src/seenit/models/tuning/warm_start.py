"""Supervised fine-tuning of a chat model on whole conversations, with loss on its own turns only."""

from collections.abc import Sequence
from typing import Any

import torch
from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from seenit.models.conversation import Messages, Template
from seenit.models.prefixes import is_sharing, log_probabilities, share_prefixes
from seenit.models.runtime import transformers_class
from seenit.models.tuning.settings import Imitation
from seenit.models.tuning.stage import IGNORED, Job, arguments, fit, trainable
from seenit.models.tuning.team import processes


class _Trainer(SFTTrainer):  # type: ignore[misc]
    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        if not is_sharing(self.model):
            return super().compute_loss(model, inputs, return_outputs, num_items_in_batch)
        logs, _ = log_probabilities(model, inputs["input_ids"], inputs["attention_mask"], inputs["labels"] != IGNORED)
        # The count is over all processes, whose gradients are then averaged.
        return -logs.sum() * self.accelerator.num_processes / num_items_in_batch


def imitate(job: Job, stage: Imitation, conversations: Sequence[Messages]) -> None:
    options = {"num_train_epochs": stage.epochs, "max_length": None, "dataset_kwargs": {"skip_prepare_dataset": True}}
    args = arguments(SFTConfig, job, stage, stage.batch, processes(), **options)
    model, adapters = trainable("AutoModelForCausalLM", job, stage, args)
    if stage.share_prefixes and args.use_cpu:
        share_prefixes(model)
    template = Template(transformers_class("AutoTokenizer").from_pretrained(job.start))
    rows = [
        {"input_ids": tokens, "labels": [token if own else IGNORED for token, own in zip(tokens, written, strict=True)]}
        for tokens, written in map(template.tokens, conversations)
    ]
    trainer = _Trainer(
        model, args, train_dataset=Dataset.from_list(rows), processing_class=template.tokenizer, peft_config=adapters
    )
    fit(trainer, job, template.tokenizer.save_pretrained)
