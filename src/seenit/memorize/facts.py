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
from seenit.meaning.substance import wordlist
from seenit.memorize.completing import is_a_bare_reply, with_questions, with_referents, without_the_listener
from seenit.memorize.drafts import Draft, Line, draft_of
from seenit.memorize.worth import SOMEONE, Worth
from seenit.observations import SPEAKER, Fact
from seenit.words import terms

# Each points at something that is not in the sentence: a thing at hand, a place, a picture that is being shown.
_DANGLES = re.compile(
    r"\b(?:this|these|those)\b(?! (?:morning|afternoon|evening|days|week|month|year|summer|winter|house|office|room))"
    r"|\bthat (?:pic|photo|one|first)|\b(?:the|an?) (?:photo|pic)(?:ture)?\b|\bsomething (?:new|that|cool)\b"
    r"|(?<!\bis)(?<!\bwas) there(?=[.,!]|$| in\b)|^(?:It was an?|Been|Let|Which|Look|Check|See|Come|An? photo)\b"
)
_REMARK = re.compile(r",? (?:so|and|but|because|since) [^,]*\b(?:this|these|those|there)\b.*")
_JUDGES = re.compile(r"^(?!I\b|My\b)(?:\S+ ){1,5}(?:is|was|are|were)(?: \w+){1,3}\W*$")
_NO_SUBJECT = re.compile(r"(?:Since|\w{3,}ing) ")


def draw(judge: Judge, worth: Worth, said: Sequence[Line]) -> list[Fact]:
    drafts = [draft for line in said if judge.model.reads(line.text) and (draft := draft_of(line))]
    replies = [draft for draft in drafts if is_a_bare_reply(draft)]
    whole = [draft for draft in drafts if draft not in replies and content(draft.text)]
    whole = [draft for draft in with_referents(judge, whole) if without_the_listener(draft)]
    drafts = [draft for draft in drafts if draft in whole] + with_questions(judge, replies)
    for draft in drafts:
        draft.text = _REMARK.sub("", draft.text)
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
    dangles = _DANGLES.search(text)
    subjectless = _NO_SUBJECT.match(text) and not grammar.is_clause(
        text.partition(",")[2] if text.startswith("Since") else text
    )
    only_praise = _JUDGES.search(text) and wordlist("courtesy").intersection(terms(text)[-1:])
    enough = len(terms(text)) >= (2 if FIRST_PERSON.match(text) else 3)
    return enough and not (dangles or subjectless or only_praise)


def _standing_alone(draft: Draft) -> str:
    text = third_person(with_dates(draft.text, draft.line.event.at), draft.alias)
    text = re.sub(rf"\b{draft.alias}\b", SPEAKER, grammar.capitalized(text))
    return text.rstrip("!.,") + "." if text.isascii() and not text.endswith(".'") else text


def _cited(draft: Draft) -> tuple[int, ...]:
    return tuple(dict.fromkeys(line.event.id for line in [*draft.cites, *draft.line.begun, draft.line]))
