"""Yes or no, from one passage, so that the evidence shown is all that the answer rests on."""

import re
from collections.abc import Sequence

from seenit.control.loop import Conclusion
from seenit.control.passages import Passage
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving, context
from seenit.meaning.grammar import NEGATION, content
from seenit.meaning.substance import telling_words
from seenit.words import terms

# On 40 cases, these two let through all 30 that the passage decides, and 1 of the 10 that it does not.
LEAST_RELEVANCE, MOST_DOUBT = -9.0, 0.9
# Beside a passage with no more doubt than this, the doubtful ones do not count.
CLEAR = 0.5
# Nearer than this to an even chance, the reader is tossing a coin.
LEAST_LEAN = 0.15
# Of passages this close to the best, the latest decides.
AS_RELEVANT = 4.0
PASSAGES_TRIED = 4

_ONE_PLACE = re.compile(r"^Is the |\b(?:live|work) (?:in|at|for)\b|\bfavou?rite\b|\bcalled\b")
_NAME_OR_NUMBER = re.compile(r"(?<= )(?:[A-Z]\w+|\d+)")


def answer(reader: Reader, question: Question, *, guess: bool = False) -> Solving:
    if not question.is_yes_or_no:
        return None
    found = yield from reader.search(question.asked)
    if period := question.within:
        found = [each for each in found if each.is_within(period)] or found * guess
    decided = verdicts(reader, question.timeless, found, guess=guess)
    if not decided:
        return Conclusion(None)
    proof, *others = decided
    if question.is_past or re.search(r"\bever\b", question.text):
        proof = next((each for each in decided if decided[each] and not decided[proof] and not each.current), proof)
    else:
        odds = reader.relevance(question.timeless, list(decided))
        proof = max(
            [proof, *(each for each in others if odds[each] >= odds[proof] - AS_RELEVANT)], key=lambda each: each.order
        )
        if later := verdicts(reader, question.timeless, reader.tools.script.successors(proof), guess=True):
            proof, decided = max(later, key=lambda each: each.order), later
    return Conclusion(f"{'Yes' if decided[proof] else 'No'}. {_reason(reader, proof)}", proof.evidence)


def verdicts(
    reader: Reader, question: str, found: Sequence[Passage], *, most: int = PASSAGES_TRIED, guess: bool = False
) -> dict[Passage, bool]:
    """What each passage that decides the question says, the most relevant first."""
    names = {word for person in reader.roster.named_in(question) for word in terms(reader.roster.label(person))}
    # With the name in it, any question looks relevant to anything that person said.
    topic = re.sub(r"\w+", lambda word: "someone" if word[0].casefold() in names else word[0], question)
    found = [reply for each in found for reply in (each.later(1) if each.asks else [each])]
    if not guess:
        found = [each for each in found if _is_about(reader, question, each)]
        on_topic = reader.tools.relevance(topic, [_read_with(each) for each in found])
        words = content(topic) - content("someone")
        found = [
            each
            for each, chance in zip(found, on_topic, strict=True)
            if chance >= LEAST_RELEVANCE or words & content(each.text)
        ]
    odds = dict(zip(found, reader.tools.relevance(question, [_read_with(each) for each in found]), strict=True))
    tried = reader.sound(sorted(odds, key=lambda each: -odds[each])[:most])
    rows = {each: {"context": _read_with(each), "question": question} for each in tried}
    said = {
        each: chance > 0.5
        for each, chance in zip(rows, reader.judge.chances("yes_no", "Yes", "No", list(rows.values())), strict=True)
        if guess or abs(chance - 0.5) >= LEAST_LEAN
    }
    if guess:
        return said
    said = {each: verdict for each, verdict in said.items() if verdict or not _only_says_another(question, each)}
    details = content(" ".join(_NAME_OR_NUMBER.findall(topic)))
    doubts: dict[Passage, float] = {}
    for word, verdict in (("Yes", True), ("No", False)):
        saying = [
            each
            for each in said
            if said[each] == verdict and not (verdict and details - content(rows[each]["context"]))
        ]
        doubts |= dict(
            zip(saying, reader.judge.chances("decidable", "It", word, [rows[each] for each in saying]), strict=True)
        )
    most_doubt = CLEAR if min(doubts.values(), default=1) <= CLEAR else MOST_DOUBT
    return {each: said[each] for each in said if doubts.get(each, 1) <= most_doubt}


def _only_says_another(question: str, passage: Passage) -> bool:
    """That Nora likes tea is no ground for "No" to coffee, nor is anything about Nora for "No" to Priya."""
    told, (_, subject, *rest) = content(_read_with(passage)), [*question.split(), "", ""]
    if subject.istitle() and not content(subject) <= told:
        return True
    asked = [word for word in map(content, rest) if word]
    another = len(asked) > 1 and asked[-2] <= told and not asked[-1] <= told
    return another and not NEGATION.search(passage.text) and not _ONE_PLACE.search(question)


def _is_about(reader: Reader, question: str, passage: Passage) -> bool:
    quoted = passage.quoted is not None and content(passage.speaker) & content(question)
    replies = any(each.asks and content(each.said) & content(question) for each in passage.earlier(1))
    says = (
        passage.fact
        or telling_words(passage.said)
        or content(passage.said) & content(question) - content(passage.speaker)
    )
    return bool(says or replies) and not quoted and reader.concerns(question, [passage])


def _read_with(passage: Passage) -> str:
    """A sentence that made no fact may lean on the one before."""
    return context([*(each for each in passage.earlier(1) if each.asks and not passage.fact), passage])


def _reason(reader: Reader, proof: Passage) -> str:
    if proof.event.sense == "screen":
        return f"On screen: {proof.said}"
    return proof.text if proof.fact or proof.event.sense != "speech" else f'{proof.speaker} said: "{proof.said}"'
