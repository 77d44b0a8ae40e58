"""Answers that draw on many moments: complete lists, summaries, and what an instruction must take into account."""

import re

from seenit.control import values
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Finding, Reader, Solving, evidence_of
from seenit.control.tools import Call
from seenit.meaning.grammar import AUXILIARIES, capitalized, content

SENTENCES_READ, SENTENCES_AT_ONCE = 36, 12
FACTS_WEIGHED, LEAST_BEARING = 16, 0.5

_LIST = re.compile(r"(?:please )?(?:list|name|give me|tell me|show me)(?: a list of)?(?: all(?: of)?| every| each)? (.+?)\W*", re.I)
_MANY = re.compile(
    rf"\b(?:everything|everyone|everybody|all (?:the|of)|who all|what else|(?:what|who) (?:are|were))\b"
    rf"|\b(?:which|what|how many)(?: (?!(?:{AUXILIARIES})\b)\w+){{0,3}}? (?!(?:{AUXILIARIES})\b)(?:\w+[^s\W]s|people|children)\b(?= (?:{AUXILIARIES}|and|of|\w+ed)\b)",
    re.I,
)
_HAPPENED = re.compile(r"(?:what(?:['’]s| has)? (?:happened|went on)|what (?:did (?:we|they|people)|was) (?:talk(?:ed)? about|discuss(?:ed)?|do|said)|(?:please )?(?:summari[sz]e|sum up|recap|give me a summary)(?: \w+){0,3}?)\W*", re.I)


def summary(reader: Reader, question: Question) -> Solving:
    if not _HAPPENED.fullmatch(question.text):
        return None
    hits = (yield Call("summary", question.asked)) or []
    if period := question.within:  # What was told later of that day belongs to it too.
        found = yield from reader.search(question.asked, "list_all")
        later = [each.fact or each.event for each in found if each.dates and each.is_within(period) and each.order[0] >= period.before]
        hits = [*hits, *later]
    return Conclusion(" ".join(map(reader.tools.view.passage, hits)) or None, hits)


def items(reader: Reader, question: Question) -> Solving:
    listed = _LIST.fullmatch(question.timeless)
    if not (listed or _MANY.search(question.text)) or question.is_yes_or_no or question.word in ("why", "when"):
        return None
    found = yield from every(reader, question, f"What {'is' if listed[1].startswith('every') else 'are'} {listed[1]}?" if listed else question.timeless)
    if not found:
        return None
    told = values.joined(found)
    counts = question.text.lower().startswith("how many") and len(found) > 1
    return Conclusion(f"{len(found)}: {told.answer}", told.evidence) if counts else told


def every(reader: Reader, question: Question, text: str):  # type: ignore[no-untyped-def]
    """Each distinct answer that still holds, oldest first. Reading goes on for as long as it keeps finding more."""
    found = yield from reader.search(question.asked, "list_all")
    period = question.within
    found = [each for each in found if (each.current or question.is_past) and (not period or each.is_within(period))]
    ranked = list(reader.relevance(text, found))[:SENTENCES_READ]
    distinct: list[Finding] = []
    for start in range(0, len(ranked), SENTENCES_AT_ONCE):
        findings = reader.findings(text, ranked[start : start + SENTENCES_AT_ONCE], most=SENTENCES_AT_ONCE, alone=True)
        for each in findings:
            if not any(values.agree(each, other) for other in distinct):
                distinct.append(each)
        if len(findings) < SENTENCES_AT_ONCE / 2:
            break
    return sorted(distinct, key=lambda finding: finding.source.order)


def instruction(reader: Reader, question: Question) -> Solving:
    """A small model cannot be trusted to plan around an allergy, so this gives what a plan must respect."""
    if question.is_yes_or_no or question.asked.endswith("?") or question.word:
        return None
    found = yield from reader.search(question.asked, "list_all")
    facts = list(reader.relevance(question.text, [each for each in found if each.current and not each.asks]))[:FACTS_WEIGHED]
    chances = reader.chances("bears_on", "relevant", "irrelevant", [{"task": question.text, "text": each.text} for each in facts])
    bearing = reader.sound([each for each, chance in zip(facts, chances, strict=True) if chance >= LEAST_BEARING])
    return Conclusion("Bear in mind: " + " ".join(each.text for each in bearing), evidence_of(bearing)) if bearing else None
