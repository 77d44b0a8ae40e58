"""The names that a graph's texts give its faces and voices."""

import re
from collections.abc import Callable, Iterator

from seenit.people.name_votes import is_placeholder

_WHO = r"(?:<speaker>|<other_(?P<slot>\d+)>)"
_WORD = r"(?:[OD]['’])?[A-ZÀ-ÞĀ-ž][^\W\d_]{1,30}+"
_NAME = rf"['‘“]?(?P<name>(?:(?:Mrs?|Ms|Dr|Prof)\. )?{_WORD}(?:[ -]{_WORD}){{0,2}}+)(?!['’]s\b)"
_HEDGE = r"(?:(?:most )?(?:likely|probably|apparently|presumably|also|later|now|(?:revealed|confirmed) (?:to be|as)) )?"
_IS = rf"{_HEDGE}(?:is|was|(?:appears|seems) to be) {_HEDGE}"
_WHO_IS = rf"{_WHO}\)?(?:,? (?:who )?{_IS}|, {_HEDGE})(?:an? (?:[a-z-]+ ){{1,3}})?"
# Their own words, up to where they come to themselves.
_SAYS = rf"^{_WHO}(?::| [a-z]+s[,:]?) ['‘“](?:[^<]{{0,80}}?[.,!?] )?"
_OUTRIGHT = (
    rf"{_WHO}(?:['’]s|\)?,? whose) (?:first |full |real )?name {_IS}{_NAME}",
    rf"[Nn]ame of {_WHO} {_IS}{_NAME}",
    rf"{_WHO_IS}(?:named|called) {_NAME}",
    rf"{_WHO} goes by (?:the name (?:of )?)?{_NAME}",
    rf"\bnamed {_NAME} \({_WHO}\)",
    rf"{_SAYS}[Mm]y name(?: is|['’]s) {_NAME}",
)
# "Canadian" and "Mom" fit these as well.
_LIKELY = (
    rf"{_WHO_IS}(?:known|identified|addressed|referred to|introduced)(?: by <\w+>)? as {_NAME}",
    rf"{_WHO} (?:introduces|identifies) (?:him|her|them)sel(?:f|ves) as {_NAME}",
    rf"(?:addresses|refers to|introduces|identifies|calls) {_WHO} (?:as |by the name )?{_NAME}",
    rf"^{_WHO} {_IS}{_NAME}(?:[.,]|$)",
    rf"{_NAME} \({_WHO}\)",
    rf"{_WHO} \({_NAME}\)",
    rf"{_SAYS}(?:I['’]m|I am|[Cc]all me) {_NAME}",
)
_PATTERNS = [(re.compile(pattern), pattern in _OUTRIGHT) for pattern in (*_OUTRIGHT, *_LIKELY)]


def stated(text: str, is_a_name: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Each slot of the text that it names, with the name."""
    for pattern, outright in _PATTERNS if "<" in text else ():
        for found in pattern.finditer(text):
            if not is_placeholder(name := found["name"]) and (outright or is_a_name(name)):
                yield int(found["slot"] or 0), name
