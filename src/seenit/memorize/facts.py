"""Facts from what was said.

Code rewrites a sentence to stand alone, which keeps it to its own words. Models decide whether it is worth keeping,
say what a pronoun stands for, and write only what code cannot, which is then checked against the events.
"""

import re
from collections.abc import Sequence

from seenit.meaning import grammar
from seenit.meaning.dating import with_dates
from seenit.meaning.grammar import FIRST_PERSON, content, third_person
from seenit.meaning.judge import Judge
from seenit.memorize.completing import is_a_bare_reply, with_questions, with_referents, without_the_listener
from seenit.memorize.drafts import Draft, Line, draft_of
from seenit.memorize.worth import SOMEONE, Worth
from seenit.observations import SPEAKER, Fact
from seenit.words import terms

_DANGLES = re.compile(r"\b(?:this|these|those)(?=[.,!]|$| (?:because|and|but|for|in|after|with|is)\b)|^(?:Let|Which)\b")
# What is being shown is not in the words.
_SHOWS = re.compile(r"^(?:Look|Check|See|Come|An? (?:photo|pic))|\bth(?:is|at) (?:pic|photo|one)")


def draw(judge: Judge, worth: Worth, said: Sequence[Line]) -> list[Fact]:
    drafts = [draft for line in said if judge.model.reads(line.text) and (draft := draft_of(line))]
    replies = [draft for draft in drafts if is_a_bare_reply(draft)]
    whole = [draft for draft in drafts if draft not in replies and content(draft.text)]
    whole = [draft for draft in with_referents(judge, whole) if without_the_listener(draft)]
    drafts = [draft for draft in drafts if draft in whole] + with_questions(judge, replies)
    texts = {draft: _standing_alone(draft) for draft in drafts if _is_whole(draft.text)}
    kept = worth.kept(judge, [text.replace(SPEAKER, SOMEONE) for text in texts.values()])
    drafts = [draft for draft, text in texts.items() if text.replace(SPEAKER, SOMEONE) in kept]
    real = judge.real(
        {draft.text for draft in drafts} - judge.fragments(draft.text for draft in drafts if draft not in replies)
    )
    places = {line: number for number, line in enumerate(said)}
    drafts = sorted((draft for draft in drafts if draft.text in real), key=lambda draft: places[draft.line])
    denials = judge.denials(draft.text for draft in drafts)
    own = [draft for draft in drafts if re.search(r"\bI\b", draft.text)]
    matters = dict(zip(own, judge.sole_matters([(third_person(d.text, d.alias), d.alias) for d in own]), strict=True))
    return [
        Fact(
            texts[draft],
            draft.text not in denials,
            _cited(draft),
            draft.line.number,
            matters.get(draft),
            bool(grammar.CONSEQUENCE.match(draft.line.text)),
        )
        for draft in drafts
    ]


def _is_whole(text: str) -> bool:
    words = len(terms(text))
    return words >= (2 if FIRST_PERSON.match(text) else 3) and not _DANGLES.search(text) and not _SHOWS.search(text)


def _standing_alone(draft: Draft) -> str:
    text = third_person(with_dates(draft.text, draft.line.event.at), draft.alias)
    text = re.sub(rf"\b{draft.alias}\b", SPEAKER, grammar.capitalized(text))
    return text.rstrip("!.,") + "." if text.isascii() else text


def _cited(draft: Draft) -> tuple[int, ...]:
    return tuple(dict.fromkeys(line.event.id for line in [*draft.cites, *draft.line.begun, draft.line]))
