"""SmolVLM's two halves apart: frames to visual tokens, and visual tokens with a question to a short answer."""

import copy
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from seenit.arrays import Floats, Picture
from seenit.errors import InputError
from seenit.media.encode import to_picture
from seenit.models.runtime import transformers_class
from seenit.models.smolvlm import AFTER_PICTURE, BEFORE_PICTURE, SmolVlm
from seenit.prompting import prompt

_MAX_ANSWER_TOKENS = 24
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


class SmolVlmVideo(SmolVlm):
    tokens = 0
    """Read and written for answers. Frames count for each question on them, as a server counts a cached prompt."""

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        grids = self._model.get_image_features(self._pixels(pictures), return_dict=True).pooler_output
        return np.stack([grid.float().cpu().numpy() for grid in grids])

    def read(self, frames: Sequence[tuple[float, Floats]]) -> Callable[[str], str]:
        """Frames are laid out as in the model's training on video, and go through it once for all questions."""
        pieces = [self._markup("<|im_start|>User:")]
        if frames:
            length = timedelta(seconds=int(max(time for time, _ in frames)) + 1)
            opening = prompt(__file__, "video", count=_in_words(len(frames)), length=str(length))
            pieces.append(self._markup(f" {opening}"))
            for number, (time, grid) in enumerate(frames):
                label = "\n" * (1 if number else 2) + f"Frame from {int(time) // 60:02}:{int(time) % 60:02}:"
                pieces += [self._markup(label + BEFORE_PICTURE), torch.tensor(grid), self._markup(AFTER_PICTURE)]
        cache = self._cache()
        self._advance(pieces, cache)
        return partial(self._answer, cache)

    def look(self, jpeg: bytes, question: str) -> str:
        """It cannot tell when the picture does not show the answer."""
        (grid,) = self.encode([to_picture(jpeg)])
        cache = self._cache()
        self._advance(
            [self._markup(f"<|im_start|>User:{BEFORE_PICTURE}"), torch.tensor(grid), self._markup(AFTER_PICTURE)], cache
        )
        return self._answer(cache, question)

    def _cache(self) -> Any:
        return transformers_class("DynamicCache")(config=self._model.config.text_config)

    def _answer(self, shown: Any, question: str) -> str:
        asked = self._plain.encode("\n\n" + prompt(__file__, "video_question", question=question)).ids
        pieces = [self._embedded(asked), self._markup("<end_of_utterance>\nAssistant:")]
        cache, end = copy.deepcopy(shown), self._tokenizer.token_to_id("<end_of_utterance>")
        written: list[int] = []
        while len(written) < _MAX_ANSWER_TOKENS and end not in written:
            state = self._advance(pieces, cache)
            written.append(int(self._model.lm_head(state).argmax()))
            pieces = [self._embedded(written[-1:])]
        self.tokens += cache.get_seq_length() + 1
        return self._tokenizer.decode(written).strip()

    def _advance(self, pieces: list[torch.Tensor], cache: Any) -> torch.Tensor:
        """Add to the cache, and give the state after the last token."""
        inputs = torch.cat([piece.to(self._model.device, self._model.dtype) for piece in pieces])
        limit = self._model.config.text_config.max_position_embeddings
        if len(inputs) + cache.get_seq_length() > limit:
            raise InputError(f"the frames and the question are over the vision model's limit of {limit:,} tokens")
        # The cache goes by position, since Transformers renames that argument within the versions that we allow.
        output = self._model.model.text_model(None, None, None, cache, inputs_embeds=inputs[None], use_cache=True)
        return output.last_hidden_state[0, -1]

    def _markup(self, text: str) -> torch.Tensor:
        return self._embedded(self._tokenizer.encode(text).ids)

    def _embedded(self, ids: list[int]) -> torch.Tensor:
        return self._model.get_input_embeddings()(torch.tensor(ids, device=self._model.device))

    @cached_property
    def _plain(self) -> Tokenizer:
        """Spells out whatever looks like a special token."""
        tokenizer = copy.deepcopy(self._tokenizer)
        tokenizer.encode_special_tokens = True
        return tokenizer


def _in_words(count: int) -> str:
    units, tens = _UNITS.split(), _TENS.split()
    names = [*units, *(f"{ten}-{unit}".removesuffix("-zero") for ten in tens for unit in units[:10])]
    return names[count] if count < len(names) else str(count)
