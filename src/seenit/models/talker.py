"""A chat model in a folder, on PyTorch: the control agent that `seenit train control` writes."""

import threading
from collections.abc import Sequence
from typing import Any

import torch

from seenit.models.card import card_in
from seenit.models.conversation import Messages, Template, Written
from seenit.models.prefixes import Tokens, Tree, is_sharing, share_prefixes
from seenit.models.protocols import Reply
from seenit.models.runtime import Setup, torch_model, transformers_class

REPLY_TOKENS = 64
TOKENS_KEPT = 2048


class Sampler:
    """Replies to many prompts at once. While it lives, the weights must not change."""

    def __init__(self, model: Any, end: int, most_tokens: int, temperature: float = 0) -> None:
        self._model, self._end, self._most, self._temperature = model, end, most_tokens, temperature
        self._tree = Tree(model, keep=True) if is_sharing(model) else None

    @property
    def tokens_kept(self) -> int:
        return self._tree.size if self._tree else 0

    def __call__(self, prompts: Sequence[Tokens]) -> list[Written]:
        with torch.no_grad():
            return self._grown(self._tree, prompts) if self._tree else self._generated(prompts)

    def _grown(self, tree: Tree, prompts: Sequence[Tokens]) -> list[Written]:
        replies, going = [Written(())] * len(prompts), list(range(len(prompts)))
        while going:
            sequences = [(*prompts[number], *replies[number].tokens) for number in going]
            distinct = {sequence: row for row, sequence in enumerate(dict.fromkeys(sequences))}
            logits, rows = tree.logits(list(distinct), [[len(sequence) - 1] for sequence in distinct])
            rows = rows[[distinct[sequence] for sequence in sequences]]
            logs = (logits.float() / (self._temperature or 1)).log_softmax(-1)
            tokens = self._chosen(logs, rows)
            for number, token, log in zip(going, tokens.tolist(), logs[rows, tokens].tolist(), strict=True):
                replies[number] = Written((*replies[number].tokens, token), (*replies[number].logs, log))
            going = [n for n in going if replies[n].tokens[-1] != self._end and len(replies[n].tokens) < self._most]
        return replies

    def _chosen(self, logs: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        if not self._temperature:
            return logs.argmax(-1)[rows]
        # `multinomial` would draw a random number for every word of the vocabulary.
        sums = logs.exp().cumsum(-1)[rows]
        return torch.searchsorted(sums, torch.rand(len(rows), 1) * sums[:, -1:]).flatten()

    def _generated(self, prompts: Sequence[Tokens]) -> list[Written]:
        longest, device = max(map(len, prompts)), self._model.device
        sampling = {"temperature": self._temperature, "top_k": 0, "top_p": 1.0} if self._temperature else {}
        output = self._model.generate(
            input_ids=torch.tensor([[*[self._end] * (longest - len(each)), *each] for each in prompts], device=device),
            attention_mask=torch.tensor([[0] * (longest - len(p)) + [1] * len(p) for p in prompts], device=device),
            max_new_tokens=self._most,
            eos_token_id=self._end,
            pad_token_id=self._end,
            do_sample=bool(sampling),
            repetition_penalty=1.0,
            use_cache=True,
            **sampling,
        )
        rows = map(tuple, output[:, longest:].tolist())
        return [Written(row[: row.index(self._end) + 1] if self._end in row else row) for row in rows]


class Talker:
    def __init__(self, setup: Setup, reply_tokens: int | None = None) -> None:
        self._model = torch_model("AutoModelForCausalLM", setup, fastest=True)
        share_prefixes(self._model)
        self.template = Template(transformers_class("AutoTokenizer").from_pretrained(setup.path))
        card = card_in(setup.path)
        self._most = reply_tokens or (card.reply_tokens if card else REPLY_TOKENS)
        self._sampler, self._lock = self.sampler(), threading.Lock()
        self.tokens = 0

    def sampler(self) -> Sampler:
        return Sampler(self._model, self.template.end, self._most)

    def chat(self, messages: Messages, tools: list[dict[str, Any]]) -> Reply:
        prompt, _ = self.template.tokens(messages)
        with self._lock:
            # The instructions, and a question's earlier rounds, are not read again.
            sampler, self._sampler = self._sampler, self.sampler()
            reply = sampler([prompt])[0].tokens
            if sampler.tokens_kept < TOKENS_KEPT:
                self._sampler = sampler
            self.tokens += len(prompt) + len(reply)
        return Reply(self.template.text(reply), [])
