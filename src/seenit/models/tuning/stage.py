"""What every stage of training shares: its arguments, its adapters, resuming, progress, and saving."""

import dataclasses
import math
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from transformers import PrinterCallback, TrainerCallback

from seenit.errors import SetupError
from seenit.models.runtime import transformers_class, uses_gpu
from seenit.models.tuning.settings import Stage
from seenit.progress import Advance, Progress

IGNORED = -100
_ENCODERS = r"(.*\.)?(vision_model|visual|audio_tower|connector)\."
# The language model's, and none of an encoder's, whose layers may have the same names.
_ADAPTED = rf"(?!{_ENCODERS}).*\.(q|k|v|o|gate|up|down)_proj"


@dataclass(frozen=True)
class Job:
    title: str
    start: Path
    """The model to begin from."""
    folder: Path
    """For checkpoints and curves, and in the end `model`."""
    seed: int
    device: str
    progress: Progress

    @property
    def model(self) -> Path:
        return self.folder / "model"


def arguments(kind: type, job: Job, stage: Stage, sequences: int, processes: int, **own: Any) -> Any:
    """TRL's configuration for so many `sequences` to an update."""
    if unknown := stage.trainer.keys() - {field.name for field in dataclasses.fields(kind)}:
        raise SetupError(f"the recipe's trainer.{min(unknown)} is not a setting of TRL's {kind.__name__}")
    if stage.batch % processes:
        raise SetupError(f"a batch of {stage.batch} cannot be shared among {processes} processes")
    each, on_gpu = sequences // processes, uses_gpu(job.device)
    at_once = max(size for size in range(1, min(each, stage.at_once) + 1) if each % size == 0)
    settings = {
        "output_dir": str(job.folder),
        "seed": job.seed,
        "learning_rate": stage.learning_rate,
        "per_device_train_batch_size": at_once,
        "gradient_accumulation_steps": each // at_once,
        "use_cpu": not on_gpu,
        "bf16": on_gpu and torch.cuda.is_bf16_supported(),
        "activation_checkpointing": on_gpu,
        "dataloader_pin_memory": on_gpu,
        "ddp_find_unused_parameters": False,
        "save_steps": stage.save_every,
        "save_total_limit": 1,
        "logging_steps": 1,
        "report_to": ["tensorboard"],
        "disable_tqdm": True,
    }
    try:
        return kind(**settings | own | stage.trainer)
    except (ValueError, TypeError, ImportError) as error:
        raise SetupError(f"the recipe cannot run here: {error}") from error


def trainable(loader: str, job: Job, stage: Stage, args: Any) -> tuple[Any, LoraConfig | None]:
    """The model, and its adapters. Weights that are themselves trained keep full precision, or small steps vanish."""
    if stage.lora and (args.fsdp or args.deepspeed):
        raise SetupError(
            "adapters cannot be merged into a sharded model; set lora = 0, or do without FSDP and DeepSpeed"
        )
    dtype = torch.bfloat16 if args.bf16 and (stage.lora or args.deepspeed) else torch.float32
    model = transformers_class(loader).from_pretrained(job.start, dtype=dtype, local_files_only=True)
    transformers_class("set_seed")(job.seed)
    if not stage.lora:
        for name, weights in model.named_parameters():
            weights.requires_grad_(not re.match(_ENCODERS, name))
        return model, None
    return model, LoraConfig(r=stage.lora, lora_alpha=2 * stage.lora, target_modules=_ADAPTED)


def fit(trainer: Any, job: Job, save_beside: Callable[[Path], object]) -> None:
    """Train from the last whole checkpoint, and put the model into place in one step."""
    whole = [file.parent for file in job.folder.glob("checkpoint-*/trainer_state.json")]
    done, last = max(((int(folder.name.rpartition("-")[2]), str(folder)) for folder in whole), default=(0, None))
    args, leads = trainer.args, trainer.is_world_process_zero()
    if last and leads:
        job.progress.note(f"{job.title}: going on from step {done}.")
    updates = math.ceil(len(trainer.train_dataset) / trainer.get_total_train_batch_size(args))
    steps = args.max_steps if args.max_steps > 0 else math.ceil(args.num_train_epochs * updates)
    trainer.remove_callback(PrinterCallback)
    with (job.progress if leads else Progress()).task(job.title, steps - done) as advance:
        trainer.add_callback(_Advancing(advance))
        trainer.train(resume_from_checkpoint=last)
    draft = job.folder / "draft"
    if not hasattr(trainer.model, "merge_and_unload"):
        trainer.save_model(str(draft))
        (draft / "training_args.bin").unlink(missing_ok=True)  # A pickle.
    elif leads:
        trainer.model.merge_and_unload().save_pretrained(draft)
    if leads:
        save_beside(draft)
        trainer.state.save_to_json(str(job.folder / "history.json"))
        draft.rename(job.model)
        for checkpoint in job.folder.glob("checkpoint-*"):
            shutil.rmtree(checkpoint)
    trainer.accelerator.wait_for_everyone()


class _Advancing(TrainerCallback):  # type: ignore[misc]
    def __init__(self, advance: Advance) -> None:
        self._advance = advance

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._advance(1)
