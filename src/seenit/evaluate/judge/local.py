"""A small model's verdict. It is asked about entailment, and code decides what such a model gets wrong."""

import re
import textwrap

from seenit.evaluate.judge.reading import asserted, disclaims, names_it, wavers, yes_or_no
from seenit.evaluate.judge.values import same_date, spelled_out, swaps_a_number
from seenit.meaning.grammar import content
from seenit.meaning.judge import Judge
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line, prompt

# Chosen with flan-t5-large, on `benchmarks/verdicts/dev.tsv` and on real questions paired with unrelated answers.
LEAST_ENTAILED, LEAST_TOLD, LEAST_LEAD, LEAST_PERTINENT = 0.85, 0.65, 0.4, 0.35
# In characters. The model would cut a much longer prompt off before the reference.
MOST_READ = 1500


def follows(model: LanguageModel, question: str, reference: str, answer: str) -> bool:
    question, reference, answer = (spelled_out(one_line(text)) for text in (question, reference, answer))
    if answer.casefold().rstrip(".") == reference.casefold().rstrip("."):
        return True
    if disclaims(reference) and disclaims(answer):
        return True
    return any(
        _entails(model, question, each, passage)
        for passage in textwrap.wrap(asserted(answer, question), MOST_READ)
        for each in _equally_right(reference)
    )


def _equally_right(reference: str) -> list[str]:
    """M3-Bench parts references with " ; ". What is in brackets only explains."""
    parts = reference.split(" ; ")
    return list(dict.fromkeys([*parts, *filter(None, (re.sub(r" \([^()]*\)", "", part) for part in parts))]))


def _entails(model: LanguageModel, question: str, reference: str, answer: str) -> bool:
    def asking(claim: str) -> str:
        return prompt(__file__, "entails", question=question, answer=answer, reference=claim)

    def told(claim: str) -> bool:
        """Between yes and no alone, the model takes whatever is not denied for entailed."""
        return model.prefers([prompt(__file__, "tells", asked=asking(claim))], "yes", "it")[0] >= LEAST_TOLD

    def pertinent(topic: str) -> bool:
        """An answer that is beside the point would leave the model to guess from the question."""
        if content(topic) & content(answer):
            return True
        return (
            Judge(model).chances("answers", "yes", "no", [{"text": answer, "question": question}])[0] >= LEAST_PERTINENT
        )

    if (expected := yes_or_no(reference)) is not None:
        if (given := yes_or_no(answer)) is not None:
            return given == expected
        claim, opposite = ("Yes.", "No.") if expected else ("No.", "Yes.")
        chance, against = model.prefers([asking(claim), asking(opposite)], "yes", "no")
        return chance - against >= LEAST_LEAD and told(claim) and pertinent(question)
    if wavers(question, reference, answer):
        return False
    if (same := same_date(reference, answer)) is not None:
        return same
    if (
        swaps_a_number(question, reference, answer)
        or model.prefers([asking(reference)], "yes", "no")[0] < LEAST_ENTAILED
    ):
        return False
    return names_it(question, reference, answer) or (told(reference) and pertinent(reference))
