"""Why, and what came of it: read where it was stated, and else followed along the `causes` edges."""

import re

from seenit.control import values
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, evidence_of
from seenit.meaning.grammar import content

# The reranker's log-odds from which a fact is the one that is asked about.
LEAST_LIKENESS = -3.0

_CAUSE = re.compile(r"why\b|how come\b|how did .* (?:get|come|happen)\b|what (?:caused|made|led to|(?:was|is) the (?:reason|cause))\b", re.I)
_EFFECT = re.compile(r"what\b.*?\b(?:(?:c[ao]me|results?|effects?|consequences?|outcome|because) of|resulted from) (.+?)\W*|what did (.+?) (?:lead to|cause|result in)\W*", re.I)


def answer(reader: Reader, question: Question) -> Solving:
    effect = _EFFECT.fullmatch(question.text)
    if not (effect or _CAUSE.match(question.text)):
        return None
    topic = (effect[1] or effect[2]) if effect else question.asked
    found = yield from reader.search(topic, "causes")
    if period := question.within:
        found = [each for each in found if any(near.is_within(period) for near in each.around or [each])]
    findings = reader.findings(question.timeless, found)
    findings = [each for each in findings if len(content(each.answer) - content(question.text)) > len(content(each.answer) & content(question.text)) / 2]
    if findings:
        return (findings[0] if question.extreme is None else values.in_order(findings)[question.extreme]).conclusion
    for passage, odds in list(reader.relevance(topic, found).items())[:2]:
        linked = reader.tools.linked(passage, causes=not effect)[:1]
        if linked and odds >= LEAST_LIKENESS and reader.concerns(topic, [passage]):
            return Conclusion(linked[0].text, evidence_of([*linked, passage]))
    return Conclusion(None)
