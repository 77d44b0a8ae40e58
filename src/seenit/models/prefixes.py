"""Running a language model on many sequences at once, with each prefix that they share computed once.

Rollouts of one question differ only after the search results, which are most of their tokens. So the sequences are
laid out as a tree, flat and without padding, and each token attends to its own path. The result is exact, gradients
included. Each branch costs an attention call of its own, which suits a CPU and not a GPU.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

Tokens = Sequence[int]
_ATTENTION = "shared_prefixes"


class _Branch(NamedTuple):
    new: int
    """How many of its tokens no earlier branch had."""
    path: torch.Tensor
    visible: torch.Tensor | None


def share_prefixes(model: Any) -> bool:
    """Switch the model over, if it is of a kind that can be. From then on it runs only through a `Tree`."""
    config = model.config
    plain = set(getattr(config, "layer_types", None) or ()) <= {"full_attention"}
    if model.device.type == "cpu" and plain and config.model_type in ("llama", "qwen2", "qwen3", "smollm3"):
        AttentionInterface.register(_ATTENTION, _attend)
        model.set_attn_implementation(_ATTENTION)
    return is_sharing(model)


def is_sharing(model: Any) -> bool:
    return bool(model.config._attn_implementation == _ATTENTION)


class Tree:
    """With `keep`, keys and values stay for later calls, so the weights must not change meanwhile."""

    def __init__(self, model: Any, *, keep: bool) -> None:
        self._model, self._keeps = model, keep
        self._children: dict[tuple[int, int], int] = {}
        self._kept: dict[int, torch.Tensor] = {}
        self.size = 0

    def logits(self, sequences: Sequence[Tokens], places: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """The distinct rows of logits at these places of each sequence, and for each place in turn its row."""
        first, tokens, positions, branches, wanted = self.size, list[int](), list[int](), [], []
        for sequence, at in zip(sequences, places, strict=True):
            path, known = self._path(sequence, min(at), first)
            wanted += [path[place] - first for place in at]
            if new := len(path) - known:
                tokens += sequence[known:]
                positions += range(known, len(path))
                visible = torch.ones(new, len(path), dtype=torch.bool).tril(known) if new > 1 else None
                branches.append(_Branch(new, torch.tensor(path), visible))
        distinct, rows = torch.tensor(wanted).unique(return_inverse=True)
        output = self._model(
            input_ids=torch.tensor([tokens]),
            position_ids=torch.tensor([positions]),
            logits_to_keep=distinct,
            use_cache=False,
            branches=branches,
            keep=self._keep if self._keeps else None,
        )
        return output.logits[0], rows

    def _path(self, sequence: Tokens, needed: int, first: int) -> tuple[list[int], int]:
        """Its nodes, and how many were there. From `needed` on, only those of this call will do."""
        path, node = list[int](), -1
        for token in sequence:
            child = self._children.get((node, token))
            if child is None or (child < first and len(path) >= needed):
                break
            path.append(node := child)
        known = len(path)
        for token in sequence[known:]:
            self._children[node, token] = self.size
            path.append(node := self.size)
            self.size += 1
        return path, known

    def _keep(self, layer: int, new: torch.Tensor) -> torch.Tensor:
        kept, first = self._kept.get(layer, new[:0]), self.size - len(new)
        if len(kept) < self.size:
            self._kept[layer] = new.new_empty(2 * self.size, *new.shape[1:])
            self._kept[layer][:first] = kept[:first]
        self._kept[layer][first : self.size] = new
        return self._kept[layer]


def log_probabilities(
    model: Any, tokens: torch.Tensor, present: torch.Tensor, scored: torch.Tensor, temperature: float = 1
) -> tuple[torch.Tensor, torch.Tensor]:
    """For a padded batch, those of the `scored` tokens and the entropies there. Elsewhere both are zero."""
    sequences, places = [], []
    for row, there, wanted in zip(tokens, present.bool(), scored.bool(), strict=True):
        if before := (wanted[there].nonzero().flatten() - 1).tolist():
            sequences.append(row[there][: before[-1] + 1].tolist())
            places.append(before)
    logits, rows = Tree(model, keep=False).logits(sequences, places)
    logs = (logits.float() / temperature).log_softmax(-1)
    with torch.no_grad():
        entropies = -(logs.exp() * logs).sum(-1)
    mask, zeros = scored.bool(), torch.zeros(tokens.shape)
    return zeros.masked_scatter(mask, logs[rows, tokens[mask]]), zeros.masked_scatter(mask, entropies[rows])


def _attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    scaling: float,
    branches: list[_Branch],
    keep: Any,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    memory = torch.stack([key[0], value[0]]).permute(2, 0, 1, 3)  # Tokens first, so that a path is gathered in rows.
    memory = keep(module.layer_idx, memory) if keep else memory.contiguous()
    outputs = []
    for asking, branch in zip(query.split([branch.new for branch in branches], dim=2), branches, strict=True):
        keys, values = memory.index_select(0, branch.path).permute(1, 2, 0, 3).split(1)
        outputs.append(
            scaled_dot_product_attention(asking, keys, values, branch.visible, scale=scaling, enable_gqa=True)
        )
    return torch.cat(outputs, dim=2).transpose(1, 2), None
