"""Questions that places and objects answer: "where did I last see the mug?" and "what happened in this room?"."""

import re
from collections.abc import Generator
from datetime import timedelta
from pathlib import PurePath

from seenit.control.loop import Conclusion
from seenit.control.tools import Call, Tools
from seenit.meaning.grammar import capitalized
from seenit.recall.captions import place_in
from seenit.recall.surroundings import told_as
from seenit.results import Hit
from seenit.wording import full_day, in_place

_WHEN_LAST = r"(?: last)?(?: time)?\W*"
_SEEN = re.compile(
    rf"(where|when) (?:(?:did|have|has) (?:I|we|you) (?:last )?(?:see|seen|spot) (?:(?:the|my|our|an?) )?(.+?)"
    rf"|(?:was|were) (?:(?:the|my|our) )?(.+?) (?:last )?seen){_WHEN_LAST}",
    re.I,
)
_IS = re.compile(r"(where)(?:['’]s| is| are| did \w+ (?:leave|put)) (?:the|my|our) (.+?)()(?: now)?\W*", re.I)
_HAPPENED = re.compile(
    r"what(?:['’]s| has| was| is)? (?:happened|happening|going on|went on) (?:in |at |on )?(.+?)[\s.!?？]*", re.I
)
_A_KIND_OF_PLACE = re.compile(r"(?:the|this|my|our) [\w ]+", re.I)
_HERE = ("here", "this room", "that room", "this place", "that place")


def answer(tools: Tools, question: str, asker: str | None) -> Generator[Call, list[Hit] | None, Conclusion | None]:
    """None leaves the question to the ordinary search."""
    if (asked := _HAPPENED.fullmatch(question)) and _is_a_place(tools, asked[1]):
        events = (yield Call("in_place", asked[1])) or []
        told = (tools.view.passage(hit) if hit.sense == "speech" else hit.text for hit in events)
        return Conclusion(" ".join(dict.fromkeys(told)), events) if events else None
    asked = _SEEN.fullmatch(question) or (
        _IS.fullmatch(question) if tools.view.store.entities.models("object") else None
    )
    if not asked:
        return None
    thing = asked[2] or asked[3]
    thing = asker if asker and thing.lower() in ("me", "i") else thing
    scenes = (yield Call("last_seen", thing)) or []
    if asked.re is _IS:  # This may ask about anything, so only an object that was picked out will do.
        scenes = [hit for hit in scenes if not tools.view.is_caption(hit)][:1]
        scenes = [hit for hit in scenes if not _spoken_of_since(tools, thing, hit)]
    if not scenes:
        return None
    last = scenes[0]
    if asked[1].lower() == "when":
        at = last.at + timedelta(seconds=last.end - last.start)
        return Conclusion(f"{full_day(at)}, {at:%H:%M}", [last])
    if not tools.view.is_caption(last):
        return Conclusion(_position(last), [last])
    place = tools.view.told_place_of(last)
    return Conclusion(f"{capitalized(in_place(place))}: {last.text}" if place else last.text, [last])


def _is_a_place(tools: Tools, words: str) -> bool:
    seen = _A_KIND_OF_PLACE.fullmatch(words) and place_in(words)
    return bool(words.lower() in _HERE or seen or told_as(tools.view, words))


def _position(seen: Hit) -> str:
    """From "A red cup is on the table", "On the table"."""
    where = re.search(r" is (?:seen |heard )?((?:on|by|in) (?!view\b).*)", seen.text)
    return where[1][0].upper() + where[1][1:] if where else f"{seen.text[:-1]} in {PurePath(seen.source).name}."


def _spoken_of_since(tools: Tools, thing: str, seen: Hit) -> bool:
    """What someone said of it later may know better than the camera."""
    noun = re.compile(rf"\b{re.escape(thing.split()[-1].removesuffix('s'))}", re.I)
    said = (hit for hit in tools.searcher.search_node(tools.view, thing, 30) if hit.sense in ("speech", "note"))
    return any(hit.at >= seen.at and noun.search(hit.text) for hit in said)
