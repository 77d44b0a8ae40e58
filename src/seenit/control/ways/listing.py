"""Complete lists. Each sentence that might hold an item is weighed alone, so none is crowded out by the others."""

import re
from collections.abc import Generator, Sequence

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Finding, Reader, Solving, context, evidence_of
from seenit.control.tools import Call
from seenit.control.ways import values
from seenit.meaning.grammar import AUXILIARIES, NEGATION, content, is_in_the_past
from seenit.meaning.judge import log_odds
from seenit.meaning.substance import gist, telling_words
from seenit.results import Hit
from seenit.words import terms

SENTENCES_AT_ONCE = 14
# A rounded logistic fit to 777 model-labelled sentences. Items resemble each other, and are judged against the best.
PRIOR, PART_SHARE, SUPPORT_SHARE, BEHIND_SHARE, BEST_SHARE, LIKE_THE_BEST = 2.6, 0.7, 0.6, 0.12, 0.35, 1.8
LEAST_PART, LEAST_BEST, SURE = -3.8, -1.0, 1.5

_AUXILIARY = rf"(?:{AUXILIARIES})\b"
# A sentence about one person seems to the reader to say nothing of "the team".
_EVERYONE = re.compile(
    r"\b(?:(do|does)|have|has) (?:people|everyone|the (?:team|staff|family|group))(?: (?:in|at|on) the \w+)?"
)
_COMMITTED = re.compile(
    r"(?: has| have)? (?:promise[sd]?|agreed|offered|committed|volunteered) to\b| said \w+(?:['’]ll| will| would)"
)
LIST = re.compile(
    r"(?:please )?(?:list|name|give me|tell me|show me)(?: a list of)?(?: all(?: of)?| every| each)? (.+?)\W*", re.I
)
_MANY = re.compile(
    r"\b(?:every(?:thing|where|one|body)|all (?:the|of)|who all|what else|(?:what|who) (?:are|were|is on))\b"
    rf"|\b(?:which|what|how many)(?! of)(?: (?!{_AUXILIARY})\w+){{0,3}}? "
    rf"(?!{_AUXILIARY})(?:\w+[^s\W]s|people|children)\b(?! to| the| an? )",
    re.I,
)


def items(reader: Reader, question: Question) -> Solving:
    listed = LIST.fullmatch(question.timeless)
    if (
        not (listed or (question.word and _MANY.search(question.text)))
        or question.is_yes_or_no
        or question.word in ("why", "when")
    ):
        return None
    text = f"What {'is' if listed[1].startswith('every') else 'are'} {listed[1]}?" if listed else question.timeless
    if not (found := (yield from _every(reader, question, text))):
        return None
    if len(found) == 1 and not listed and (plain := (yield from one_or_more(reader, question))):
        return plain
    told = _joined(found)
    if question.text.lower().startswith("how many"):
        return Conclusion(f"{len(found)}: {told.answer}", told.evidence) if len(found) > 1 else None
    return told


def one_or_more(reader: Reader, question: Question) -> Solving:
    """A question such as "What do we need?" does not say how many answers it has. All that can be true are given."""
    found = yield from reader.search(question.asked)
    best = values.choose(reader, question, found)
    if best and question.extreme is None and not question.wants_earlier and not question.wants_one:
        others = [each for each in reader.findings(question.timeless, found) if each.source.current]
        several = any(each.source is not best.anchor and not values.agree(each, best) for each in others)
        if several or (question.word == "what" and _COMMITTED.search(question.text)):
            every = yield from _every(reader, question, question.timeless)
            if len(every) > 1 and best.source.current and not values.was_replaced(reader, every):
                return _joined(every)
    return best.conclusion if best else None


