"""A conversation as tokens. Later turns are only ever added at the end, so what a model wrote stays as it wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

Messages = list[dict[str, Any]]
_REPLY, _TURN = "\ue000", "\ue001"


@dataclass(frozen=True)
class Written:
    """A reply. It has its end token, unless it was cut off."""

    tokens: tuple[int, ...]
    logs: tuple[float, ...] = field(default=(), compare=False)
    """The log-probabilities with which they were sampled, where those are known."""


class Template:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer, self.end = tokenizer, int(tokenizer.eos_token_id)
        self._encoded = lru_cache(4096)(lambda text: tuple(tokenizer.encode(text, add_special_tokens=False)))
        turns = [("user", "?"), ("assistant", _REPLY), ("user", _TURN)]
        rendered = self._rendered([{"role": role, "content": text} for role, text in turns])
        self._between = rendered.partition(_REPLY)[2].removeprefix(tokenizer.eos_token)

    def reply(self, text: str) -> tuple[int, ...]:
        return (*self._encoded(text), self.end)

    def text(self, reply: Sequence[int]) -> str:
        return str(self.tokenizer.decode(list(reply), skip_special_tokens=True)).strip()

    def tokens(self, messages: Messages, replies: Sequence[Sequence[int]] | None = None) -> tuple[list[int], list[int]]:
        """The tokens, and 1 for each that the model wrote. `replies` are its turns as sampled, perhaps one more."""
        if replies is None:
            replies = [self.reply(message["content"]) for message in messages if message["role"] == "assistant"]
        opening = next((place for place, each in enumerate(messages) if each["role"] == "assistant"), len(messages))
        tokens = list(self._encoded(self._rendered(messages[:opening])))
        written, turns = [0] * len(tokens), messages[opening + 1 :: 2]
        for number, reply in enumerate(replies):
            heard = []
            if number < len(turns):
                heard += [self.end] * (reply[-1] != self.end)
                heard += self._encoded(self._between.replace(_TURN, turns[number]["content"]))
            tokens += [*reply, *heard]
            written += [1] * len(reply) + [0] * len(heard)
        return tokens, written

    def _rendered(self, messages: Messages) -> str:
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return str(self.tokenizer.apply_chat_template(messages, **options))
