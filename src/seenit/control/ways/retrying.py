"""When a search has led to no answer: follow a name that it turned up, and read more at once."""

import re

from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, evidence_of
from seenit.meaning.grammar import FUNCTION_WORDS, content

# With more text before it a reader errs more, so these findings need more merit than others.
LEAST_MERIT = 0.5
LEAST_RELEVANCE = -5.0
LEADS, SENTENCES_A_LEAD, SENTENCES_AROUND = 2, 3, 4

_NAME = re.compile(r"\b[A-Z][a-z]+\b")


def answer(reader: Reader, question: Question) -> Solving:
    if question.is_yes_or_no or question.within or not question.word:
        return None
    text = question.timeless
    found = [each for each in (yield from reader.search(question.asked)) if each.current]
    leads = [each for each, odds in reader.relevance(text, found).items() if odds >= LEAST_RELEVANCE][:LEADS]
    leads = reader.sound(leads)
    windows = {lead: [*lead.earlier(SENTENCES_AROUND), lead, *lead.later(SENTENCES_AROUND)] for lead in leads}
    if findings := reader.findings_in(text, windows, least=LEAST_MERIT):
        return findings[0].conclusion
    for lead in leads:
        names = [word for word in _NAME.findall(lead.said[1:]) if not content(word) <= content(text)]
        for name in [name for name in names if name.lower() not in FUNCTION_WORDS and not lead.dates][:1]:
            more = yield from reader.search(f"{name} {text}")
            more = [each for each in more if each is not lead and each.current and name in each.text][:SENTENCES_A_LEAD]
            for other in more:
                if findings := reader.findings_in(text, {lead: [lead, other]}, least=LEAST_MERIT):
                    return Conclusion(findings[0].answer, evidence_of([other, lead]))
    return None