def _every(reader: Reader, question: Question, text: str) -> Generator[Call, list[Hit] | None, list[Finding]]:
    """Each distinct answer that still holds, oldest first. Weighing goes on for as long as it keeps finding more."""
    found = yield from reader.search(question.asked, "list_all")
    text = _EVERYONE.sub(lambda found: f"{'does' if found[1] else 'has'} someone", text)
    if committed := _COMMITTED.search(text):  # Hardly anyone says "I promise". They say "I'll".
        doer = next(iter(reader.names_in(text)), None)
        text = ("Who will" if text.startswith("Who") else f"What will {doer or 'someone'}") + text[committed.end() :]
        found = [*found, *(yield from reader.search(text, "list_all", doer))]
        found = [
            each for each in dict.fromkeys(found) if is_in_the_past(each.text) is False or _COMMITTED.search(each.text)
        ]
    found = [each for each in found if _may_count(reader, question, each)]
    relevance = reader.relevance(text, found)
    ranks = {each: min(number, found.index(each) + 2) for number, each in enumerate(relevance)}
    ranked, top = sorted(found, key=ranks.__getitem__), max(relevance.values(), default=0)
    odds: dict[Passage, float] = {}
    merits: dict[Passage, float] = {}
    for start in range(0, len(ranked), SENTENCES_AT_ONCE):
        batch = reader.sound(ranked[start : start + SENTENCES_AT_ONCE])
        odds |= _odds(reader, text, {each: top - relevance[each] for each in batch})
        merits = _belonging(odds)
        if len(merits.keys() & batch) < SENTENCES_AT_ONCE / 3:
            break
    answers = zip(merits, reader.read(text, [each.in_a_dialogue for each in merits]), strict=True)
    listed = []
    for each, answer in answers:
        short = answer if answer and content(answer) & content(each.in_a_dialogue) - content(text) else None
        if short or (each.event.sense in ("speech", "note") and (not each.asks or merits[each] >= SURE)):
            listed.append(Finding(short or each.in_a_dialogue.rstrip("."), each, each, relevance[each]))
    distinct: list[Finding] = []
    for item in sorted(listed, key=lambda item: len(item.answer)):
        new = content(item.answer) - content(text)
        same = [other for other in distinct if new <= content(other.answer)]
        if new and not same:
            distinct.append(item)
        elif new and any(item.source.current != other.source.current for other in same):
            # The reader took the old value from the sentence that gives the new one.
            later = max((item.source, same[0].source), key=lambda each: each.order)
            distinct.append(Finding(later.text.rstrip("."), later, later, item.relevance))
    return sorted(distinct, key=lambda finding: finding.source.order)


def _may_count(reader: Reader, question: Question, passage: Passage) -> bool:
    """That Ben does not speak German is no answer to which languages he speaks."""
    text, period = question.timeless, question.within
    ever = question.is_past or re.search(r"\bha(?:s|ve)(?: \w+)? (?:had|been|\w+ed)\b", text)
    denial = None if NEGATION.search(text) else NEGATION.search(passage.text)
    denied = content(" ".join(terms(passage.text[denial.end() :])[:2])) if denial else set()
    in_time = (passage.current or ever) and (not period or passage.is_within(period))
    own_words = passage.quoted is None and telling_words(passage.said.rstrip("?"))
    return (
        bool(in_time and own_words)
        and not denied & content(text)
        and reader.concerns(text, [*passage.earlier(1), passage])
    )


def _odds(reader: Reader, question: str, behind: dict[Passage, float]) -> dict[Passage, float]:
    rows = [{"question": question, "text": each.in_a_dialogue} for each in behind]
    parts = dict(zip(behind, map(log_odds, reader.judge.chances("part", "yes", "no", rows)), strict=True))
    hopeful = [each for each in parts if parts[each] >= LEAST_PART]
    supports = reader.answering(question, [context([*each.earlier(1), each]) for each in hopeful])
    return {
        each: PRIOR + PART_SHARE * parts[each] + SUPPORT_SHARE * log_odds(chance) - BEHIND_SHARE * behind[each]
        for each, chance in zip(hopeful, supports, strict=True)
    }


def _belonging(odds: dict[Passage, float]) -> dict[Passage, float]:
    ranked = sorted(odds, key=lambda each: -odds[each])
    if not ranked or odds[ranked[0]] < LEAST_BEST:
        return {}
    words = {each: gist(each.said.rstrip("?"), frozenset()).words for each in ranked}
    merits = {}
    for each in ranked:
        alike = any(words[each] & words[other] for other in [other for other in ranked[:3] if other is not each][:2])
        merits[each] = odds[each] - BEST_SHARE * odds[ranked[0]] + LIKE_THE_BEST * alike
    return {each: merit for each, merit in merits.items() if merit >= 0 or each is ranked[0]}


def _joined(findings: Sequence[Finding]) -> Conclusion:
    return Conclusion("; ".join(each.answer for each in findings), evidence_of([each.source for each in findings]))
