"""Keeping a prompt within a server's context. Ollama drops what does not fit, and replies as if it had read it all."""

import json
import math
import threading
from typing import Any

import openai

from seenit.config import ModelSetting
from seenit.errors import SetupError
from seenit.models.connection import MISSHAPEN, Connection
from seenit.models.layout import Frames, spread
from seenit.models.providers import PROVIDERS

# Estimates, on the high side for Qwen's models: a token is about four letters, or 32 by 32 pixels.
LETTERS_A_TOKEN, PIXELS_A_TOKEN, TOKENS_A_LABEL = 3.5, 28 * 28, 12
TOKENS_FOR_MEMORIES, TOKENS_FOR_A_REPLY = 900, 200
# A prompt that was cut down is reported as within a few tokens of the whole context.
NEARLY_FULL = 8


class Context:
    def __init__(self, setting: ModelSetting, connection: Connection) -> None:
        self._setting, self._connection = setting, connection
        self._silent = PROVIDERS[setting.provider].silent_context
        self._tokens = setting.context
        self._lock = threading.Lock()

    def fitting(self, frames: Frames, text: str) -> Frames:
        """As many of the frames as there is room for beside the text and the reply, and at least one."""
        if not frames or not (tokens := self._size()):
            return frames
        each = max(picture.shape[0] * picture.shape[1] for _, picture in frames) / PIXELS_A_TOKEN + TOKENS_A_LABEL
        most = max(1, int((tokens - TOKENS_FOR_MEMORIES - _estimate(text)) // each))
        if most < len(frames):
            shown = f"only {most} of a clip's {len(frames)} frames"
            self._connection.note_once("context", f"A context of {tokens:,} tokens holds {shown}; {self._advice()}.")
        return spread(frames, most)

    def check_request(self, body: dict[str, Any]) -> None:
        if self._silent:
            contents = (message["content"] for message in body["messages"])
            texts = (each if isinstance(each, str) else "".join(p.get("text", "") for p in each) for each in contents)
            needed = _estimate("".join(texts) + json.dumps(body.get("tools", ""))) + TOKENS_FOR_A_REPLY
            if needed > (self._size() or math.inf):
                raise self._too_small()

    def check_reply(self, usage: dict[str, Any]) -> None:
        if self._silent and self._tokens and 0 <= self._tokens - usage.get("prompt_tokens", 0) < NEARLY_FULL:
            raise self._too_small()

    def _size(self) -> int | None:
        with self._lock:
            if self._silent and not self._tokens:
                with self._connection.explained():
                    self._tokens = self._asked_of_ollama() or self._silent
            return self._tokens

    def _asked_of_ollama(self) -> int | None:
        """It tells only of a model that is loaded, which a request with no prompt does."""
        client, model = self._connection.client, self._setting.model
        root = (self._setting.url or "").rstrip("/").removesuffix("/v1")
        try:
            client.post(f"{root}/api/generate", body={"model": model, "stream": False}, cast_to=object)
            running: Any = client.get(f"{root}/api/ps", cast_to=object)
            sizes = {each["name"].lower().removesuffix(":latest"): each["context_length"] for each in running["models"]}
            return int(sizes[model.lower().removesuffix(":latest")])
        except (openai.APIStatusError, *MISSHAPEN):
            return None  # A proxy may pass on only /v1. A real fault shows again at the call itself.

    def _too_small(self) -> SetupError:
        problem = f"{self._connection.name} has a context of {self._tokens:,} tokens, and would drop part of the prompt"
        return SetupError(f"{problem}; {self._advice()}")

    def _advice(self) -> str:
        if self._setting.context:
            return "give the server a larger one, and raise `context` to match"
        return f"start Ollama with OLLAMA_CONTEXT_LENGTH={max(16384, 2 * (self._tokens or 0))}"


def _estimate(text: str) -> float:
    letters = len(text.encode("ascii", "ignore"))
    return letters / LETTERS_A_TOKEN + len(text) - letters
