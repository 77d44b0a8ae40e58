"""What an English answer commits to, by its words alone."""

import re

from seenit.meaning.grammar import NEGATION, content, sentences
from seenit.words import terms

_CLAUSE_END = re.compile(r"(?<=[,;]) (?=(?:but|though|although|however|so|I)\b)|(?<=;) ")
_DISCLAIMER = re.compile(
    r"\b(?:I|we) (?:do|did|can|could)?(?: ?not|n?['’]t) (?:know|tell|say|find|determine|answer|remember|recall|be sure)"
    r"|(?:\bnot|n['’]t) (?:be )?(?:sure|certain|clear|known|mentioned|stated|specified|determined|enough information)\b"
    r"|(?:\bnot|n['’]t) (?:say|show|mention|specify|state) (?:whether|if|wh\w+|how)\b"
    r"|\bno (?:\w+ )?(?:idea|information|record|mention|evidence|memory)\b"
    r"|\b(?:unknown|unclear|unanswerable|(?:unable|impossible) to (?:say|tell|determine|answer))\b",
    re.I,
)
# The word must stand alone, unlike in "No one" or "No sugar".
_YES_OR_NO = re.compile(
    r"(?:[^.]*\banswer(?: is|:))?\W*(?:(?:most )?(?:likely|probably) )?(yes|no|not)"
    r"\s*(?:$|[,.;:!*'(—–]|- |(?:I|he|she|it|they)\b)",
    re.I,
)
_OPTION = r"[\w'’-]+(?: [\w'’-]+){0,%d}"
_CANDIDATES = re.compile(
    rf"(?:(?:{_OPTION % 2}, )+{_OPTION % 2}|{_OPTION % 1}),? or (?!so\b){_OPTION % 2}"
    r"|\b(maybe|perhaps|possibly)\b[^.]*\b\1\b[^.]*",
    re.I,
)
_SHORT_PHRASE = re.compile(r"(?!.* (?:and|but|of|with|in|on|to|for) )(?:[\w'’-]+ ){0,3}([\w'’-]+)")


def disclaims(text: str) -> bool:
    return bool(_DISCLAIMER.search(text))


def asserted(answer: str, question: str) -> str:
    """Each clause once, without those that repeat the question or plead ignorance."""
    clauses = (clause for sentence in sentences(answer) for clause in _CLAUSE_END.split(sentence))
    return " ".join(
        each for each in dict.fromkeys(clauses) if not disclaims(each) and terms(each) not in ([], terms(question))
    )


def yes_or_no(text: str) -> bool | None:
    """None unless it opens with one of them."""
    said = _YES_OR_NO.match(text)
    return said[1].lower() == "yes" if said else None


def wavers(question: str, reference: str, answer: str) -> bool:
    """Whether a word of the reference comes only as one candidate among others. "Not tea or coffee" offers none."""
    wanted = content(reference) - content(question) or content(reference)
    firm = " ".join(
        each if NEGATION.search(each.partition(" or ")[0]) else _CANDIDATES.sub("", each) for each in sentences(answer)
    )
    return " or " not in reference and bool(wanted & (content(answer) - content(firm)))


def names_it(question: str, reference: str, answer: str) -> bool:
    """Whether the reference is one short phrase, and the answer has its head: "a stool" for "a wooden stool"."""
    phrase = _SHORT_PHRASE.fullmatch(reference.rstrip("."))
    return bool(phrase and (content(phrase[1]) - content(question)) & content(answer))
