"""Answers that draw on many moments: complete lists, summaries, and what an instruction must take into account."""

import re
from collections.abc import Generator, Sequence

from seenit.control import values
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Finding, Reader, Solving, evidence_of
from seenit.control.tools import Call
from seenit.meaning.grammar import AUXILIARIES, content, quotation
from seenit.meaning.judge import log_odds
from seenit.meaning.substance import telling_words
from seenit.results import Hit

SENTENCES_AT_ONCE = 10
FIRM, LEAST_SUPPORT = 0.5, 0.03
READ_BONUS, BEHIND_SHARE, LEAST_MERIT = 2.0, 0.15, {True: 0.0, False: 0.0}
AS_RELEVANT, LEAST_TOP = 2.0, -9.5
FACTS_WEIGHED, LEAST_BEARING = 16, 0.5

_ONE = re.compile(r"(?:what|who) (?:is|was) (?!\w+ing|on |in |.* (?:to|of|with|for|about)\?)|what (?!(?:do|does|did|has|have|is|was|can|will|should|else)\b)", re.I)
_LIST = re.compile(r"(?:please )?(?:list|name|give me|tell me|show me)(?: a list of)?(?: all(?: of)?| every| each)? (.+?)\W*", re.I)
_MANY = re.compile(
    rf"\b(?:everything|everywhere|everyone|everybody|all (?:the|of)|who all|what else|(?:what|who) (?:are|were))\b"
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
    text = f"What {'is' if listed[1].startswith('every') else 'are'} {listed[1]}?" if listed else question.timeless
    if not (found := (yield from _every(reader, question, text, asked_for=True))):
        return None
    told = _joined(found)
    if question.text.lower().startswith("how many"):
        return Conclusion(f"{len(found)}: {told.answer}", told.evidence) if len(found) > 1 else None
    return told


def one_or_more(reader: Reader, question: Question) -> Solving:
    """ "What do we need?" does not say how many answers it has. Several that can all be true are all given."""
    found = yield from reader.search(question.asked)
    best = values.choose(reader, question, found)
    if best and question.word in ("what", "who") and question.extreme is None and not question.wants_earlier and not _ONE.match(question.text):
        others = [each for each in reader.findings(question.timeless, found) if each.source.current and not values.agree(each, best)]
        if any(each.support >= FIRM and each.source is not best.anchor for each in others):
            every = yield from _every(reader, question, question.timeless, asked_for=False)
            if len(every) > 1 and best.source.current and not values.was_replaced(reader, every):
                return _joined(every)
    return best.conclusion if best else None


def _every(reader: Reader, question: Question, text: str, *, asked_for: bool) -> Generator[Call, list[Hit] | None, list[Finding]]:
    """Each distinct answer that still holds, oldest first. Reading goes on for as long as it keeps finding more."""
    found = yield from reader.search(question.asked, "list_all")
    period, ever = question.within, question.is_past or re.search(r"\bha(?:s|ve) \w+ (?:had|been|\w+ed)\b", text)
    found = [
        each
        for each in found
        if (each.current or ever) and (not period or each.is_within(period)) and telling_words(each.said.rstrip("?"))
        and quotation(each.said) is None and reader.concerns(text, [each])
    ]
    relevance = reader.relevance(text, found)
    ranks = {each: min(number, found.index(each) + 2) for number, each in enumerate(relevance)}
    ranked, top = sorted(found, key=ranks.__getitem__), max(relevance.values(), default=0)
    distinct: list[Finding] = []
    firm = False
    for start in range(0, len(ranked), SENTENCES_AT_ONCE):
        batch = reader.sound(ranked[start : start + SENTENCES_AT_ONCE])
        texts = [each.text for each in batch]
        known = len(distinct)
        for each, answer, support in zip(batch, reader.read(text, texts), reader.answering(text, texts), strict=True):
            answer = answer if answer and content(answer) & content(each.text) - content(text) else None
            behind = top - relevance[each]
            merit = log_odds(support) + READ_BONUS * bool(answer) - BEHIND_SHARE * behind
            if merit >= LEAST_MERIT[asked_for] or (asked_for and behind <= AS_RELEVANT and top > LEAST_TOP and support > LEAST_SUPPORT):
                firm |= support >= FIRM or bool(answer)
                finding = Finding(answer or each.text.rstrip("."), each, each, relevance[each], support)
                if not any(_repeats(finding, other, text) for other in distinct):
                    distinct.append(finding)
        if len(distinct) - known < SENTENCES_AT_ONCE / 3:
            break
    return sorted(distinct, key=lambda finding: finding.source.order) if firm or len(distinct) > 1 else []


def _repeats(one: Finding, other: Finding, question: str) -> bool:
    return content(one.answer) - content(question) <= content(other.answer)


def _joined(findings: Sequence[Finding]) -> Conclusion:
    return Conclusion("; ".join(each.answer for each in findings), evidence_of([each.source for each in findings]))


def instruction(reader: Reader, question: Question) -> Solving:
    """A small model cannot be trusted to plan around an allergy, so this gives what a plan must respect."""
    if question.is_yes_or_no or question.asked.endswith("?") or question.word:
        return None
    found = yield from reader.search(question.asked, "list_all")
    facts = list(reader.relevance(question.text, [each for each in found if each.current and not each.asks]))[:FACTS_WEIGHED]
    chances = reader.judge.chances("bears_on", "relevant", "irrelevant", [{"task": question.text, "text": each.text} for each in facts])
    bearing = reader.sound([each for each, chance in zip(facts, chances, strict=True) if chance >= LEAST_BEARING])
    return Conclusion("Bear in mind: " + " ".join(each.text for each in bearing), evidence_of(bearing)) if bearing else None
