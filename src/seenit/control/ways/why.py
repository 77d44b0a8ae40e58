"""Why, and what came of it: read where it was stated, and else followed along the `causes` edges."""

import re

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Finding, Reader, Solving, context, evidence_of
from seenit.control.ways import values
from seenit.meaning.grammar import CONSEQUENCE, content
from seenit.meaning.substance import telling_words

# The reranker's log-odds from which a fact is the one that is asked about.
LEAST_LIKENESS = -3.0
LEAST_MERIT = -3.0  # The check of support often misses a cause that is told apart from its effect.
SURE, LEAST_LINK, LEAST_UNREAD_LINK = 0.7, 0.25, 0.5

_CLAUSE_BREAK = re.compile(r"[,;]| (?=(?:because|since|so|as|and|when|after|by|from|due to|thanks to)\b)")
_CAUSE = re.compile(
    r"why\b|how come\b|what (?:is|are|was|were) \w+ \w+ing for\?|(how did (?!.* (?:to|from) ))"
    r"|what (?:caused|made|led to|(?:was|is) the (?:reason|cause))\b",
    re.I,
)
_EFFECT = re.compile(
    r"what\b.*?\b(?:(?:c[ao]me|results?|effects?|consequences?|outcome|because) of|resulted from) (.+?)\W*"
    r"|what did (.+?) (?:lead to|cause|result in)\W*",
    re.I,
)


def answer(reader: Reader, question: Question) -> Solving:
    effect = _EFFECT.fullmatch(question.text)
    cause = _CAUSE.match(question.text)
    if not (effect or cause) or question.wants_earlier:
        return None
    topic = (effect[1] or effect[2]) if effect else question.asked
    found = yield from reader.search(topic, "causes")
    if period := question.within:
        found = [each for each in found if any(near.is_within(period) for near in each.around or [each])]
    findings = reader.findings(question.timeless, found, least=LEAST_MERIT)
    if question.extreme is not None and findings:
        return values.in_order(findings)[question.extreme].conclusion
    for finding in findings:
        if _explains(reader, finding, question.text, backwards=bool(effect)):
            return finding.conclusion
    if cause and cause[1] and (findings or not re.search(r" get | happen", question.text)):
        return None  # "How" may ask for a manner.
    for passage, odds in list(reader.relevance(topic, found).items())[:2]:
        same_event = odds >= LEAST_LIKENESS and content(topic) & content(passage.text) - content(passage.speaker)
        if same_event and not passage.asks and reader.concerns(topic, [passage]):
            linked = reader.tools.linked(passage, causes=not effect)
            for other in linked or _likeliest(reader, passage, backwards=bool(effect)):
                return Conclusion(other.text, evidence_of([other, passage]))
    return Conclusion(None)


def _explains(reader: Reader, finding: Finding, question: str, *, backwards: bool) -> bool:
    """With nothing better to say, a reader repeats the event, or takes whatever was said next."""
    answer, asked = content(finding.answer), content(question)
    if len(answer - asked) <= len(answer & asked) / 2:
        return False
    if finding.support < SURE and asked.isdisjoint(content(context(finding.anchor.around))):
        return False
    if finding.source is not finding.anchor:
        pair = (finding.source.text, finding.anchor.text)
        return finding.support >= SURE or reader.judge.causes([pair[::-1] if backwards else pair], [LEAST_LINK])[0] > 0
    event = max(_CLAUSE_BREAK.split(finding.source.text), key=lambda clause: len(asked & content(clause)))
    return (
        backwards
        or len(asked & content(event)) <= len(asked) / 3
        or not answer <= content(event)
        or event.casefold().startswith(finding.answer.casefold())
    )


def _likeliest(reader: Reader, passage: Passage, *, backwards: bool) -> list[Passage]:
    """Edges join facts only, and a cause may be told in a sentence that made none."""
    near = [each for each in [*passage.earlier(2), *passage.later(3)] if not each.asks and telling_words(each.said) > 1]
    pairs = [(passage.text, each.text) if backwards else (each.text, passage.text) for each in near]
    stated = [passage if each.order < passage.order else each for each in near]
    least = [
        LEAST_LINK if CONSEQUENCE.match(later.said) and (later is passage) != backwards else LEAST_UNREAD_LINK
        for later in stated
    ]
    chances = dict(zip(near, reader.judge.causes(pairs, least), strict=True))
    return [each for each in sorted(near, key=lambda each: -chances[each]) if chances[each]]
