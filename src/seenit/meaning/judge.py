"""Questions of meaning, put to a language model in batches. The same text is never asked about twice."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from seenit.meaning.grammar import NEGATION
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line, prompt

# Each was chosen on the model-labelled sentences of `benchmarks/judgments.json`, with flan-t5-large.
LEAST_SPECIFIC, LEAST_FACTUAL, LEAST_REAL = 0.6, 0.2, 0.55
LEAST_IMPLIED = 0.8
MOST_DENIED = 0.4
LEAST_CHANGE = 0.7
# In log-odds. To set a fact aside wrongly is worse than to keep both, so a plain statement needs more.
LEAST_CONFLICT = {"supersedes": -3.0, "contradicts": -2.7}
CONFLICT_WORTH_ASKING, ALSO_SHARE = 0.1, 0.37
LEAST_PLAUSIBLE, LEAST_LIKELY = 0.65, 0.35

Pairs = Sequence[tuple[str, str]]
Conflict = Literal["supersedes", "contradicts"]


class Judge:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model

    def worth_keeping(self, texts: Iterable[str]) -> set[str]:
        """Neither small talk nor make-believe."""
        texts = self._passing("specific", "specific", "vague", texts, LEAST_SPECIFIC)
        return self.real(self._passing("greeting", "fact", "greeting", texts, LEAST_FACTUAL))

    def real(self, texts: Iterable[str]) -> set[str]:
        """Not a wish or a supposition."""
        return self._passing("real", "real", "imaginary", texts, LEAST_REAL)

    def affirmative(self, texts: Iterable[str]) -> set[str]:
        """Not "doesn't like", "can't stand" or "has given up"."""
        return self._passing("affirms", "affirm", "deny", (t for t in texts if not NEGATION.search(t)), MOST_DENIED)

    def changes(self, texts: Iterable[str]) -> set[str]:
        return self._passing("change", "change", "state", texts, LEAST_CHANGE)

    def implies(self, pairs: Pairs) -> list[bool]:
        chances = self._chances("implies", "yes", "no", [{"premise": one, "claim": other} for one, other in pairs])
        return [chance >= LEAST_IMPLIED for chance in chances]

    def conflicts(self, pairs: Pairs) -> list[Conflict | None]:
        """For (earlier, later). Asked outright, a model finds "likes tea" at odds with "likes cake"."""
        ruled_out = self._chances("also", "No", "It", [{"old": old, "new": new} for old, new in pairs])
        doubtful = {pair: chance for pair, chance in zip(pairs, ruled_out, strict=True) if chance >= CONFLICT_WORTH_ASKING}
        ended = self._chances("still", "no", "yes", [{"old": old, "new": new} for old, new in doubtful])
        odds = {pair: _odds(chance) + ALSO_SHARE * _odds(doubtful[pair]) for pair, chance in zip(doubtful, ended, strict=True)}
        changes = self.changes(new for (_, new), each in odds.items() if each >= min(LEAST_CONFLICT.values()))
        kinds: list[Conflict] = ["supersedes" if new in changes else "contradicts" for _, new in pairs]
        return [
            kind if odds.get(pair, -math.inf) >= LEAST_CONFLICT[kind] else None for pair, kind in zip(pairs, kinds, strict=True)
        ]

    def causes(self, pairs: Pairs) -> list[float]:
        """For (cause, effect), how likely that is, and 0 where it is not."""
        rows = [{"cause": cause, "effect": effect.rstrip(".!?")} for cause, effect in pairs]
        plausible = dict(enumerate(self._chances("because", "plausible", "implausible", rows)))
        kept = [number for number, chance in plausible.items() if chance >= LEAST_PLAUSIBLE]
        likely = dict(zip(kept, self._chances("likely_cause", "yes", "no", [rows[number] for number in kept]), strict=True))
        return [(plausible[n] + likely[n]) / 2 if likely.get(n, 0) >= LEAST_LIKELY else 0 for n in plausible]

    def write(self, name: str, rows: Sequence[Mapping[str, str]]) -> list[str]:
        prompts = _prompts(name, rows)
        distinct = list(dict.fromkeys(prompts))
        replies = dict(zip(distinct, self.model.complete(distinct) if distinct else (), strict=True))
        return [one_line(replies[each]) for each in prompts]

    def _passing(self, name: str, first: str, second: str, texts: Iterable[str], least: float) -> set[str]:
        texts = sorted(set(texts))
        chances = self._chances(name, first, second, [{"text": text} for text in texts])
        return {text for text, chance in zip(texts, chances, strict=True) if chance >= least}

    def _chances(self, name: str, first: str, second: str, rows: Sequence[Mapping[str, str]]) -> list[float]:
        prompts = _prompts(name, rows)
        distinct = list(dict.fromkeys(prompts))
        chances = dict(zip(distinct, self.model.prefers(distinct, first, second) if distinct else (), strict=True))
        return [chances[each] for each in prompts]


def _prompts(name: str, rows: Sequence[Mapping[str, str]]) -> list[str]:
    return [prompt(__file__, name, **{field: one_line(text) for field, text in row.items()}) for row in rows]


def _odds(chance: float) -> float:
    """A server's model answers only 0 or 1."""
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))
