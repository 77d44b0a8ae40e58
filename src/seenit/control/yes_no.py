"""Yes or no, from one passage, so that the evidence shown is all that the answer rests on."""

import re
from collections.abc import Sequence

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage, by_relevance, stems
from seenit.control.tools import Tools
from seenit.models.protocols import LanguageModel
from seenit.prompting import prompt
from seenit.words import terms

# On 40 cases, these two let through all 30 that the passage decides, and 1 of the 10 that it does not.
LEAST_RELEVANCE, MOST_DOUBT = -9.0, 0.9
# Of passages this close to the best, the latest decides.
AS_RELEVANT = 1.0

QUESTION = re.compile(
    r"(?:am|is|are|was|were|do|does|did|has|have|had|ca|can|could|wo|will|would|shall|should|may|must)"
    r"(?:n['’]t)? (?!.* or )",
    re.IGNORECASE,
)
_NAME_OR_NUMBER = re.compile(r"(?<= )(?:[A-Z]\w+|\d+)")


def decide(model: LanguageModel, tools: Tools, question: str, found: Sequence[Passage], *, guess: bool) -> Conclusion:
    roster = tools.view.roster
    names = {word for person in roster.named_in(question) for word in terms(roster.label(person))}
    # With the name in it, any question looks relevant to anything that person said.
    topic = re.sub(r"\w+", lambda word: "someone" if word[0].casefold() in names else word[0], question)
    odds = tools.searcher.relevance(topic, [passage.bare_text for passage in found])
    on_topic = [passage for passage, chance in zip(found, odds, strict=True) if guess or chance >= LEAST_RELEVANCE]
    if not (ranked := by_relevance(tools, question, on_topic)):
        return Conclusion(None)
    proof = max((p for chance, p in ranked if chance >= ranked[0][0] - AS_RELEVANT), key=lambda p: p.hits[0].at)

    def chance_of(template: str, first: str, second: str) -> float:
        return model.prefers([prompt(__file__, template, context=proof.text, question=question)], first, second)[0]

    word = "Yes" if chance_of("yes_no", "Yes", "No") > 0.5 else "No"
    unmentioned = stems(" ".join(_NAME_OR_NUMBER.findall(topic))) - stems(proof.text)
    if not guess and ((word == "Yes" and unmentioned) or chance_of("decidable", "It", word) > MOST_DOUBT):
        return Conclusion(None)
    reason = f"On screen: {proof.bare_text}" if proof.hits[0].sense == "screen" else proof.text
    return Conclusion(f"{word}. {reason}", proof.evidence(tools))
