"""Things that are known by what is written on them: where one stands, what colour it is, and what it says."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving
from seenit.control.tools import Call
from seenit.control.ways.looking import ASKS_COLOUR, look
from seenit.meaning.grammar import content
from seenit.recall.frames import Part
from seenit.results import Hit
from seenit.words import COLOURS, terms

# Lines whose tops, or centres, are closer than this share of the picture are in one row, or column.
ALIGNED = 0.08
CLUES_TRIED, SHARED_WITH_A_CLUE = 6, 2

_ASKS_PLACE = re.compile(
    r"where\b|(?:[oi]n |at |from )?(?:which|what) (shelf|row|level|tier|drawer|side|corner)\b", re.I
)
_ASKS_WORDS = re.compile(r"what\b.*\b(?:written|printed|label(?:l?ed)?)\b", re.I)
_SOUGHT = re.compile(r"\b(?:the|an?|my|our|some) (\w+)( \w+)?")
_COLOURED = re.compile(rf"\b(?:{'|'.join(COLOURS)}) [a-z]+")


@dataclass(frozen=True)
class Label:
    screen: Hit
    text: str
    row: str | None
    """Such as "top", if there is more than one; and so for `side`."""
    side: str | None
    part: Part
    """Its share of the picture."""


def answer(reader: Reader, question: Question) -> Solving:
    text = question.timeless
    place, colour = _ASKS_PLACE.match(text), ASKS_COLOUR.search(text)
    if not (place or colour or _ASKS_WORDS.match(text)):
        return None
    found = yield from reader.search(question.asked)
    found = question.in_time(found)
    label = _named(reader, text, found) if place or colour else None
    clues: list[Hit] = []
    if not label:
        label, clues = yield from _spoken_of(reader, question, found)
    if not label or (place and not place[1] and (clues or not _tells_where(label, text, found))):
        return None
    evidence = [label.screen, *clues]
    if not (place or colour):
        return Conclusion(label.text, evidence, final=True)
    if place and place[1]:
        where = label.side if place[1].lower() == "side" else label.row
        return Conclusion(f"The {where} {place[1].lower()}", evidence, final=True) if where else None
    seen = yield from look(label.screen, f"What color is the thing that is labelled {label.text}?", part=label.part)
    hue = next((word for word in terms(seen or "") if word in COLOURS), None)
    if colour:
        return Conclusion(hue.capitalize(), evidence, final=True) if hue else None
    one, where = (" ".join(filter(None, words)) for words in ([hue, "one"], [label.row, label.side]))
    return Conclusion(f"In the {one} labelled {label.text}, at the {where}", evidence, final=True)


def _labels(reader: Reader, screen: Hit) -> list[Label]:
    """None where the lines stand one under another, as on a page."""
    (stored,) = reader.tools.view.store.memories.get([screen.id])
    lines = [line for line in stored.extra.get("lines", ()) if line[2:] not in ([], [None])]
    rows, columns = _bands([top for _, top, _ in lines]), _bands([centre for *_, centre in lines])
    if len(columns) < 2:
        return []
    return [
        Label(
            screen,
            text,
            _band(top, rows, "top", "bottom"),
            _band(centre, columns, "left", "right"),
            Part(centre, top, 1 / len(columns), 1 / len(rows)),
        )
        for text, top, centre in lines
    ]


def _bands(places: list[float]) -> list[float]:
    """Where each begins."""
    ordered = sorted(places)
    return [place for place, last in zip(ordered, [-1, *ordered], strict=False) if place - last > ALIGNED]


def _band(place: float, bands: list[float], first: str, last: str) -> str | None:
    number = sum(place >= start for start in bands)
    return None if len(bands) == 1 else first if number == 1 else last if number == len(bands) else "middle"


def _named(reader: Reader, text: str, found: Sequence[Passage]) -> Label | None:
    """As it was last seen."""
    screens = sorted((each for each in found if each.event.sense == "screen"), key=lambda each: each.order)
    labels = [label for each in screens for label in _labels(reader, each.event) if content(label.text)]
    names = content(" ".join(reader.names_in(text)))
    named = [label for label in labels if content(label.text) <= content(text) - names]
    return named[-1] if named else None


def _spoken_of(
    reader: Reader, question: Question, found: Sequence[Passage]
) -> Generator[Call, list[Hit] | None, tuple[Label | None, list[Hit]]]:
    """The one that the thing asked about was last said to be in, by its label or by its colour."""
    asked = content(question.timeless)
    told = [each for each in found[:CLUES_TRIED] if each.event.sense == "speech" and not each.asks]
    told = [each for each in told if len(content(each.text) & asked) >= SHARED_WITH_A_CLUE]
    if not told:
        return None, []
    clue = (min if question.wants_earlier else max)(told, key=lambda each: each.order)
    (episode, *_) = reader.tools.episodes.of([clue.event])
    words = " ".join(each.said for each in episode.passages if each.order >= clue.order)
    screens = [hit for each in episode.near for hit in each.shown if hit.sense == "screen" and _labels(reader, hit)]
    if screens and (coloured := _COLOURED.search(words)):
        words = (yield from look(screens[-1], f"What is written on the {coloured[0]}?")) or ""
    if not screens and not any(each.event.sense == "screen" for each in found):
        return None, []
    return _named(reader, words, (yield from reader.search(words)) if words else []), episode.said


def _tells_where(label: Label, question: str, found: Sequence[Passage]) -> bool:
    """It must be the thing sought, unlike a banner's "Today". What was said of that may know better than the camera."""
    sought = _SOUGHT.search(question)
    said = (each for each in found if each.event.sense == "speech" and not each.asks)
    words = content(label.text)
    return bool(sought and content(sought[1]) <= words <= content(sought[0])) and not any(
        words <= content(each.said) for each in said
    )
