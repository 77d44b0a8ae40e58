"""Which sentences are worth keeping as facts.

A linear classifier on text vectors, fitted to the model-labelled sentences in `examples`, settles most of them. The
language model is asked about the rest.
"""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from seenit.arrays import Floats
from seenit.meaning.dating import ANY_DAY, with_dates
from seenit.meaning.grammar import third_person, without_filler
from seenit.meaning.judge import Judge, log_odds
from seenit.meaning.substance import telling_words
from seenit.paths import cache_folder

SOMEONE = "Alex"
# In log-odds. Round numbers; the least keeps nine in ten of the facts in `benchmarks/conversations`.
LEAST_WORTH, REPLY_SHARE, MOST_A_REPLY_MOVES = 2.7, 0.3, 0.7
TELLING_WORD, MOST_TELLING, DEFINITE_SUBJECT, NAME_OR_NUMBER, REMARK, WORD = 0.6, 3, 0.9, 0.6, -0.9, -0.06
RIDGE, NEWTON_STEPS = 0.05, 8

_QUESTIONS = (
    ("opinion", "fact", "opinion"),
    ("personal", "personal", "cliche"),
    ("feeling", "fact", "feeling"),
    ("inspirational", "factual", "inspirational"),
)
_EXAMPLES = Path(__file__).with_name("examples")


class Worth:
    def __init__(self, embed: Callable[[Sequence[str]], Floats]) -> None:
        self._embed = embed

    def kept(self, judge: Judge, texts: Sequence[str]) -> set[str]:
        """Of sentences that call their speaker SOMEONE."""
        if not (texts := [text for text in dict.fromkeys(texts) if telling_words(text.replace(SOMEONE, ""))]):
            return set()
        fitted = self._fitted(texts)
        margins = {text: float(odds) + _by_form(text) - LEAST_WORTH for text, odds in zip(texts, fitted, strict=True)}
        for asked, question in enumerate(_QUESTIONS):
            reach = MOST_A_REPLY_MOVES * (len(_QUESTIONS) - asked)
            open_cases = [text for text in texts if abs(margins[text]) < reach and _applies(question[0], text)]
            for text, chance in judge.of_each(*question, open_cases).items():
                margins[text] += REPLY_SHARE * log_odds(chance)
        return {text for text in texts if margins[text] >= 0}

    def _fitted(self, texts: Sequence[str]) -> Floats:
        return self._embed(texts) @ self._weights[:-1] + self._weights[-1]

    @cached_property
    def _weights(self) -> Floats:
        """Fitted once for each text model, which is known by a vector of its own."""
        keep, drop = ((_EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines() for name in ("keep", "drop"))
        signs = np.sign(self._embed(keep[:1]).round(2)).astype(np.int8).tobytes()
        file = cache_folder() / "worth" / f"{hashlib.sha256(signs + str([keep, drop]).encode()).hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.load(file)
        told = [third_person(with_dates(without_filler(text), ANY_DAY), SOMEONE) for text in keep + drop]
        weights = _logistic_fit(self._embed(told), np.arange(len(told)) < len(keep))
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            np.save(file, weights)
        return weights


def _applies(question: str, text: str) -> bool:
    """A fact need not be personal, and that someone holds an opinion is a fact about them."""
    if re.match(rf"{SOMEONE} (?:thinks|believes|finds)\b", text):
        return question == "personal"
    return question != "personal" or SOMEONE in text


def _by_form(text: str) -> float:
    return (
        TELLING_WORD * min(MOST_TELLING, telling_words(text.replace(SOMEONE, "")))
        + DEFINITE_SUBJECT * bool(re.match(rf"(?:[^,]{{0,40}}\d{{4}},? )?(?:{SOMEONE}(?! and others)|The)\b", text))
        + NAME_OR_NUMBER * bool(re.search(rf" (?!{SOMEONE})[A-Z]|\d", text))
        + REMARK * bool(re.match(r"It\b|\w+ing\b", text))
        + WORD * len(text.split())
    )


def _logistic_fit(vectors: Floats, labels: np.ndarray) -> Floats:
    """The weights, and then the bias. Vectors are scaled first, so that one penalty suits any model."""
    mean = vectors.mean(axis=0)
    scale = float(np.sqrt(vectors.var(axis=0).sum())) or 1
    rows = ((vectors - mean) / scale).astype(np.float64)
    weights = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chances * (1 - chances))) @ rows + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (chances - labels) + RIDGE * weights)
    return np.append(weights, -weights @ mean).astype(np.float32) / scale
