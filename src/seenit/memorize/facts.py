"""Facts from what was said. The language model writes each one, and it is kept only if its events support it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seenit.memorize.grounding import NEGATION, POINTS_BACK, is_grounded
from seenit.models.protocols import LanguageModel
from seenit.observations import SPEAKER, Fact
from seenit.prompting import one_line, prompt
from seenit.store.memories import StoredMemory
from seenit.words import terms

# Of 14 statements worth keeping the lowest scored 0.33; of 14 pieces of small talk, 11 scored under 0.3.
LEAST_WORTH = 0.3
LEAST_SUPPORT = 0.8
LEAST_WORDS, MOST_CHARACTERS = 3, 600

# One prompt keeps closer to what was said, but only copies a sentence of more words than this.
LONG_SENTENCE = 20
# A small model writes better about a name than about a placeholder. The first one absent from the text is used.
_ALIASES = ("Alex", "Robin", "Casey", "Morgan")
_GUESSED_PRONOUNS = {"he": SPEAKER, "she": SPEAKER, "him": "them", "his": "their", "himself": "themselves"}


@dataclass(frozen=True)
class Statement:
    sentence: str
    cites: tuple[int, ...]
    speaker: str
    before: str = ""
    """The speaker's sentence before, where this one points back to it."""

    @property
    def text(self) -> str:
        return f"{self.before} {self.sentence}".strip()


def statements(events: Sequence[StoredMemory], speakers: dict[int, int | None]) -> list[Statement]:
    """The events of a clip that might state a fact."""
    found = []
    for before, event in zip([None, *events], events, strict=False):
        unfinished_or_asking = event.text.endswith(("?", "...", "…"))
        if unfinished_or_asking or len(event.text) > MOST_CHARACTERS or len(terms(event.text)) < LEAST_WORDS:
            continue
        context, cites = "", [event.id]
        if before and POINTS_BACK.match(event.text) and speakers.get(before.id) == speakers.get(event.id):
            context, cites = one_line(before.text[-MOST_CHARACTERS:]), [before.id, event.id]
        if alias := next((alias for alias in _ALIASES if alias not in context + event.text), None):
            found.append(Statement(one_line(event.text), tuple(cites), alias, context))
    return found


def draw(model: LanguageModel, said: Sequence[Statement]) -> list[Fact]:
    said = [each for each in said if model.reads(each.text)]
    worth = model.prefers([prompt(__file__, "worth", text=each.text) for each in said], "fact", "greeting")
    said = [each for each, chance in zip(said, worth, strict=True) if chance >= LEAST_WORTH]
    drafts: dict[Statement, str] = {}
    for attempt in range(2):
        asked = {each: names[attempt] for each in said if each not in drafts and len(names := _prompts(each)) > attempt}
        replies = model.complete([prompt(__file__, name, speaker=s.speaker, text=s.text) for s, name in asked.items()])
        for each, reply in zip(asked, replies, strict=True):
            if is_grounded(draft := one_line(reply).replace("<", "‹"), each.speaker, each.sentence, each.before):
                drafts[each] = draft
    checks = [prompt(__file__, "check", speaker=s.speaker, text=s.text, fact=draft) for s, draft in drafts.items()]
    return [
        Fact(_about_the_speaker(draft, each), not NEGATION.search(draft), each.cites)
        for (each, draft), support in zip(drafts.items(), model.prefers(checks, "yes", "no"), strict=True)
        if support >= LEAST_SUPPORT
    ]


def _prompts(statement: Statement) -> tuple[str, ...]:
    return ("summarize",) if len(statement.text.split()) > LONG_SENTENCE else ("restate", "summarize")


def _about_the_speaker(draft: str, statement: Statement) -> str:
    text = re.sub(rf"\b{statement.speaker}\b", SPEAKER, draft)
    if SPEAKER not in text or set(terms(statement.text)) & {*_GUESSED_PRONOUNS, "her"}:
        return text
    # The model guesses a gender from the alias.
    return re.sub(r"\w+", lambda word: _GUESSED_PRONOUNS.get(word[0].lower(), word[0]), text)
