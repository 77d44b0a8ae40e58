"""An instruction-tuned T5 on CTranslate2: it draws facts, checks them, and reads answers out of evidence."""

import math
from collections.abc import Sequence
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from seenit.models.runtime import THREADS, Setup, ctranslate2_options

_MAX_REPLY_TOKENS = 36
_MAX_PROMPT_TOKENS = 1024
_BATCH = {"max_batch_size": 1024, "batch_type": "tokens", "max_input_length": _MAX_PROMPT_TOKENS}
_LEAST_KNOWN_SHARE = 0.8


class Flan:
    def __init__(self, setup: Setup) -> None:
        options = ctranslate2_options(setup.device)
        self._model = ctranslate2.Translator(str(setup.path), intra_threads=THREADS, **options)
        self._tokenizer: Any = Tokenizer.from_file(str(setup.path / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self.tokens = 0

    def reads(self, text: str) -> bool:
        tokens, unknown = self._tokenizer.encode(text), self._tokenizer.token_to_id("<unk>")
        lost = sum(
            end - start for token, (start, end) in zip(tokens.ids, tokens.offsets, strict=True) if token == unknown
        )
        return lost <= (1 - _LEAST_KNOWN_SHARE) * len(text)

    def complete(self, prompts: Sequence[str]) -> list[str]:
        results = self._generate(prompts, max_decoding_length=_MAX_REPLY_TOKENS)
        ids = [[self._tokenizer.token_to_id(token) for token in result.hypotheses[0]] for result in results]
        return [text.strip() for text in self._tokenizer.decode_batch(ids)]

    def prefers(self, prompts: Sequence[str], first: str, second: str) -> list[float]:
        one, other = (self._tokenizer.encode(word).ids[0] for word in (first, second))
        results = self._generate(prompts, max_decoding_length=1, return_logits_vocab=True)
        logits = [np.array(result.logits[0][0].to_device(ctranslate2.Device.cpu)) for result in results]
        return [1 / (1 + math.exp(row[other] - row[one])) for row in logits]

    def _generate(self, prompts: Sequence[str], **options: Any) -> list[Any]:
        encodings = self._tokenizer.encode_batch(list(prompts))
        read = [[self._tokenizer.id_to_token(token) for token in encoding.ids] for encoding in encodings]
        results = self._model.translate_batch(read, beam_size=1, **options, **_BATCH)
        self.tokens += sum(map(len, read)) + sum(len(result.hypotheses[0]) for result in results)
        return results
