"""The name that an event gives to someone in it: a self-introduction, or a caption under a face."""

import re
from collections.abc import Callable
from dataclasses import replace

from seenit.models.protocols import NameFinder
from seenit.observations import Event

_INTRODUCTION = re.compile(r"\b(?:I['’]m|I am|[Mm]y name(?:['’]s| is)|[Cc]all me),? (?=[A-Z])")
_CAPTION = re.compile(r"[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){1,3}")
# A name caption sits in the lower part of a frame that has little other text. A slide about someone does not.
CAPTION_FROM_TOP = 0.55
MOST_LINES_WITH_A_CAPTION = 6


def with_name(model: Callable[[], NameFinder], event: Event) -> Event:
    name = None
    if event.sense == "speech" and not event.tag:
        name = _introduced(model, event.text)
    elif event.sense == "screen":
        name = _captioned(model, event.extra["lines"])
    return replace(event, extra=event.extra | {"name": name}) if name else event


def _introduced(model: Callable[[], NameFinder], text: str) -> str | None:
    starts = {match.end() for match in _INTRODUCTION.finditer(text)}
    for start, end in model().find(text) if starts else ():
        if start in starts and not re.search(r"['’]s\b", text[start : end + 3]):  # Not "I'm Nora's brother".
            return text[start:end]
    return None


def _captioned(model: Callable[[], NameFinder], lines: list[tuple[str, float]]) -> str | None:
    names = []
    for text, top in lines if len(lines) <= MOST_LINES_WITH_A_CAPTION else ():
        if top >= CAPTION_FROM_TOP and _CAPTION.fullmatch(text):
            # The model knows names from running text, in ordinary letter case.
            name, opening = text.title() if text.isupper() else text, "That is according to "
            if (len(opening), len(opening + name)) in model().find(f"{opening}{name}."):
                names.append(name)
    return names[0] if len(names) == 1 else None
