"""Two facts side by side: what their words and their grammar tell, before a model is asked."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from seenit.arrays import Floats
from seenit.dates import periods
from seenit.meaning.dating import without_dates
from seenit.meaning.grammar import FUNCTION_WORDS, NEGATION, content, is_in_the_past
from seenit.observations import SPEAKER
from seenit.results import Hit
from seenit.store.facts import PERHAPS_MISHEARD
from seenit.store.memories import StoredMemory
from seenit.words import terms

BREATH_SECONDS = 15
# Two words this alike in spelling may be one word, misheard.
LEAST_SOUND_ALIKE = 0.5
# A paraphrase keeps at least this share of the words that carry meaning, or else has a vector as close as this.
REPEATED_SHARE, REPEATED_COSINE = 0.5, 0.94

_ADDS = re.compile(r"\b(?:also|still|another|as well|too(?=\W*$))\b")
_NAMED_OR_NUMBERED = re.compile(r"\b(?:is|are)(?: called| named)? (?:[A-Z]\w+|\d+)\.$")
_PLACED = re.compile(
    r"\b(?!to )\w+ (?:the|\w+['’]s)(?: \w+){1,3} (?:back |up )?(?:in|on|at|to|under|behind|into|by|next to) "
)
_NOUN_PHRASE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?)|['’]s)((?: [\w-]+){1,3})")


@dataclass(eq=False)
class Known:
    stored: StoredMemory
    hit: Hit
    anonymous: str
    """Its text, with one name for whomever it is about."""
    vector: Floats
    claim: int
    subject: int | None
    affirmed: bool
    words: set[str]
    """The stems of what it says, without the names of people or its dates."""

    @property
    def order(self) -> tuple[float, int]:
        return self.stored.at, self.stored.id

    @cached_property
    def dates(self) -> set[float]:
        return {period.after for period in periods(self.stored.text, self.stored.at)}

    @cached_property
    def happened(self) -> bool:
        return bool(is_in_the_past(self.hit.text))

    @cached_property
    def topic(self) -> set[str]:
        """Its first noun phrase: the key, in "Ben put the key in the drawer"."""
        words = terms(found[1]) if (found := _NOUN_PHRASE.search(self.hit.text)) else []
        ends = (number for number, word in enumerate(words) if word in FUNCTION_WORDS)
        return content(" ".join(words[: next(ends, None)]))

    @cached_property
    def is_of_their_own(self) -> bool:
        """Its topic belongs to its speaker, as in "My key is in the drawer"."""
        found = _NOUN_PHRASE.search(self.stored.text)
        return bool(found and self.stored.text[: found.start()].endswith(SPEAKER))


def worded(one: Known, other: Known, *, as_one: bool = False) -> tuple[str, str]:
    as_one = as_one and SPEAKER in one.stored.text and SPEAKER in other.stored.text
    return (one.anonymous, other.anonymous) if as_one else (one.hit.text, other.hit.text)


def same_words(one: Known, other: Known) -> bool:
    return len({tuple(terms(text)) for text in worded(one, other, as_one=True)}) == 1


def may_repeat(one: Known, other: Known) -> bool:
    close = len(one.words & other.words) >= REPEATED_SHARE * len(one.words | other.words)
    alike = close or float(one.vector @ other.vector) >= REPEATED_COSINE
    return alike and one.affirmed == other.affirmed and one.dates == other.dates


def _in_one_breath(one: Known, other: Known) -> bool:
    """Typed items may share a time without belonging together."""
    recorded = one.stored.end and one.hit.speaker == other.hit.speaker and one.stored.source == other.stored.source
    soon = recorded and abs(one.stored.at - other.stored.at) <= BREATH_SECONDS
    return bool(soon or one.stored.extra["stated_in"] == other.stored.extra["stated_in"])


def one_matter(one: Known, other: Known) -> bool:
    """Said in one breath, two facts about a job are about the same job."""
    matter = one.stored.extra.get("matter")
    return bool(matter) and matter == other.stored.extra.get("matter") and not _in_one_breath(one, other)


def one_word_apart(old: str, new: str) -> float:
    """A name or a number can have only one value. Any other word may have been misheard, or may be one more."""
    first, second = terms(old), terms(new)
    changed = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(changed) != 1 or is_in_the_past(old):
        return 0
    if changed[0][0] == first[-1] and _NAMED_OR_NUMBERED.search(old) and _NAMED_OR_NUMBERED.search(new):
        return 1
    return PERHAPS_MISHEARD * (
        SequenceMatcher(None, *changed[0]).ratio() >= LEAST_SOUND_ALIKE
        and changed[0][0] != first[0]
        and not changed[0][0].endswith(("day", "days"))
    )


def may_conflict(old: Known, new: Known) -> bool:
    """What grammar rules out is not asked. The model is lost in double negatives, and lets Thursday undo Monday."""
    if _ADDS.search(new.hit.text) or (NEGATION.search(old.hit.text) and NEGATION.search(new.hit.text)):
        return False
    if one_matter(old, new):
        return True
    if not old.affirmed or _in_one_breath(old, new):  # What follows at once adds detail, unless it corrects.
        return len(old.words & new.words) > len(old.words) / 2
    if old.happened and not any(date > old.stored.at for date in old.dates):
        # What has happened stays so, though a thing may not stay where it was put.
        return bool(old.topic & new.topic and _PLACED.search(without_dates(old.hit.text)))
    return not (new.happened and old.words.isdisjoint(new.words))
