"""Answers that are a handful of memories as they stand: a summary, and what an instruction must take into account."""

import re

from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, context, evidence_of
from seenit.control.tools import Call

FACTS_WEIGHED, LEAST_BEARING = 16, 0.5

_HAPPENED = re.compile(
    r"(?:what (?:has )?(?:happened|went on)|what (?:did (?:we|they|people)|was) (?:talk(?:ed)? about|discuss(?:ed)?|do|said)"
    r"|(?:please )?(?:summari[sz]e|sum up|recap|give me a summary)(?: \w+){0,3}?)\W*",
    re.I,
)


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
    if question.is_yes_or_no or question.asked.endswith("?") or question.word:
        return None
    found = yield from reader.search(question.asked, "list_all")
    facts = list(reader.relevance(question.text, [each for each in found if each.current and not each.asks]))[:FACTS_WEIGHED]
    rows = [{"task": question.text, "text": each.text} for each in facts]
    chances = reader.judge.chances("bears_on", "relevant", "irrelevant", rows)
    bearing = reader.sound([each for each, chance in zip(facts, chances, strict=True) if chance >= LEAST_BEARING])
    return Conclusion(f"Bear in mind: {context(bearing)}", evidence_of(bearing)) if bearing else None
