"""The form of an English question: what it asks for, and about what time. Its meaning is left to the models."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from seenit.control.passages import Passage
from seenit.dates import Period
from seenit.meaning.grammar import AUXILIARIES, capitalized, is_past
from seenit.words import terms

_YES_OR_NO = re.compile(rf"(?:(?:{AUXILIARIES})(?:n['’]t)?|(?:ca|wo)n['’]t) (?!.* or )", re.I)
_ASKS = re.compile(r"\b(?:who|whom|whose|what|which|where|when|why|how)\b", re.I)
_EARLIER = re.compile(
    r",? (?:originally|previously|formerly|initially|at first|to (?:begin|start) with|in the past|first(?= \w+ed\b)"
    r"|(?:earlier|before(?: that| then| now)?)(?=\W*$)|(?:original|previous|former|old(?<!how old))(?= \w))"
    r"|(?<= )used? to ",
    re.I,
)
_NOW = re.compile(
    r",? (?:right now|now(?:adays)?|currently|current|these days|at the moment|at present|still|any ?more)\b", re.I
)
_EXTREME = re.compile(
    r",? (?:(?:for )?the )?(?:very )?(first|last|most recently|earliest|latest)(?: time)?\b(?! name)", re.I
)
_RELATIVE_TO = re.compile(
    r"(?<!look)(?<!looks)(?<!looked)(?<!looking)(?<!named),? "
    r"(?:(?:right|just|straight|immediately|directly|first|next|last) )?(before|after) (.+?)\W*$",
    re.I,
)
_BEFORE_A_DATE = re.compile(r"\s*\b(?:on|in|at|during|over|from|of|before|after|since)? ?$")
_FRONTED = re.compile(r"((?:before|after|during|on|in|at) [^,]+), (.+?)\W*", re.I)
_ONE = re.compile(
    rf"(?:where|when|how)\b|(?:what|who) (?:is|was) (?!\w+ing|on |in |.* (?:to|of|with|for|about)\?)"
    rf"|(?:\w+ )?(?:what|which) (?!(?:{AUXILIARIES}|else|of)\b)\w*[^s\W]\b",
    re.I,
)
_THIRD_PERSON = {"do": "does", "am": "is", "have": "has"}
_PRESENT = {"was": "is", "were": "are", "did": "does"}


@dataclass(frozen=True)
class Question:
    asked: str
    period: Period | None = None

    @cached_property
    def text(self) -> str:
        """Without its date, which code checks better than a reader can."""
        if not (self.period and self.within):
            return self.asked
        before = _BEFORE_A_DATE.sub("", self.asked[: self.period.start])
        return capitalized((before + self.asked[self.period.end :]).lstrip(", "))

    @cached_property
    def within(self) -> Period | None:
        """When the answer must lie. In "What is due by Friday?" the date is part of what is asked."""
        if not self.period or self.asked[self.period.end :].startswith(("'s", "’s")):
            return None
        word = "".join(terms(self.asked[: self.period.start])[-1:])
        if word in ("before", "after", "since") and _is_past(self.asked, "has", "have"):
            edge = self.period.before if word == "after" else self.period.after
            after, before = (-math.inf, edge) if word == "before" else (edge, math.inf)
            return replace(self.period, after=after, before=before)
        return None if word in ("by", "for", "until", "to", "before", "after", "since") else self.period

    def in_time(self, passages: Iterable[Passage]) -> list[Passage]:
        return [each for each in passages if not self.within or each.is_within(self.within)]

    @property
    def word(self) -> str | None:
        """Such as "who", in lower case."""
        return found[0].lower() if (found := _ASKS.search(self.text)) else None

    @property
    def is_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.match(self.text))

    @property
    def is_past(self) -> bool:
        return _is_past(self.text)

    @property
    def wants_earlier(self) -> bool:
        """What held before a change. A plain "where was it?" does too, if there has been one."""
        return self.is_past and bool(_EARLIER.search(self.text))

    @property
    def wants_one(self) -> bool:
        """Unlike "What does Nora like?", whose answers may all be true at once."""
        return (bool(_NOW.search(self.text)) and self.word != "what") or bool(_ONE.match(self.text))

    @property
    def extreme(self) -> int | None:
        """0 for the first, and -1 for the last."""
        found = None if self.wants_earlier else _EXTREME.search(self.text)
        return None if not found else 0 if found[1].lower() in ("first", "earliest") else -1

    @property
    def relative_to(self) -> tuple[str, str, str] | None:
        """From "What did Ben do after lunch?": "What did Ben do?", "after" and "lunch"."""
        found = _RELATIVE_TO.search(self.text)
        return (f"{self.text[: found.start()]}?", found[1].lower(), found[2]) if found else None

    @property
    def timeless(self) -> str:
        """Without "now", "originally" or "first", none of which the sentence that answers need have."""
        return _EXTREME.sub(_kept_article, _NOW.sub("", _EARLIER.sub("", self.text) if self.is_past else self.text))


def in_the_present(text: str) -> str:
    return re.sub(r"\b(?:was|were|did)\b", lambda verb: _PRESENT[verb[0]], text, count=1)


def of_someone(text: str) -> str:
    """Who asks is not known, and whoever wrote "I" in a note is called "someone"."""
    text = re.sub(r"\b(do|am|have) I\b", lambda found: f"{_THIRD_PERSON[found[1].lower()]} someone", text, flags=re.I)
    return capitalized(
        re.sub(r"\bmy\b", "someone's", re.sub(r"\b(did|was|will|had) I\b", r"\1 someone", text, flags=re.I))
    )


def in_plain_order(text: str) -> str:
    """The question "After lunch, what did Ben do?" is "What did Ben do after lunch?"."""
    fronted = _FRONTED.fullmatch(text)
    if fronted and (_ASKS.match(fronted[2]) or _YES_OR_NO.match(fronted[2])):
        return f"{capitalized(fronted[2])} {fronted[1][0].lower()}{fronted[1][1:]}?"
    return text


def _is_past(text: str, *also: str) -> bool:
    first = next((word for word in terms(text) if is_past(word) or re.fullmatch(AUXILIARIES, word)), "")
    return is_past(first) or first in also


def _kept_article(found: re.Match[str]) -> str:
    return " the" * (" the " in found[0] and not found[0].endswith("time"))
