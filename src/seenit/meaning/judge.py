"""Questions of meaning, put to a language model in batches. The same text is never asked about twice."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from seenit.meaning.dating import without_dates
from seenit.meaning.grammar import CONDITIONAL, DREAMT, NEGATION, is_clause
from seenit.meaning.substance import gist
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line, prompt

# Each was chosen with flan-t5-large, on model-labelled sentences and on `benchmarks/conversations`.
LEAST_REAL = {False: 0.015, True: 0.25}  # By whether there is a "would" or a "might". Plans score low too.
LEAST_IMPLIED = 0.8
LEAST_AFFIRMED, LEAST_COMPLETE = 0.85, 0.35
LEAST_CHANGE = 0.7
# In log-odds. To set a fact aside wrongly is worse than to keep both, so a plain statement needs more.
LEAST_CONFLICT = {"supersedes": 3.0, "contradicts": 4.4}
# Added to the log-odds that the old fact holds "no longer".
ONE_MATTER, CHANGED_MATTER, SAME_THING = 2.6, 3.0, 0.6
SHARED_WORD, MOSTLY_SHARED, NO_SHARED_WORD = 1.0, 1.2, -0.8
# From this sum a second question is asked: can the old fact "also" be true?
CONFLICT_WORTH_ASKING, ALSO_SHARE, LEAST_ALSO = 1.9, 0.5, -2.5
LEAST_ON_MATTER = {"job": 0.82, "home": 0.75}
MOST_LIKELIER = 0.06  # The second question about a cause seldom raises the mean by more.

# In characters. The built-in model reads 1,024 tokens, and the question comes last.
MOST_READ = 3200

# At a loss, the model gives the number of an option that it was never offered.
_NO_ANSWER = re.compile(r"unanswerable.*|\(?(?:[ivx]{1,3}|[a-e])\)\.?|\(\d\)\.?|", re.I)

Pairs = Sequence[tuple[str, str]]
Conflict = Literal["supersedes", "contradicts"]


class Judge:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self._replies: dict[str, str] = {}
        self._chances: dict[tuple[str, str, str], float] = {}

    def real(self, texts: Iterable[str]) -> set[str]:
        """Not a wish or a supposition."""
        chances = self.of_each("real", "real", "hypothetical", (text for text in texts if not DREAMT.search(text)))
        return {text for text, chance in chances.items() if chance >= LEAST_REAL[bool(CONDITIONAL.search(text))]}

    def fragments(self, texts: Iterable[str]) -> set[str]:
        """Grammar cannot tell "The bins go out" from "The bins by the door"."""
        chances = self.of_each("complete", "complete", "fragment", (text for text in texts if not is_clause(text)))
        return {text for text, chance in chances.items() if chance < LEAST_COMPLETE}

    def denials(self, texts: Iterable[str]) -> set[str]:
        """Such as "doesn't like", but not "can't wait"."""
        chances = self.of_each("affirms", "affirm", "deny", filter(NEGATION.search, texts))
        return {text for text, chance in chances.items() if chance < LEAST_AFFIRMED}

    def changes(self, texts: Iterable[str]) -> set[str]:
        return {
            text for text, chance in self.of_each("change", "change", "state", texts).items() if chance >= LEAST_CHANGE
        }

    def implies(self, pairs: Pairs, least: float = LEAST_IMPLIED) -> list[bool]:
        chances = self.chances("implies", "yes", "no", [{"premise": one, "claim": other} for one, other in pairs])
        return [chance >= least for chance in chances]

    def sole_matters(self, told: Pairs) -> list[str | None]:
        """For (text, name): whether it gives their job or their home, of which a person has one at a time."""
        rows = [{"text": without_dates(text), "name": name} for text, name in told]
        chances = {matter: self.chances(matter, "yes", "no", rows) for matter in LEAST_ON_MATTER}
        return [
            next((matter for matter, least in LEAST_ON_MATTER.items() if chances[matter][number] >= least), None)
            for number in range(len(rows))
        ]

    def conflicts(self, pairs: Pairs, on_one_matter: Sequence[bool]) -> list[Conflict | None]:
        """For (earlier, later). Asked outright, a model finds "likes tea" at odds with "likes cake"."""
        rows = [{"premise": f"{old} Later, {new}", "claim": f"{old.rstrip('.')} no longer"} for old, new in pairs]
        odds = {
            pair: log_odds(chance) + ONE_MATTER * sole + _overlap(*pair)
            for pair, sole, chance in zip(pairs, on_one_matter, self.chances("implies", "yes", "no", rows), strict=True)
        }
        sole = [pair for pair, sole in zip(pairs, on_one_matter, strict=True) if sole]
        changes = self.changes(new for _, new in sole)
        odds |= {pair: odds[pair] + CHANGED_MATTER for pair in sole if pair[1] in changes}
        odds = {pair: each for pair, each in odds.items() if each >= CONFLICT_WORTH_ASKING}
        ruled_out = self.chances("also", "No", "It", [{"old": old, "new": new} for old, new in odds])
        odds = {
            pair: odds[pair] + ALSO_SHARE * max(log_odds(chance), LEAST_ALSO)
            for pair, chance in zip(odds, ruled_out, strict=True)
        }
        odds = {pair: each for pair, each in odds.items() if each >= min(LEAST_CONFLICT.values())}
        changes = self.changes(new for _, new in odds)
        kinds: dict[tuple[str, str], Conflict] = {
            pair: "supersedes" if pair[1] in changes else "contradicts" for pair in odds
        }
        return [kinds[pair] if pair in odds and odds[pair] >= LEAST_CONFLICT[kinds[pair]] else None for pair in pairs]

    def causes(self, pairs: Pairs, least: Sequence[float]) -> list[float]:
        """For (cause, effect), how likely that is, or 0 where it is under that pair's `least`."""
        rows = [
            {"cause": without_dates(cause), "effect": without_dates(effect).rstrip(".!?")} for cause, effect in pairs
        ]
        plausible = self.chances("because", "plausible", "implausible", rows)
        kept = [number for number, chance in enumerate(plausible) if chance >= least[number] - MOST_LIKELIER]
        likely = dict(zip(kept, self.chances("likely_cause", "yes", "no", [rows[n] for n in kept]), strict=True))
        means = [(chance + likely.get(number, 0)) / 2 for number, chance in enumerate(plausible)]
        return [mean if mean >= bar else 0 for mean, bar in zip(means, least, strict=True)]

    def write(self, name: str, rows: Sequence[Mapping[str, str]]) -> list[str]:
        prompts = _prompts(name, rows)
        if new := [each for each in dict.fromkeys(prompts) if each not in self._replies]:
            self._replies |= zip(new, map(one_line, self.model.complete(new)), strict=True)
        return [self._replies[each] for each in prompts]

    def read(self, question: str, contexts: Sequence[str], *, guess: bool = False) -> list[str | None]:
        """The answer that each text gives."""
        rows = [{"context": within_reach(each), "question": question} for each in contexts]
        replies = self.write("guess" if guess else "read", rows)
        return [None if _NO_ANSWER.fullmatch(reply) else reply for reply in replies]

    def of_each(self, name: str, first: str, second: str, texts: Iterable[str]) -> dict[str, float]:
        texts = sorted(set(texts))
        return dict(zip(texts, self.chances(name, first, second, [{"text": text} for text in texts]), strict=True))

    def chances(self, name: str, first: str, second: str, rows: Sequence[Mapping[str, str]]) -> list[float]:
        prompts = _prompts(name, rows)
        if new := [each for each in dict.fromkeys(prompts) if (each, first, second) not in self._chances]:
            self._chances |= zip(
                [(each, first, second) for each in new], self.model.prefers(new, first, second), strict=True
            )
        return [self._chances[each, first, second] for each in prompts]


def within_reach(context: str) -> str:
    return context[:MOST_READ]


def _prompts(name: str, rows: Sequence[Mapping[str, str]]) -> list[str]:
    return [prompt(__file__, name, **{field: one_line(text) for field, text in row.items()}) for row in rows]


def _overlap(one: str, other: str) -> float:
    """What it counts that they have words in common, other than names and dates."""
    first, second = (gist(re.sub(r"\b[A-Z0-9]\w+", "", text), frozenset()).words for text in (one, other))
    things = [re.findall(r"\bthe (\w+)", text.lower())[:1] for text in (one, other)]
    return (
        SAME_THING * bool(things[0] and things[0] == things[1])
        + (SHARED_WORD if first & second else NO_SHARED_WORD)
        + MOSTLY_SHARED * (len(first & second) >= len(first | second) / 2 > 0)
    )


def log_odds(chance: float) -> float:
    """A server's model answers only 0 or 1."""
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))
