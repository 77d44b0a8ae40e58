"""Whether a drafted fact keeps to the words of its statement. Cheap, and it catches what a small model makes up."""

import re

from seenit.words import terms

NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|neither|cannot)\b|n['’]t\b", re.IGNORECASE)
POINTS_BACK = re.compile(r"\W*(?:\w+,? )?(?:he|she|it|they|that|his|her|its|their)\b", re.IGNORECASE)

_TWO_SENTENCES = re.compile(r"\w{4}[.!?] ")
_SPEAKER_OR_LISTENER = frozenset({"i", "me", "my", "mine", "we", "our", "you", "your"})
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
    rightly_attributed = _is_rightly_attributed(draft, speaker, sentence, before)
    # Given two sentences, the model may restate the first and leave out the one that matters.
    new = {_stem(word) for word in terms(sentence) if word not in _MAY_BE_ADDED} - set(map(_stem, terms(before)))
    to_the_point = len(new.intersection(map(_stem, words))) >= min(2, max(1, len(new) - 1))
    return _stands_alone(draft, speaker) and in_its_words and same_negation and rightly_attributed and to_the_point


def _is_rightly_attributed(draft: str, speaker: str, sentence: str, before: str) -> bool:
    """The model tends to give everything to the speaker: "His theory is wrong" becomes "Alex's theory is wrong"."""
    owned = {_stem(word) for word in re.findall(r"\b(?:my|our) (\w+)", f"{before} {sentence}".casefold())}
    if any(_stem(word.casefold()) not in owned for word in re.findall(rf"\b{speaker}['’]s (\w+)", draft)):
        return False
    acts = re.search(rf"\b{speaker}\b(?!['’]s)", draft)
    return (
        not acts or not {"i", "me", "my", "we"}.isdisjoint(terms(sentence)) or not _ATTITUDES.isdisjoint(terms(draft))
    )


def _stands_alone(draft: str, speaker: str) -> bool:
    """One whole sentence, in which every pronoun has someone to stand for."""
    words = set(terms(draft))
    whole = (
        draft.endswith((".", "!", "。")) and not draft.startswith(f"{speaker}:") and not _TWO_SENTENCES.search(draft)
    )
    names_someone = speaker in draft or re.search(r" [A-Z]", draft)
    dangling = POINTS_BACK.match(draft) or (words & {"he", "him", "she", "her"} and not names_someone)
    return whole and not dangling and words.isdisjoint(_SPEAKER_OR_LISTENER)


def _stem(word: str) -> str:
    return word if word.isdigit() else word.removesuffix("s")[:4]
