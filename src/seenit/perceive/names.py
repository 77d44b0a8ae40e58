"""The names in an event, and how each is used: as one's own, to address or introduce someone, or under a face."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from seenit.kinship import RELATIONS
from seenit.models.protocols import NameFinder
from seenit.observations import Event

# A name caption sits in the lower part of a frame that has little other text. A slide about someone does not.
CAPTION_FROM_TOP = 0.55
MOST_LINES_A_CAPTION = 6
MOST_CHARACTERS = 2000

_CAPTION = re.compile(r"[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){1,3}")
_CAPITALIZED = re.compile(r"\b[A-ZÀ-ÞĀ-ž][^\W\d_]+")
_NAMED_OUTRIGHT = re.compile(r"\bname(?:['’]s| is),? $", re.I)
_TITLE = r"(?:(?:mr|mrs|ms|miss|dr|doctor|prof|professor)\.? )?"
_GREETING = r"(?:hi|hello|hey|good (?:morning|afternoon|evening|night)|morning|bye|goodbye|welcome|thanks|thank you)"
_OPENING = r"(?:^|[.!?] )(?:(?:and|so|well|oh|okay|ok|now|yes|yeah|no),? )*"
_ROLE = r"(?:(?:my|our) (?:[a-z-]+ ){0,2}[a-z-]+,? )?"
_STOP = r"\s*(?:[,.!?;:…—]|$)"
_REPORTED = re.compile(r"\b(?:said|says|say|wrote|writes|goes)\b[^.!?]*$", re.I)
_SUPPOSED = re.compile(r"\b(?:if|thinks?|thought|pretend|suppose|imagine)\b[^.!?,]*$", re.I)
# What stands before a name and after it, for each use. The first that fits decides.
_USES = [
    (use, re.compile(f"(?:{before}){_TITLE}$", re.I), re.compile(after, re.I))
    for use, before, after in (
        ("about", "", r"['’]s\b"),
        ("own", r"\b(?:I['’]m|I am|my name(?:['’]s| is)|(?:^|[.,!?] |can |just |please )call me|I go by),? ", ""),
        ("own", f"{_OPENING}(?:{_GREETING},? )?(?:this is |it['’]s )?", f" (?:here|speaking){_STOP}"),
        ("calling", f"{_OPENING}{_GREETING}[,.!]? (?:this is|it['’]s) ", ""),
        ("calling", f"{_OPENING}this is ", r" (?:in|from|at|with|calling|reporting)\b"),
        (
            "introduced",
            rf"\b(?:this is|(?:^|[.,!?] |please |you to )meet|you met|introduce|please welcome|joined by) {_ROLE}",
            "",
        ),
        ("addressed", r"\b(?:over|back) to you,? ", ""),
        (
            "addressed",
            f"{_OPENING}(?:{_GREETING},? )?",
            r",(?! (?:who|whose|my|our|the|an?) )[^.!]*(?:\?|\b(?:you|your|please)\b)|\?",
        ),
        ("addressed", r", |\bare you ", r"\?"),
        ("addressed", _OPENING, r", (?!(?:who|whose|my|our|his|her|the|an?|and|or|I|it|that) )(?-i:[a-z])"),
        ("answered", rf"\b{_GREETING},? |, ", r"\s*(?:[.!…]|$)"),
        ("answered", rf"\b{_GREETING},? ", _STOP),
    )
]
# "Ann, Bo, Cy" is a list, and "my sister, Ann" an aside. Neither is said to anyone.
_NOT_SAID_TO = re.compile(r"(?:\b(?:[Mm]y|[Oo]ur|[Hh]is|[Hh]er|[Tt]heir) (?:[a-z-]+ )?[a-z-]+|[a-z,] [A-Z]\w+), $")
_RELATION_BEFORE = re.compile(rf"\b[Mm]y ({RELATIONS})(?:,| is|['’]s name is)? $")
_RELATION_AFTER = re.compile(rf"(?: is|['’]s|,) my ({RELATIONS})\b(?!['’])")
# The model takes these for names, and they stand where a name would.
_EXCLAMATION = re.compile(f"{_GREETING}|y[ue]p|yay|o+h+|wh?oah?|(?:ha)+|h?m+|gosh|god|jesus|christ|alexa|siri", re.I)
_EXCLAIMED = re.compile(f"(?:{_EXCLAMATION.pattern}) ", re.I)
_SENTENCE = re.compile(r".+?(?:[!?…]|(?<=[a-z]{3})\.(?= )|$)", re.S)
_NAME = re.compile(r"[^\W\d_](?:[\w '’-]|(?<=\b[A-Z])\.)*")


def with_names(model: Callable[[], NameFinder], event: Event) -> Event:
    names = []
    if event.sense in ("speech", "note"):
        text = event.text[:MOST_CHARACTERS]
        names = list(_spoken(model, text.title() if text.isupper() else text))
    elif event.sense == "screen":
        names = _captions(model, event.extra["lines"])
    return replace(event, extra=event.extra | {"names": names}) if names else event


def _spoken(model: Callable[[], NameFinder], text: str) -> Iterator[dict[str, Any]]:
    seen = set()
    for start, end, in_context in _candidates(model, text):
        before, name, after = text[:start], text[start:end], text[end:]
        use = next((use for use, left, right in _USES if left.search(before[-80:]) and right.match(after)), "about")
        relation = _RELATION_BEFORE.search(before) or _RELATION_AFTER.match(after)
        if (
            _REPORTED.search(before)
            or (use == "own" and (_SUPPOSED.search(before) or after.startswith("?")))
            or (use in ("addressed", "answered") and _NOT_SAID_TO.search(before))
            or (relation and relation[1].endswith(("dog", "cat")))
        ):
            use = "about"
        if name.casefold() not in seen and (in_context or use in ("own", "calling", "introduced")):
            seen.add(name.casefold())
            yield {"name": name, "use": use} | ({"relation": relation[1]} if relation else {})


def _candidates(model: Callable[[], NameFinder], text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each name may be, and whether the model took it for one in this text.

    The model goes too much by the words around: it finds a person in "I'm Texas" and none in "This is Ann in Leeds".
    So each word is also tried in a plain sentence, once for all, which spares most lines the model altogether.
    """
    words = [
        word.span()
        for word in _CAPITALIZED.finditer(text)
        if _NAMED_OUTRIGHT.search(text[max(0, word.start() - 20) : word.start()])
        or (not _EXCLAMATION.fullmatch(word[0]) and _people_in(model().find, f"{word[0]} is late."))
    ]
    spans = [
        name.span()
        for sentence in _SENTENCE.finditer(text)
        if any(sentence.start() <= first < sentence.end() for first, _ in words)
        for start, end in _people_in(model().find, sentence[0])
        for name in _NAME.finditer(text, sentence.start() + start, sentence.start() + end)
    ]
    for start, end in spans:
        start = greeting.end() if (greeting := _EXCLAIMED.match(text, start, end)) else start
        end = start + len(re.sub(r"['’]s?$", "", text[start:end]))
        if any(start <= first < end for first, _ in words):
            yield start, end, True
    for first, last in words:
        if not any(start <= first < end for start, end in spans):
            yield first, last, False


@lru_cache(50_000)
def _people_in(find: Callable[[str], list[tuple[int, int]]], text: str) -> list[tuple[int, int]]:
    return find(text)


def _captions(model: Callable[[], NameFinder], lines: Sequence[Sequence[Any]]) -> list[dict[str, Any]]:
    """One in the lower part of the frame, or several anywhere, as on the tiles of a video call."""
    names = []
    for text, top, centre in lines if len(lines) <= 4 * MOST_LINES_A_CAPTION else ():
        if _CAPTION.fullmatch(text):
            # The model knows names from running text, in ordinary letter case.
            name, opening = text.title() if text.isupper() else text, "That is according to "
            if (len(opening), len(opening + name)) in model().find(f"{opening}{name}."):
                names.append({"name": name, "use": "caption", "x": centre, "y": top})
    low = any(named["y"] >= CAPTION_FROM_TOP for named in names)
    return names if low and len(lines) <= MOST_LINES_A_CAPTION * len(names) else []
