"""Who "you" is in a question, and whether what the agent itself has said may answer it."""

import re
from dataclasses import replace

from seenit.control.asker import QUOTED, agreeing
from seenit.meaning.grammar import AUXILIARIES
from seenit.recall.view import View

# In each of these the agent is only the one who listens, looks or remembers, and its own words are beside the point.
_AS_A_WITNESS = (
    r"\b(?:(?:can|could|will|would) you (?:please )?(?:tell|remind|show|give|find|list|check|say|recall|remember)"
    r"|(?:do|did|don['’]t) you (?:still )?(?:know|remember|recall|think)"
    rf"|(?:(?:{AUXILIARIES}) )?you(?:['’]ve| have)? (?:last |first |ever |just )?"
    r"(?:see|seen|saw|spot|spotted|hear|heard|meet|met|noticed?|learn|learned)"
    r"|(?:thank|tell|told|ask|asked|show|showed|(?:say|said|mention|mentioned) to) you)\b"
    r"|[你您](?:还|還)?(?:知道|记得|記得|能|可以|好|看[到见見])|[你您][们們]|(?:告[诉訴]|谢谢|謝謝)[你您]"
)
_YOU = re.compile(
    rf"(?P<kept>{QUOTED}|{_AS_A_WITNESS})"
    rf"|\b(?:(?P<verb>(?:{AUXILIARIES})(?:n['’]t)?) )?you(?P<ending>rself|rs?|['’](?:re|ve|d|ll))?\b|[你您](?:自己)?",
    re.I,
)
_ENDINGS = {"r": "'s", "rs": "'s", "re": " is", "ve": " has", "d": " would", "ll": " will"}
_SINGULAR = {"are": "is", "Are": "Is", "were": "was", "Were": "Was"}
_ASKS_ITS_NAME = re.compile(
    r"(?:who are you|what(?: is|['’]s) your name|[你您]是[谁誰]|[你您]叫什[么麼](?:名字)?)\W*", re.I
)


def agent_of(view: View) -> int | None:
    """Of several, the one who has said the most."""
    roster = view.roster
    return max(roster.people_of(roster.marked("own")), key=lambda person: roster.person(person).seconds, default=None)


def asks_its_name(question: str) -> bool:
    return bool(_ASKS_ITS_NAME.fullmatch(question.strip()))


def addressed(view: View, agent: int, question: str) -> str:
    """The question with the agent's name in it. Unless it is about the agent, the view loses the agent's answers."""
    roster, own = view.roster, view.roster.marked("own")

    def named(found: re.Match[str]) -> str:
        verb, ending = found["verb"], (found["ending"] or "").lstrip("'’").lower()
        verb = verb if ending or not verb else _SINGULAR.get(verb) or agreeing(verb)
        return found["kept"] or f"{verb + ' ' if verb else ''}{roster.label(agent)}{_ENDINGS.get(ending, '')}"

    # "Robo, where are my keys?" only calls it.
    call = rf"^(?:(?:hey|hi|hello|ok|okay),? )?{re.escape(roster.label(agent))}[,，]\s*(?=\w)"
    question = re.sub(call, "", question.strip(), flags=re.I)
    question = _YOU.sub(named, question)
    if own.isdisjoint(roster.entities_of(roster.named_in(question))) and own.isdisjoint(view.scope.entities or ()):
        view.scope = replace(view.scope, unheard=own)
    return question
