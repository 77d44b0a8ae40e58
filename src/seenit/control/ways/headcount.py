"""How many people there were in all. It is a guess, since weak face and voice models take one person for several."""

import re

from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader
from seenit.recall import profiles

_ASKS = re.compile(
    r"how many (?:different |distinct )?(\w+) (?:(?:are|were|can be) )?"
    r"(?:(?P<heard>speaks?|spoke|talk(?:ed)?|heard|interviewed)|shown|seen|appear(?:ed)?|t(?:ake|ook) part)"
    r"(?= (?:in|on|during|altogether|overall)\b|\W*$)",
    re.I,
)


def answer(reader: Reader, question: Question, *, guess: bool) -> Conclusion | None:
    if not (asked := _ASKS.match(question.text)) or not reader.are_people([f"the {asked[1]}"])[0]:
        return None
    if not guess:
        return Conclusion(None)
    view, period = reader.tools.view, question.within
    view = view.during(period.after, period.before) if period else view
    kinds = ("voice", "tag") if asked["heard"] else ("face", "voice", "tag")
    people = view.roster.people()
    people = [each for each in people if not each.passing] or people
    moments = [hit for each in people for hit in profiles.last_moment(view, [each.id], kinds)]
    return Conclusion(str(len(moments)), moments) if moments else None
