"""A clip's prompt as the tensors that a family of vision or omni models takes. `watch` and training both come here."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from seenit.errors import SetupError
from seenit.models.completions import with_schema
from seenit.models.layout import Film, Heard, Piece, Still, laid_out, spread
from seenit.models.protocols import Footage
from seenit.models.providers import Provider
from seenit.models.runtime import transformers_class
from seenit.models.smolvlm import pixels_of, placeholder

Inputs = dict[str, Any]
_PART_TYPES = {Still: "image", Film: "video", Heard: "audio"}


class Eyes(ABC):
    loader: str
    media: Provider
    before_reply = ""
    tokenizer: Any

    def inputs(self, instructions: str, text: str, footage: Footage, schema: dict[str, Any], frames: int) -> Inputs:
        pieces = [*laid_out(replace(footage, frames=spread(footage.frames, frames)), self.media), text]
        parts = [{"type": "text", "text": p} if isinstance(p, str) else {"type": _PART_TYPES[type(p)]} for p in pieces]
        system = [{"type": "text", "text": with_schema(instructions, schema)}]
        return self._encoded([{"role": "system", "content": system}, {"role": "user", "content": parts}], pieces)

    def reply(self, text: str) -> torch.Tensor:
        tokens = self.tokenizer.encode(self.before_reply + text, add_special_tokens=False)
        return torch.tensor([[*tokens, self.tokenizer.eos_token_id]])

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def _encoded(self, messages: list[dict[str, Any]], pieces: Sequence[Piece]) -> Inputs: ...


class SmolEyes(Eyes):
    """Each frame is one tile, as in the model's training on video. Its own processor would need torchvision."""

    loader, media, before_reply = "AutoModelForImageTextToText", Provider(), " "

    def __init__(self, folder: Path) -> None:
        self._template = folder / "chat_template.json"
        self._config = transformers_class("AutoConfig").from_pretrained(folder)
        self.tokenizer = transformers_class("AutoTokenizer").from_pretrained(folder)
        if self._template.exists():
            self.tokenizer.chat_template = json.loads(self._template.read_bytes())["chat_template"]

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        for settings in self._template.parent.glob("*processor_config.json"):  # For a server that loads the folder.
            shutil.copyfile(settings, folder / settings.name)

    def _encoded(self, messages: list[dict[str, Any]], pieces: Sequence[Piece]) -> Inputs:
        text = self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        text = text.replace("<image>", placeholder(self._config))
        inputs = dict(self.tokenizer(text, add_special_tokens=False, return_tensors="pt"))
        if pictures := [piece.picture for piece in pieces if isinstance(piece, Still)]:
            inputs["pixel_values"] = pixels_of(pictures, self._config)[None]
        return inputs


class OmniEyes(Eyes):
    """Qwen2.5-Omni's thinker, without the half that speaks. A video's sound is interleaved with its frames."""

    loader, media = "Qwen2_5OmniThinkerForConditionalGeneration", Provider(audio=True, video=True, sound_in_video=True)

    def __init__(self, folder: Path) -> None:
        try:
            self._processor = transformers_class("Qwen2_5OmniProcessor").from_pretrained(folder)
        except ImportError as error:
            raise SetupError('Qwen2.5-Omni needs torchvision: install seenit with its "omni" extra') from error
        self.tokenizer = self._processor.tokenizer

    def save(self, folder: Path) -> None:
        self._processor.save_pretrained(folder)

    def _encoded(self, messages: list[dict[str, Any]], pieces: Sequence[Piece]) -> Inputs:
        given: dict[str, Any] = {}
        for piece in pieces:
            if isinstance(piece, Still):
                given.setdefault("images", []).append(piece.picture)
            if isinstance(piece, Film):
                given |= {"videos": [np.stack(piece.pictures)], "fps": float(piece.rate), "do_sample_frames": False}
            if isinstance(piece, Film | Heard) and piece.sound is not None:
                given["audio"] = [piece.sound]
        if sound_in_video := "videos" in given and "audio" in given:
            given |= {"load_audio_from_video": True, "audio_from_video_indices": [0]}
        text = self._processor.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        return dict(self._processor(text=[text], return_tensors="pt", **given)) | {"use_audio_in_video": sound_in_video}


def eyes_for(folder: Path) -> Eyes:
    try:
        family = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise SetupError(f"{folder} holds no model: its config.json is missing or malformed") from error
    if family in ("smolvlm", "idefics3"):
        return SmolEyes(folder)
    if family in ("qwen2_5_omni", "qwen2_5_omni_thinker"):
        return OmniEyes(folder)
    raise SetupError(f"{folder} holds a {family} model; a memory writer must be a SmolVLM or Qwen2.5-Omni")
