"""How much a line says, by its words alone. In a language other than English, every word counts."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from seenit.meaning import grammar
from seenit.meaning.grammar import FUNCTION_WORDS, NEGATION, stem
from seenit.words import terms

# How many telling words make a remark more than small talk: "I'm pregnant", but not "Lovely cake!" or "Tea?".
PLAIN_WORDS, COURTEOUS_WORDS, ASKING_WORDS = 1, 2, 3
MOST_QUOTED = 240
# Only so much of a long text is read, which bounds the work on each.
MOST_READ = 2000


@dataclass(frozen=True, slots=True)
class Gist:
    words: frozenset[str]
    """The stems of the telling words, in the sentences that are not small talk."""
    negated: bool


@cache
def wordlist(name: Literal["light", "courtesy", "vague"]) -> frozenset[str]:
    return frozenset((Path(__file__).with_name("wordlists") / f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def empty_words() -> frozenset[str]:
    return FUNCTION_WORDS | wordlist("light") | wordlist("courtesy")


def gist(text: str, names: frozenset[str]) -> Gist:
    """`names` are those of the people present, which a greeting is full of."""
    said = [_gist_of_sentence(sentence, names) for sentence in grammar.sentences(text[:MOST_READ])]
    return Gist(frozenset().union(*(each.words for each in said)), any(each.negated for each in said if each.words))


def telling_words(sentence: str) -> int:
    """A verb such as "love" is vague only with nothing better beside it."""
    words = _gist_of_sentence(sentence, frozenset()).words
    return len(words) if words - set(map(stem, wordlist("vague"))) else 0


def excerpt(text: str, names: frozenset[str]) -> str:
    """A long text is cut down to the run of its sentences that says most."""
    if len(text) <= MOST_QUOTED:
        return text
    sentences = grammar.sentences(text[:MOST_READ])
    said = [len(_gist_of_sentence(sentence, names).words) for sentence in sentences]
    runs = []
    for first, sentence in enumerate(sentences):
        end, length = first + 1, len(sentence)
        while end < len(sentences) and (length := length + 1 + len(sentences[end])) <= MOST_QUOTED:
            end += 1
        while end > first + 1 and not said[end - 1]:
            end -= 1
        runs.append((first, end))
    first, end = max(runs, key=lambda run: (sum(said[run[0] : run[1]]), said[run[0]] > 0), default=(0, 0))
    quoted = " ".join(sentences[first:end])
    cut = len(quoted) > MOST_QUOTED
    quoted = re.sub(r"\s+\S{0,30}$", "", quoted[:MOST_QUOTED]) if cut else quoted
    return "… " * (first > 0) + quoted + " …" * (cut or end < len(sentences))


def _gist_of_sentence(sentence: str, names: frozenset[str]) -> Gist:
    words = set(terms(sentence))
    telling = words - empty_words() - names
    if sentence.endswith(("?", "？")):
        enough = len(telling) >= ASKING_WORDS
    elif words & wordlist("courtesy"):
        enough = len(telling) >= COURTEOUS_WORDS and not telling <= wordlist("vague")
    else:
        enough = len(telling) >= PLAIN_WORDS + (telling <= wordlist("vague"))
    return Gist(frozenset(map(stem, telling) if enough else ()), bool(NEGATION.search(sentence)))
