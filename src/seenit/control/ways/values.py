"""Plain questions. Where the answer has changed, tense says which one is wanted."""

import re
from collections.abc import Sequence
from itertools import pairwise

from seenit.control.passages import Passage
from seenit.control.question import Question, in_the_present
from seenit.control.reading import Finding, Reader, context
from seenit.meaning.grammar import NEGATION, content

# Findings this close to the best in the reranker's log-odds are about the same thing.
AS_RELEVANT = 6.0
LATER_ONES_CHECKED, ON_THE_POINT = 3, 0.25
# Support from which a later finding is checked against the best, and from which it simply takes its place.
FIRM, SURE, SURE_MERIT = 0.5, 0.85, 0.5

_WAS = re.compile(r"(?:where|what|who|when|which|how)(?: \w+){0,2}? (?:was|were) ", re.I)


def choose(reader: Reader, question: Question, found: Sequence[Passage]) -> Finding | None:
    text, period = question.timeless, question.within
    if period:
        then = [passage for passage in found if passage.is_within(period)]
        if findings := reader.findings(text, then):
            return findings[0] if question.extreme is None else in_order(findings)[question.extreme]
        if not _WAS.match(text):
            return None
        found = [passage for passage in found if passage.order[0] < period.before]  # A state lasts until it changes.
        return next(reversed(in_order(reader.findings(in_the_present(text), found))), None)
    if question.wants_earlier:
        return earlier(reader, text, found, first=bool(re.search(r"origin|initial|first|with\W*$", question.text)))
    findings = reader.findings(text, found)
    if question.extreme is not None and findings:
        return in_order(findings)[question.extreme]
    if _WAS.match(text) and not all(passage.current for passage in found[:4]):
        past = [each for each in reader.findings(in_the_present(text), found) if not each.source.current]
        findings = past or findings
        return in_order(findings)[-1] if past else next(iter(findings), None)
    if not findings or (question.is_past and findings[0].source.current):
        return next(iter(findings), None)
    return _latest(reader, text, findings, found, only_one=question.wants_one and not question.is_past)


def earlier(reader: Reader, text: str, found: Sequence[Passage], *, first: bool = False) -> Finding | None:
    """What held before the latest change, or with `first` before any."""
    findings = in_order(reader.findings(in_the_present(text), found) or reader.findings(text, found))
    outdated = [each for each in findings if not each.source.current]
    older = outdated or [each for each in findings if not agree(each, findings[-1])] or findings
    return older[0 if first else -1] if older else None


def in_order(findings: Sequence[Finding]) -> list[Finding]:
    """Those that are about the same thing as the best, in the order in which they took place."""
    close = [each for each in findings if each.relevance >= findings[0].relevance - AS_RELEVANT]
    return sorted(close, key=lambda finding: finding.source.happened)


def agree(one: Finding, other: Finding) -> bool:
    first, second = content(one.answer), content(other.answer)
    return len(first & second) > min(len(first), len(second)) / 2


def _latest(reader: Reader, text: str, findings: list[Finding], found: Sequence[Passage], *, only_one: bool) -> Finding:
    """The best finding, unless something later has replaced it."""
    best = findings[0]
    later = [each for each in findings if each.source.order > best.source.order and each.source.current]
    later.sort(key=lambda each: each.source.order, reverse=True)
    if only_one and best.source.weight < 2:
        sure = (each for each in later if each.support >= SURE and each.merit >= SURE_MERIT)
        best = next((each for each in sure if not agree(each, best) and each.source not in best.source.around), best)
    if not (replacing := reader.tools.script.successors(best.source) or _replacing(reader, best, findings, found)):
        return best
    last = max(replacing, key=lambda passage: passage.order)
    window = [*last.earlier(1), last, *last.later(1)]
    told = [each for each in findings if each.source in [*replacing, *window] and each is not best]
    if told := told or [each for each in later if each.support >= FIRM and each is not best]:
        return max(told, key=lambda finding: finding.source.order)
    ended = content(best.answer) & content(
        context([each for each in window if each is not best.source])
    ) or NEGATION.search(last.said)
    if not ended and reader.answering(text, [last.text])[0] < ON_THE_POINT:
        # The meeting may have been cancelled, or only have changed its room.
        return Finding(f"{best.answer}. Since then: {last.text}", last, best.source, best.relevance)
    now = f"{text.rstrip('?')} now?"
    for value in reader.read(now, [f"{best.source.text} Later, {context(window)}", context(window)], guess=True):
        new = content(value or "") - content(best.source.text) - content(text)
        if value and (source := next((each for each in [last, *window] if new & content(each.text)), None)):
            return Finding(value, source, last, best.relevance)
    return Finding(last.text, last, last, best.relevance)


def _replacing(reader: Reader, best: Finding, findings: list[Finding], found: Sequence[Passage]) -> list[Passage]:
    """For what the graph has no edge: text stored without facts, or a change that was missed."""
    rivals = [each.source for each in in_order(findings) if not agree(each, best) and each.support >= FIRM]
    value = content(best.answer) - content(" ".join(map(reader.roster.label, reader.roster.named_in(best.answer))))
    echoes = [each for each in found if value & content(each.text) and each not in best.source.around]
    later = [each for each in dict.fromkeys([*rivals, *echoes]) if each.order > best.source.order and not each.asks]
    later = [] if NEGATION.search(best.source.said) else reader.sound(later)[:LATER_ONES_CHECKED]
    kinds = reader.judge.conflicts(
        [(best.source.text, each.text) for each in later], [each in rivals for each in later]
    )
    return [each for each, kind in zip(later, kinds, strict=True) if kind == "supersedes" or (kind and each in rivals)]


def was_replaced(reader: Reader, findings: Sequence[Finding]) -> bool:
    """Whether they are one thing that has changed, in text that has no facts to say so."""
    pairs = [
        (one.source.text, other.source.text)
        for one, other in pairwise(findings)
        if not (one.source.fact and other.source.fact)
    ]
    return any(reader.judge.conflicts(pairs, [False] * len(pairs)))
