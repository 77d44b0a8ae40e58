"""Answers that draw on many moments: complete lists, summaries, and what an instruction must take into account."""

import re
from collections.abc import Generator, Sequence

from seenit.control import values
from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Finding, Reader, Solving, context, evidence_of
from seenit.control.tools import Call
from seenit.meaning.grammar import AUXILIARIES, content, quotation
from seenit.meaning.judge import log_odds
from seenit.meaning.substance import telling_words
from seenit.results import Hit

SENTENCES_AT_ONCE = 10
# A rounded logistic fit to 497 model-labelled sentences. A list that was not asked for needs more.
PRIOR, PART_SHARE, SUPPORT_SHARE, BEHIND_SHARE = 1.9, 0.6, 0.5, 0.3
LEAST_MERIT, SURE, MOST_GAIN = {True: -0.5, False: 1.0}, 1.5, 1.5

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
        if any(each.support >= values.FIRM and each.source is not best.anchor for each in others):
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
    for start in range(0, len(ranked), SENTENCES_AT_ONCE):
        batch = reader.sound(ranked[start : start + SENTENCES_AT_ONCE])
        merits = _merits(reader, text, {each: top - relevance[each] for each in batch}, LEAST_MERIT[asked_for])
        for each, answer in zip(merits, reader.read(text, [each.in_a_dialogue for each in merits]), strict=True):
            short = answer if answer and content(answer) & content(each.in_a_dialogue) - content(text) else None
            finding = Finding(short or each.in_a_dialogue.rstrip("."), each, each, relevance[each])
            if (short or not each.asks or merits[each] >= SURE) and not any(_repeats(finding, other, text) for other in distinct):
                distinct.append(finding)
        if len(merits) < SENTENCES_AT_ONCE / 3:
            break
    return sorted(distinct, key=lambda finding: finding.source.order)


def _merits(reader: Reader, question: str, behind: dict[Passage, float], least: float) -> dict[Passage, float]:
    """The log-odds that each sentence belongs in the list, for those that reach `least`."""
    rows = [{"question": question, "text": each.in_a_dialogue} for each in behind]
    merits = {
        each: PRIOR + PART_SHARE * log_odds(chance) - BEHIND_SHARE * behind[each]
        for each, chance in zip(behind, reader.judge.chances("part", "yes", "no", rows), strict=True)
    }
    hopeful = [each for each in merits if merits[each] + MOST_GAIN >= least]
    supports = reader.answering(question, [context([*each.earlier(1), each]) for each in hopeful])
    merits = {each: merits[each] + SUPPORT_SHARE * log_odds(chance) for each, chance in zip(hopeful, supports, strict=True)}
    return {each: merit for each, merit in merits.items() if merit >= least}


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
