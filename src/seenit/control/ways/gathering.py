"""Answers that are a handful of memories as they stand: a summary, and what an instruction must take into account."""

import re

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, context, evidence_of
from seenit.control.tools import Call
from seenit.control.ways.listing import LIST
from seenit.meaning.grammar import is_in_the_past
from seenit.meaning.substance import telling_words
from seenit.prompting import prompt

# On four tasks, every allergy and dislike that mattered scored over this, and 3 of 40 other facts did.
FACTS_A_SEARCH, LEAST_BEARING = 16, 0.9
SENTENCES_ABOUT, LEAST_RELEVANCE = 10, -6.0

_HAPPENED = re.compile(
    r"(?:what (?:has )?(?:happened|went on)|what (?:did (?:we|they|people)|was) (?:talk(?:ed)? about|discuss(?:ed)?|do)"
    r"|(?:please )?(?:summari[sz]e|sum up|recap|give me a summary)(?: (?:the|this) \w+| everything| it)?)\W*",
    re.I,
)
_WHAT_TO_AVOID = re.compile(r"(?:what|which)\b.* (?:should|must)\b.* (?:avoid|leave out|not|keep in mind)\b", re.I)
_ABOUT = re.compile(
    r"(?:(?:please )?(?:summari[sz]e|sum up|recap|describe|tell me about)|what do (?:you|we) know about) (.+?)\W*", re.I
)


def about(reader: Reader, question: Question) -> Solving:
    if not (asked := _ABOUT.fullmatch(question.text)):
        return None
    tool = "profile" if asked[1] in reader.names_in(asked[1], unmet=True) else "search_node"
    found = (yield from reader.search(asked[1], tool)) or (yield from reader.search(asked[1]))
    telling = [each for each, odds in reader.relevance(asked[1], found).items() if odds >= LEAST_RELEVANCE]
    told = reader.sound([each for each in telling if each.current and not each.asks][:SENTENCES_ABOUT])
    told.sort(key=lambda each: each.order)
    return Conclusion(context(told) or None, evidence_of(told))


def summary(reader: Reader, question: Question) -> Solving:
    if not _HAPPENED.fullmatch(question.text):
        return None
    hits = (yield Call("summary", question.asked)) or []
    if period := question.within:  # What was told later of that day belongs to it too.
        found = yield from reader.search(question.asked, "list_all")
        hits += [
            each.fact or each.event
            for each in sorted(found, key=lambda each: each.order)
            if each.order[0] >= period.before and each.is_within(period) and not each.asks
        ]
    return Conclusion(" ".join(map(reader.tools.view.passage, hits)) or None, hits)


def instruction(reader: Reader, question: Question) -> Solving:
    """A small model cannot be trusted to plan around an allergy, so this gives what a plan must respect."""
    order = not (question.is_yes_or_no or question.asked.endswith("?") or question.word)
    if not (order or _WHAT_TO_AVOID.match(question.text)) or LIST.fullmatch(question.text):
        return None
    found: list[Passage] = []
    for query in (prompt(__file__, "limits", task=question.text), question.asked):
        told = yield from reader.search(query, "list_all")
        found += [each for each in told if _still_holds(each)][:FACTS_A_SEARCH]
    facts = list({each.text: each for each in found}.values())
    rows = [{"task": question.text, "text": each.text} for each in facts]
    chances = reader.judge.chances("bears_on", "relevant", "irrelevant", rows)
    bearing = reader.sound([each for each, chance in zip(facts, chances, strict=True) if chance >= LEAST_BEARING])
    return Conclusion(f"Bear in mind: {context(bearing)}", evidence_of(bearing)) if bearing else None


def _still_holds(passage: Passage) -> bool:
    own_words = passage.quoted is None and not passage.asks and telling_words(passage.said)
    return bool(own_words) and passage.current and not passage.dates and not is_in_the_past(passage.text)
