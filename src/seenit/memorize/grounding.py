"""Whether a drafted fact keeps to the words of its statement. Cheap, and it catches what a small model makes up."""

import re

from seenit.words import terms

NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|neither|cannot)\b|n['’]t\b", re.IGNORECASE)
POINTS_BACK = re.compile(r"\W*(?:\w+,? )?(?:he|she|it|they|that|his|her|its|their)\b", re.IGNORECASE)

_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "we", "us", "our"})
_ATTITUDES = frozenset({"says", "said", "thinks", "believes", "like", "likes", "loves", "wants", "plans"})
_GRAMMAR = """a an the s t and or of to in on at for with by from as that is are was were be been has have had do does
    did doesn didn isn will would can cannot not he she him his her they them their it its himself herself"""
# What turning speech into a report may bring in.
_MAY_BE_ADDED = _ATTITUDES.union(_GRAMMAR.split())


def is_grounded(draft: str, speaker: str, sentence: str, before: str) -> bool:
    """`before` is the sentence that this one points back to, if any."""
    words, said = terms(draft), terms(f"{speaker} {before} {sentence}")
    stems = set(map(_stem, said))
    in_its_words = all(_stem(word) in stems for word in words if word not in _MAY_BE_ADDED)
    same_negation = bool(NEGATION.search(draft)) == bool(NEGATION.search(sentence))
    # "His theory is wrong" says nothing about the speaker, except what they think.
    rightly_attributed = speaker not in draft or not (_FIRST_PERSON.isdisjoint(said) and _ATTITUDES.isdisjoint(words))
    # Given two sentences, the model may restate the first and leave out the one that matters.
    new = {_stem(word) for word in terms(sentence) if word not in _MAY_BE_ADDED} - set(map(_stem, terms(before)))
    to_the_point = len(new.intersection(map(_stem, words))) >= min(2, max(1, len(new) - 1))
    return _stands_alone(draft, speaker) and in_its_words and same_negation and rightly_attributed and to_the_point


def _stands_alone(draft: str, speaker: str) -> bool:
    whole = draft.endswith((".", "!", "。")) and not draft.startswith(f"{speaker}:")
    return whole and not POINTS_BACK.match(draft) and {*_FIRST_PERSON, "you", "your"}.isdisjoint(terms(draft))


def _stem(word: str) -> str:
    return word if word.isdigit() else word.removesuffix("s")[:4]
