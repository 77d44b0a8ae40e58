"""Words that pick someone out without naming them: "the dog's owner", "the woman in the red jacket"."""

import re
from collections.abc import Generator, Sequence

from seenit.control.reading import Reader, context
from seenit.control.tools import Call
from seenit.meaning.grammar import FUNCTION_WORDS, content
from seenit.results import Hit
from seenit.words import colours_agree, terms

# The reranker's log-odds from which a picture or a caption shows the person described.
# The same clothes in other words scored about -5, and something that nobody wore or held under -9.
LEAST_LIKENESS = -7.0
MOST_WORDS, LEAST_IMPLIED, LEAST_GRAMMATICAL = 14, 0.6, 0.3

Identifying = Generator[Call, list[Hit] | None, tuple[str, list[Hit]] | None]
"""Comes to a name, and what shows it."""

_QUALIFIED = re.compile(
    r"\b(?:the|that) (?:[\w-]+ ){1,2}?(?=(?:who|whose|that|with|from|in|of|wearing|holding) )|\bwhoever ", re.I
)
_OWNED = re.compile(r"\b[A-Z]\w+['’]s(?= )|\b[Tt]he(?= )")
_OWNER = re.compile(r"\bthe \w+['’]s(?= )")


def description(reader: Reader, question: str) -> str | None:
    """The innermost, since "the brother of the woman from Leeds" is found by way of her."""
    for start in reversed(list(_QUALIFIED.finditer(question))):
        head = start[0].strip()
        phrase = (head.lower() == "whoever" or reader.are_people([head])[0]) and _whole(reader, question, start)
        if phrase and not (" of " in phrase and reader.roster.named_in(phrase, unmet=True)):
            return phrase
    phrases = [
        question[owner.start() : owner.end() + words.end()]
        for owner in [*_OWNED.finditer(question), *_OWNER.finditer(question)]
        for count in (1, 2)
        if (words := re.match(rf"(?: [a-z-]+){{{count}}}\b", question[owner.end() :]))
        and FUNCTION_WORDS.isdisjoint(terms(words[0]))
        and not re.search(r"(?:[^s]s|\bname)$", words[0])
    ]
    people = [phrase for phrase, person in zip(phrases, reader.are_people(phrases), strict=True) if person]
    owners = [phrase for phrase in people if re.search(rf"{re.escape(phrase)}['’]s", question)]
    return _leaving_a_sentence(reader, question, owners or people)


def needs_a_name(question: str, phrase: str) -> bool:
    """Nobody is spoken of as "the woman in the red jacket"."""
    return bool(
        _QUALIFIED.match(phrase) or re.search("['’]s ", phrase) or re.search(rf"{re.escape(phrase)}['’]s", question)
    )


def is_answered_as_asked(question: str, phrase: str, evidence: Sequence[Hit]) -> bool:
    """The evidence uses the same words, or the phrase is a group, such as "the staff", that no name can stand for."""
    group = re.search(
        rf"\b(?:do|are|were|have|in|at|on|for) {re.escape(phrase)}(?!['’])|^(?:(?:Which|What) \w+s|List|Name) ",
        question,
    )
    return bool(group) or content(phrase.split()[-1]) <= content(" ".join(hit.text for hit in evidence))


def seen_as(reader: Reader, phrase: str) -> Identifying:
    """Whoever a picture or a name caption shows to fit."""
    found = yield from reader.search(phrase)
    for passage, odds in reader.relevance(phrase, found).items():
        hit = passage.event
        if odds < LEAST_LIKENESS or hit.sense not in ("scene", "screen"):
            break
        if (
            hit.people
            and hit.people[0] not in reader.roster.named_in(phrase)  # "Nora's boss" is not Nora.
            and (hit.sense == "screen" or reader.tools.view.is_caption(hit))
            and colours_agree(phrase, hit.text)
        ):
            return reader.roster.label(hit.people[0]), [hit]
    return None


def told_as(reader: Reader, phrase: str) -> Identifying:
    """Whoever was last said to fit."""
    clause = re.sub(r"^(?:whoever|(?:the|that) [\w -]+? who) ", "", phrase, flags=re.I)
    clause = f"is {phrase}" if clause == phrase else clause
    found = [each for each in (yield from reader.search(phrase)) if each.event.sense != "scene"]
    for finding in sorted(reader.findings(f"Who {clause}?", found, most=3), key=lambda each: not each.source.current):
        people = reader.roster.named_in(finding.answer, unmet=True) - reader.roster.named_in(phrase, unmet=True)
        if len(people) == 1:
            name = reader.roster.label(*people)
            told = context(list(dict.fromkeys([*finding.source.earlier(1), finding.source, finding.anchor])))
            if reader.judge.implies([(told, f"{name} {clause}")], LEAST_IMPLIED)[0]:
                return name, finding.evidence
    return None


def _whole(reader: Reader, question: str, start: re.Match[str]) -> str | None:
    ends = [
        word.end()
        for word in re.finditer(r"[\w-]+(?:['’]t)?", question)
        if word.start() > start.end() and word[0].lower() not in FUNCTION_WORDS
    ]
    return _leaving_a_sentence(reader, question, [question[start.start() : end] for end in ends[:MOST_WORDS]])


def _leaving_a_sentence(reader: Reader, question: str, phrases: list[str]) -> str | None:
    """Where a phrase ends shows in this: with a name in its place, the question is still good English."""
    if len(phrases) == 1 and not re.search(rf"{re.escape(phrases[0])} [a-z]", question):
        return phrases[0]
    rows = [{"text": text} for phrase in phrases for text in (question.replace(phrase, "Alex"), f"Alex is {phrase}.")]
    chances = reader.judge.chances("grammatical", "acceptable", "unacceptable", rows)
    good = {phrase: rest * alone for phrase, rest, alone in zip(phrases, chances[::2], chances[1::2], strict=True)}
    return max((each for each in good if good[each] >= LEAST_GRAMMATICAL), key=good.__getitem__, default=None)
