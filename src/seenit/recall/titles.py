"""A chapter's title: the few words that come up most in it and least in the others, each in its usual phrase."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from seenit.meaning.grammar import stem
from seenit.meaning.substance import MOST_READ, empty_words, wordlist
from seenit.recall.highlights import WORTH, Line

PHRASES = 3
LEAST_LETTERS, MOST_LETTERS = 3, 24
# Chosen by reading titles. A title should promise what is highlighted, and things make better ones than verbs do.
HIGHLIGHT_BONUS, THING_BONUS = 2, 2
# A word is shown with its neighbours if they stand together in this share of its uses.
PHRASE_SHARE = 0.4

_BEFORE_A_THING = frozenset({"a", "an", "the", "my", "our", "your", "his", "her", "their", "this", "new"})
_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|\S")

Phrase = tuple[str, ...]
"""The stems of up to three words."""


def titles(chapters: Sequence[Sequence[Line]], highlights: set[int], names: frozenset[str]) -> list[str]:
    dull = empty_words() | wordlist("vague") | names
    tallies: list[dict[Phrase, float]] = [defaultdict(float) for _ in chapters]
    spellings: list[dict[Phrase, str]] = [{} for _ in chapters]
    for lines, tally, spelled in zip(chapters, tallies, spellings, strict=True):
        for hit in (line.hit for line in lines if line.gist.words):
            weight = min(1, WORTH[hit.sense]) ** 2 * (HIGHLIGHT_BONUS if hit.id in highlights else 1)
            for spelling, bonus in dict(_phrases(hit.text, dull)).items():
                phrase = tuple(map(stem, spelling.casefold().split()))
                tally[phrase] += weight * bonus
                spelled[phrase] = min(spelled.get(phrase, spelling), spelling, key=_oddness)
    spread = Counter(phrase for tally in tallies for phrase in tally)
    found = []
    for tally, spelled in zip(tallies, spellings, strict=True):
        scores = {word: tally[word] * math.log((1 + len(tallies)) / spread[word]) for word in filter(_single, tally)}
        title = ", ".join(spelled[phrase] for phrase in _best(scores, tally)) or "small talk"
        found.append(title[0].upper() + title[1:])
    return found


def _single(phrase: Phrase) -> bool:
    return len(phrase) == 1


def _oddness(spelling: str) -> tuple[bool, int]:
    """A noun is better than its verb, and a capital stays only if the word never comes without it."""
    return spelling.endswith("ed"), sum(map(str.isupper, spelling))


def _best(scores: dict[Phrase, float], tally: dict[Phrase, float]) -> Iterator[Phrase]:
    used: set[str] = set()
    for _ in range(PHRASES):
        if not (word := max((w for w in scores if w[0] not in used), key=scores.__getitem__, default=None)):
            return
        usual = (p for p in tally if word[0] in p and used.isdisjoint(p) and tally[p] >= PHRASE_SHARE * tally[word])
        phrase = max(usual, key=len)
        used.update(phrase)
        yield phrase


def _phrases(text: str, dull: frozenset[str]) -> Iterator[tuple[str, float]]:
    """Telling words, and runs of them that name one thing, each with its bonus."""

    def telling(token: str) -> bool:
        word = token.casefold().replace("’", "'")
        fits = LEAST_LETTERS <= len(word) <= MOST_LETTERS and word[0].isalpha()
        return fits and word not in dull and "'" not in word

    before = ""
    for is_telling, group in groupby(_TOKEN.findall(text[:MOST_READ]), telling):
        run = list(group)
        if is_telling:
            bonus = THING_BONUS if before in _BEFORE_A_THING else 1
            yield from ((word, bonus) for word in run)
            for words in (run[:2], run[:3]):
                if all(map(str.istitle, words)) or (bonus > 1 and not words[-1].endswith(("ed", "ing", "ly"))):
                    yield " ".join(words), bonus
        before = run[-1].casefold()
