"""One-sentence captions from SmolVLM."""

import re
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import torch
from tokenizers import Tokenizer

from seenit.arrays import Picture
from seenit.models.runtime import Setup, torch_model
from seenit.prompting import prompt

BEFORE_PICTURE, AFTER_PICTURE = "<fake_token_around_image><global-img>", "<fake_token_around_image>"
_MAX_TOKENS = 28
# The model starts with what it sees and goes on to guess, so a caption ends at the first break after this many words.
_ENOUGH_WORDS = 9
_BREAK = re.compile(r"[.!?;:](?=\s|$)|,(?= \w+ing )|,? (?=(?:while|which|where|that|and|with) )")


class SmolVlm:
    def __init__(self, setup: Setup) -> None:
        self._model = torch_model("AutoModelForImageTextToText", setup, fastest=True)
        self._tokenizer = Tokenizer.from_file(str(setup.path / "tokenizer.json"))
        picture = placeholder(self._model.config)
        request = f"<|im_start|>User:{picture}{prompt(__file__, 'caption')}<end_of_utterance>\nAssistant:"
        self._request = self._tokenizer.encode(request).ids
        self._ends = [self._tokenizer.token_to_id(token) for token in (".", "<end_of_utterance>")]

    def describe(self, pictures: Sequence[Picture]) -> list[str]:
        with torch.inference_mode():
            output = self._model.generate(
                input_ids=torch.tensor([self._request] * len(pictures), device=self._model.device),
                pixel_values=self._pixels(pictures),
                max_new_tokens=_MAX_TOKENS,
                do_sample=False,
                use_cache=True,
                eos_token_id=self._ends,
                pad_token_id=self._ends[-1],
            )
        return [first_clause(self._tokenizer.decode(row[len(self._request) :].tolist())) for row in output]

    def _pixels(self, pictures: Sequence[Picture]) -> torch.Tensor:
        return pixels_of(pictures, self._model.config)[:, None].to(self._model.device, self._model.dtype)


def placeholder(config: Any) -> str:
    """What stands for one picture in a prompt."""
    slots = (config.vision_config.image_size // config.vision_config.patch_size // config.scale_factor) ** 2
    return f"{BEFORE_PICTURE}{'<image>' * slots}{AFTER_PICTURE}"


def pixels_of(pictures: Sequence[Picture], config: Any) -> torch.Tensor:
    side = config.vision_config.image_size
    squares = np.stack([cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA) for picture in pictures])
    return torch.from_numpy(squares).permute(0, 3, 1, 2) / 127.5 - 1


def first_clause(caption: str) -> str:
    breaks = [match.start() for match in _BREAK.finditer(caption)]
    end = next((at for at in breaks if len(caption[:at].split()) >= _ENOUGH_WORDS), breaks[-1] if breaks else None)
    clause = caption[:end].strip()
    return clause and f"{clause}."
