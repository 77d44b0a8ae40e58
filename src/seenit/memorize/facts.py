"""Facts from what was said. The language model writes each one, and it is kept only if its events support it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seenit.models.protocols import LanguageModel
from seenit.observations import SPEAKER, Fact
from seenit.prompting import one_line, prompt
from seenit.store.memories import StoredMemory
from seenit.words import terms

# Of 14 statements worth keeping the lowest scored 0.33; of 14 pieces of small talk, 11 scored under 0.3.
LEAST_WORTH = 0.3
LEAST_SUPPORT = 0.8
LEAST_WORDS, MOST_CHARACTERS = 3, 600

# A small model writes better about a name than about a placeholder. The first one absent from the text is used.
_ALIASES = ("Alex", "Robin", "Casey", "Morgan")
_POINTS_BACK = re.compile(r"\W*(?:\w+,? )?(?:he|she|it|they|that|his|her|its|their)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|neither|cannot)\b|n['’]t\b", re.IGNORECASE)
_GUESSED_PRONOUNS = {"he": SPEAKER, "she": SPEAKER, "him": "them", "his": "their", "himself": "themselves"}


@dataclass(frozen=True)
class Statement:
    text: str
    own_from: int
    """Where its own sentence starts, if the one before was added."""
    cites: tuple[int, ...]
    speaker: str


def statements(events: Sequence[StoredMemory], speakers: dict[int, int]) -> list[Statement]:
    """The events of a clip that might state a fact. One that points back comes with the speaker's sentence before."""
    found = []
    for before, event in zip([None, *events], events, strict=False):
        unfinished_or_asking = event.text.endswith(("?", "...", "…"))
        if unfinished_or_asking or len(terms(event.text)) < LEAST_WORDS or len(event.text) > MOST_CHARACTERS:
            continue
        cited = [event]
        if before and _POINTS_BACK.match(event.text) and speakers.get(before.id) == speakers.get(event.id):
            cited = [before, event] if len(before.text) <= MOST_CHARACTERS else cited
        text = one_line(" ".join(each.text for each in cited))
        if alias := next((alias for alias in _ALIASES if alias not in text), None):
            found.append(
                Statement(text, len(text) - len(one_line(event.text)), tuple(each.id for each in cited), alias)
            )
    return found


def draw(model: LanguageModel, said: Sequence[Statement]) -> list[Fact]:
    said = [each for each in said if model.reads(each.text)]
    worth = model.prefers([prompt(__file__, "worth", text=each.text) for each in said], "fact", "greeting")
    said = [each for each, chance in zip(said, worth, strict=True) if chance >= LEAST_WORTH]
    replies = model.complete([prompt(__file__, "draw", speaker=each.speaker, text=each.text) for each in said])
    drafts = [
        (each, draft)
        for each, reply in zip(said, replies, strict=True)
        if _grounded(draft := one_line(reply).replace("<", "‹"), each)
    ]
    checks = [prompt(__file__, "check", speaker=each.speaker, text=each.text, fact=draft) for each, draft in drafts]
    return [
        Fact(_about_the_speaker(draft, each), not _NEGATION.search(draft), each.cites)
        for (each, draft), support in zip(drafts, model.prefers(checks, "yes", "no"), strict=True)
        if support >= LEAST_SUPPORT
    ]


def _grounded(draft: str, statement: Statement) -> bool:
    """A whole sentence made of the statement's words. It may add one, such as "thinks", but no number or negation."""
    words, said = terms(draft), terms(f"{statement.speaker} {statement.text}")
    stems = {word[:4] for word in said}
    added = [word for word in words if len(word) > 3 and word[:4] not in stems]
    # Given two sentences, the model may restate the first and leave out the one that matters.
    new = {word[:4] for word in terms(statement.text[statement.own_from :]) if len(word) > 2}
    new -= {word[:4] for word in terms(statement.text[: statement.own_from])}
    return (
        draft.endswith((".", "!", "。"))
        and not draft.startswith(f"{statement.speaker}:")
        and len(added) <= 1
        and bool(_NEGATION.search(draft)) == bool(_NEGATION.search(statement.text[statement.own_from :]))
        and all(word in said for word in words if word.isdigit())
        and sum(word[:4] in new for word in set(words)) >= min(2, len(new) - 1)
    )


def _about_the_speaker(draft: str, statement: Statement) -> str:
    text = re.sub(rf"\b{statement.speaker}\b", SPEAKER, draft)
    if SPEAKER not in text or set(terms(statement.text)) & {*_GUESSED_PRONOUNS, "her"}:
        return text
    # The model guesses a gender from the alias.
    return re.sub(r"\w+", lambda word: _GUESSED_PRONOUNS.get(word[0].lower(), word[0]), text)
