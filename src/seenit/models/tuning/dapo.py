"""DAPO on TRL's GRPO trainer, which has the loss. The rollouts, and which groups are kept, come from the caller."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from datasets import Dataset
from torch.nn.functional import pad
from trl import GRPOConfig, GRPOTrainer
from trl.trainer.utils import split_tensor_dict

from seenit.models.conversation import Template, Written
from seenit.models.prefixes import Tokens, is_sharing, log_probabilities, share_prefixes
from seenit.models.runtime import transformers_class
from seenit.models.talker import Sampler
from seenit.models.tuning.exploring import Explore, Explorer
from seenit.models.tuning.settings import Dapo
from seenit.models.tuning.stage import Job, arguments, fit, trainable
from seenit.models.tuning.team import processes

CLIP_BELOW, CLIP_ABOVE = 0.2, 0.28


class DapoTrainer(GRPOTrainer):  # type: ignore[misc]
    def __init__(self, job: Job, stage: Dapo, reply_tokens: int, explore: Explore) -> None:
        args = arguments(
            GRPOConfig,
            job,
            stage,
            stage.batch * stage.group,
            processes(),
            loss_type="dapo",
            epsilon=CLIP_BELOW,
            epsilon_high=CLIP_ABOVE,
            beta=0.0,
            scale_rewards="group",
            num_generations=stage.group,
            temperature=stage.temperature,
            max_completion_length=reply_tokens,
            max_steps=stage.steps,
        )
        if stage.updates > 1:
            args.steps_per_generation *= stage.updates
            args.generation_batch_size *= stage.updates
            args.save_steps += -args.save_steps % stage.updates  # What was sampled is not in a checkpoint.
        model, adapters = trainable("AutoModelForCausalLM", job, stage, args)
        if stage.share_prefixes and args.use_cpu:
            share_prefixes(model)
        self.template, self._explore = Template(transformers_class("AutoTokenizer").from_pretrained(job.start)), explore
        self._scored: torch.Tensor | None = None
        self._sampled: list[list[float]] = []
        self._buffered_inputs: list[Any] | None = None
        super().__init__(
            model,
            _reward,
            args,
            # Dynamic sampling draws its own questions, so TRL's prompts only say how many rollouts are wanted.
            train_dataset=Dataset.from_dict({"prompt": [""] * stage.batch * (stage.steps + stage.updates)}),
            processing_class=self.template.tokenizer,
            peft_config=adapters,
            rollout_func=lambda prompts, _: self._rollouts(len(prompts) // stage.group),
        )

    def _prepare_inputs(self, prompts: Any) -> Any:
        """TRL would shuffle the rollouts. A group stays in one update, and in one tree."""
        parts = self.args.steps_per_generation
        if self._buffered_inputs is None:
            self._step = self.state.global_step * self.args.gradient_accumulation_steps
        if self._buffered_inputs is None or self._step % (parts * self.num_iterations) == 0:
            self._buffered_inputs = split_tensor_dict(self._generate_and_score_completions(prompts), parts)
        return self._buffered_inputs[self._step % parts]

    def _rollouts(self, groups: int) -> dict[str, Any]:
        with self._writing() as write:
            explorer = Explorer(self.template, write, self._anyone, self.state.global_step)
            rollouts, figures = self._explore(explorer, groups)
        for name, figure in figures.items():
            self._log_metric(f"sampled/{name}", figure)
        starts = [rollout.written.index(1) for rollout in rollouts]
        pairs = list(zip(rollouts, starts, strict=True))
        self._sampled = [rollout.logs[start:] for rollout, start in pairs]
        return {
            "prompt_ids": [rollout.tokens[:start] for rollout, start in pairs],
            "completion_ids": [rollout.tokens[start:] for rollout, start in pairs],
            "env_mask": [[own * rollout.counts for own in rollout.written[start:]] for rollout, start in pairs],
            "logprobs": self._sampled if self.use_vllm else None,
            "reward": [rollout.reward for rollout in rollouts],
        }

    @contextmanager
    def _writing(self) -> Iterator[Callable[[Sequence[Tokens]], list[Written]]]:
        model = self.model
        if not is_sharing(model):
            yield self._written_by_trl
            return
        sampler = Sampler(model, self.template.end, self.max_completion_length, self.temperature)
        adapted = hasattr(model, "merge_adapter")
        if adapted:  # Adapters that stand apart would double the time of each token.
            model.merge_adapter()
        try:
            yield sampler
        finally:
            if adapted:
                model.unmerge_adapter()

    def _written_by_trl(self, prompts: Sequence[Tokens]) -> list[Written]:
        """With vLLM, or a sharded model, all processes generate together, and each must bring as many prompts."""
        padded = [list(prompt) for prompt in prompts] + [[self.template.end]] * (
            self._most(len(prompts)) - len(prompts)
        )
        replies, logs, _ = self._generate_single_turn(padded, None, 1)
        return [Written(tuple(replies[n]), tuple(logs[n]) if logs else ()) for n in range(len(prompts))]

    def _anyone(self, wishes: bool) -> bool:
        return bool(self._most(int(wishes)))

    def _most(self, number: int) -> int:
        return int(self.accelerator.gather(torch.tensor([number], device=self.accelerator.device)).max())

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **options: Any) -> torch.Tensor:
        # TRL would score the search results too, only to mask them. A tree needs one token to score, though.
        scored = inputs["completion_mask"] * inputs["tool_mask"]
        self._scored = scored if scored.any() else pad(inputs["completion_mask"][:, :1], (0, scored.shape[1] - 1))
        try:
            return super().compute_loss(model, inputs, *args, **options)
        finally:
            self._scored = None

    def _get_per_token_logps_and_entropies(
        self, model: Any, tokens: torch.Tensor, present: torch.Tensor, last: int, **options: Any
    ) -> tuple[torch.Tensor, torch.Tensor | None, None]:
        if not is_sharing(self.model):
            return super()._get_per_token_logps_and_entropies(model, tokens, present, last, **options)
        if self._scored is None:  # It asks for those of the model that sampled, which the sampler has kept.
            return torch.tensor([logs + [0.0] * (last - len(logs)) for logs in self._sampled]), None, None
        scored = pad(self._scored, (present.shape[1] - last, 0))
        logs, entropies = log_probabilities(model, tokens, present, scored, self.temperature)
        return logs[:, -last:], entropies[:, -last:], None


def reinforce(job: Job, stage: Dapo, reply_tokens: int, explore: Explore) -> None:
    trainer = DapoTrainer(job, stage, reply_tokens, explore)
    fit(trainer, job, trainer.template.tokenizer.save_pretrained)


def _reward(reward: list[float], **_: Any) -> list[float]:
    return reward
