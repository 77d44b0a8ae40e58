"""A vision or omni model in a folder, on PyTorch: the memory writer that `seenit train memorize` makes."""

import threading
from typing import Any

import torch

from seenit.errors import ModelError, SetupError
from seenit.models.card import Card, card_in
from seenit.models.completions import MOST_REPLIES
from seenit.models.eyes import Inputs, eyes_for
from seenit.models.protocols import Footage, Reply
from seenit.models.replies import Unusable, object_in
from seenit.models.runtime import Setup, torch_model

# For a second try, since the first reply would only come again.
_SAMPLING = {"do_sample": True, "temperature": 0.5}
_MEDIA = {"pixel_values", "pixel_values_videos", "input_features"}


class Scribe:
    def __init__(self, setup: Setup, card: Card | None = None) -> None:
        if not (card := card or card_in(setup.path)):
            raise SetupError(f"{setup.path} is not a folder that `seenit train memorize` wrote")
        self._card, self._eyes = card, eyes_for(setup.path)
        self._model = torch_model(self._eyes.loader, setup, fastest=True)
        self._lock = threading.Lock()
        self.tokens = 0

    def memorize(self, instructions: str, text: str, footage: Footage, schema: dict[str, Any]) -> dict[str, Any]:
        for number in range(MOST_REPLIES):
            try:
                return object_in(Reply(self.write(instructions, text, footage, schema, again=number > 0), []), schema)
            except Unusable as fault:
                problem = str(fault)
        raise ModelError(f"the trained model gave no usable reply in {MOST_REPLIES} tries: the last {problem}")

    def write(
        self, instructions: str, text: str, footage: Footage, schema: dict[str, Any], *, again: bool = False
    ) -> str:
        tokenizer = self._eyes.tokenizer
        with self._lock, torch.inference_mode():
            inputs = self._eyes.inputs(instructions, text, footage, schema, self._card.frames)
            (output,) = self._model.generate(
                **self._on_device(inputs),
                **(_SAMPLING if again else {"do_sample": False}),
                max_new_tokens=self._card.reply_tokens,
                eos_token_id=tokenizer.eos_token_id,
                pad_token_id=tokenizer.eos_token_id,
                use_cache=True,
            )
            self.tokens += len(output)
            return str(tokenizer.decode(output[inputs["input_ids"].shape[1] :], skip_special_tokens=True)).strip()

    def _on_device(self, inputs: Inputs) -> Inputs:
        model = self._model
        moved = {name: each.to(model.device) for name, each in inputs.items() if torch.is_tensor(each)}
        return inputs | moved | {name: moved[name].to(model.dtype) for name in moved.keys() & _MEDIA}
