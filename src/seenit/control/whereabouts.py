"""Questions that places and objects answer: "where did I last see the mug?" and "what happened in this room?"."""

import re
from collections.abc import Generator

from seenit.control.loop import Conclusion
from seenit.control.tools import Call, Tools
from seenit.recall.captions import place_in
from seenit.results import Hit

_WHEN_LAST = r"(?: last)?(?: time)?\W*"
_SEEN = re.compile(
    rf"(where|when) (?:(?:did|have|has) \w+ (?:last )?(?:see|seen|spot) (?:the|my|our|an?) (.+?)"
    rf"|(?:was|were) (?:the|my|our) (.+?) (?:last )?seen){_WHEN_LAST}",
    re.I,
)
_IS = re.compile(r"(where)(?:['’]s| is| are| did \w+ (?:leave|put)) (?:the|my|our) (.+?)()(?: now)?\W*", re.I)
_HAPPENED = re.compile(
    r"what(?:['’]s| has| was| is)? (?:happened|happening|going on|went on) (?:in |at |on )?"
    r"(here|(?:this|that) (?:room|place)|(?:the|this|my|our) [\w ]+?)\W*",
    re.I,
)
_POSITION = re.compile(r"\b(?:on|in|by|at|under|inside|near|beside|behind|next to) (?:the|an?|top of) .*", re.I)
_HERE = ("here", "this room", "that room", "this place", "that place")


def answer(tools: Tools, question: str) -> Generator[Call, list[Hit] | None, Conclusion | None]:
    """None leaves the question to the ordinary search."""
    if (asked := _HAPPENED.fullmatch(question)) and (asked[1].lower() in _HERE or place_in(asked[1])):
        events = (yield Call("in_place", asked[1])) or []
        told = (tools.view.passage(hit) if hit.sense == "speech" else hit.text for hit in events)
        return Conclusion(" ".join(dict.fromkeys(told)), events) if events else None
    if asked := _SEEN.fullmatch(question) or _IS.fullmatch(question):
        thing = asked[2] or asked[3]
        if scenes := (yield Call("last_seen", thing)):
            last = scenes[0]
            if asked.re is _IS and _spoken_of_since(tools, thing, last):
                return None
            if asked[1].lower() == "when":
                return Conclusion(f"{last.at:%A} {last.at.day} {last.at:%B %Y, %H:%M}", [last])
            position = (
                _POSITION.search(last.text) if last.text.startswith(("A ", "An ")) and " is " in last.text else None
            )
            named_first = position and not re.search(rf"\b{re.escape(thing.split()[-1])}", position[0], re.I)
            return Conclusion(
                position[0][0].upper() + position[0][1:] if position and named_first else last.text, [last]
            )
    return None


def _spoken_of_since(tools: Tools, thing: str, seen: Hit) -> bool:
    """What someone said of it later may know better than the camera."""
    noun = re.compile(rf"\b{re.escape(thing.split()[-1].removesuffix('s'))}", re.I)
    said = (hit for hit in tools.searcher.search_node(tools.view, thing, 30) if hit.sense in ("speech", "note"))
    return any(hit.at >= seen.at and noun.search(hit.text) for hit in said)
