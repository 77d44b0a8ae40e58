"""Facts from what was said.

Code rewrites a sentence to stand alone, which keeps it to its own words. The language model decides whether it is worth
keeping, says what a pronoun stands for, and writes only what code cannot; that is then checked against the events.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from seenit.meaning import grammar
from seenit.meaning.dating import with_dates
from seenit.meaning.grammar import NEGATION, SECOND_PERSON, content, third_person
from seenit.meaning.judge import Judge
from seenit.memorize.worth import SOMEONE, Worth
from seenit.observations import SPEAKER, Fact
from seenit.prompting import one_line
from seenit.store.memories import StoredMemory
from seenit.words import terms

MOST_CHARACTERS, MOST_SENTENCES_AN_EVENT = 600, 200
SENTENCES_OF_CONTEXT, PAUSE_SECONDS = 3, 3
MOST_WORDS_IN_A_REFERENT = 6

# A small model reads a name better than a placeholder. The first two that are absent from the text are used.
_ALIASES = ("Alex", "Robin", "Casey", "Morgan", "Jordan", "Quinn")
_PRONOUN = re.compile(r"\b(he|she|it|they|him|her|them|his|its|their)\b(['’](?:s|re|ll|ve))?", re.I)
_POINTS_AT_SOMETHING = re.compile(
    r"(?:that|this|these|those|here)\b(?! (?:morning|afternoon|evening|week|month|year))", re.I
)
_CLAUSE_BREAK = re.compile(r", (?=(?:so|but|and|because|if|it|the|I|you)\b)| [-–—] ")
_EMPTY_IT = re.compile(r"It\b(?:['’]s| is| was| will be|(?: \w+)? (?:takes|took))(?: \w+){1,4} (?:to|that|how|when) ")
_DANGLES = re.compile(r"\b(?:this|these|those)(?=[.,!]|$| (?:because|and|but|for|in|after|with|is)\b)|^(?:Let|Which)\b")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|my|to|of|and|or|not|is|am))$")
_LIKEWISE = re.compile(r"(?:me (?:too|neither)|(?:so|neither|nor) (?:do|am|have|can) I|same here)\W*", re.I)
_PROPOSAL = re.compile(r"^Let(?:['’]s| us) (?=.*(?:\d|day\b))")
_RULE = re.compile(r"\byou (?=(?:must|mustn['’]t|have to|are not allowed|aren['’]t allowed)\b)", re.I)


@dataclass(eq=False)
class Line:
    """One sentence of an event."""

    text: str
    event: StoredMemory
    number: int
    speaker: int | None
    before: list["Line"] = field(default_factory=list)
    begun: list["Line"] = field(default_factory=list)
    """Its first parts, where earlier events hold them."""


@dataclass(eq=False)
class _Draft:
    line: Line
    text: str
    """In the first person, until the last step."""
    alias: str
    other: str
    cites: list[Line] = field(default_factory=list)

    def told(self, line: Line) -> str:
        return third_person(line.text, self.alias if line.speaker == self.line.speaker else self.other)


def lines(events: Sequence[StoredMemory], speakers: dict[int, int | None]) -> list[Line]:
    found: list[Line] = []
    for event in events:
        for number, sentence in enumerate(grammar.sentences(event.text)[:MOST_SENTENCES_AN_EVENT]):
            line = Line(sentence, event, number, speakers.get(event.id), found[-SENTENCES_OF_CONTEXT:])
            if found and _runs_on(found[-1], line):
                start = found.pop()
                line = replace(line, text=f"{start.text} {sentence}", before=start.before, begun=[*start.begun, start])
                line.speaker = line.speaker or start.speaker
            if len(line.text) <= MOST_CHARACTERS:
                found.append(line)
    return found


def _runs_on(start: Line, line: Line) -> bool:
    """Subtitles cut a sentence wherever the line is full."""
    capitals = start.text[0].isupper() and line.text[0].islower() and start.text[-1].isalnum()
    soon = start.event.end and line.event.start - start.event.end <= PAUSE_SECONDS
    return bool(soon and line.speaker in (None, start.speaker) and (capitals or _UNFINISHED.search(start.text)))


def draw(judge: Judge, worth: Worth, said: Sequence[Line]) -> list[Fact]:
    drafts = [draft for line in said if judge.model.reads(line.text) and (draft := _draft(line))]
    replies = [draft for draft in drafts if _is_a_bare_reply(draft)]
    whole = [draft for draft in drafts if draft not in replies and content(draft.text)]
    whole = [draft for draft in _with_referents(judge, whole) if _without_the_listener(draft)]
    drafts = [draft for draft in drafts if draft in whole] + _completed(judge, replies)
    texts = {draft: _standing_alone(draft) for draft in drafts if not _DANGLES.search(draft.text)}
    kept = worth.kept(judge, [text.replace(SPEAKER, SOMEONE) for text in texts.values()])
    drafts = [draft for draft, text in texts.items() if text.replace(SPEAKER, SOMEONE) in kept]
    real, places = judge.real(draft.text for draft in drafts), {line: number for number, line in enumerate(said)}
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


def _draft(line: Line) -> _Draft | None:
    quoted = grammar.quotation(line.text, line.before[-1].text if line.before else "") is not None
    if quoted or _UNFINISHED.search(line.text) or line.event.extra.get("language") not in (None, "en", "english"):
        return None
    if line.text.endswith(("?", "？", "...", "…")):
        return None
    context = " ".join(each.text for each in [*line.before, line])
    aliases = [alias for alias in _ALIASES if alias not in context]
    echoed = [each for each in line.before[-1:] if _LIKEWISE.fullmatch(line.text) and re.match(r"I\b[^,]*$", each.text)]
    text = grammar.without_filler(_without_own_name(next(iter(echoed), line)).replace("<", "‹"))
    if len(aliases) < 2 or _POINTS_AT_SOMETHING.match(text):
        return None
    return _Draft(line, _PROPOSAL.sub("We will ", text), aliases[0], aliases[1], echoed)


def _without_own_name(line: Line) -> str:
    """The name goes to the person, so of "I'm Nora, the cook" the fact is "I am the cook"."""
    text = one_line(line.text)
    for name in (re.escape(each["name"]) for each in line.event.extra.get("names", ()) if each["use"] == "own"):
        text = re.sub(
            rf"(?:I['’]m|I am|[Mm]y name(?:['’]s| is)) {name}(?:, (?=the |an? )())?\b(?:,? and |[.,!] ?)?",
            lambda found: "I am " * (found[1] is not None),
            text,
        )
    return text


def _is_a_bare_reply(draft: _Draft) -> bool:
    asked = draft.line.before[-1] if draft.line.before else None
    elliptical = not grammar.is_clause(draft.text) or re.match(
        rf"I (?:{grammar.AUXILIARIES})(?:n['’]t)?[,.!]", draft.text
    )
    by_another = asked and (asked.speaker is None or asked.speaker != draft.line.speaker)
    return bool(asked and asked.text.endswith("?") and by_another and elliptical)


def _completed(judge: Judge, replies: list[_Draft]) -> list[_Draft]:
    """The question "Where is the key?" and the reply "In the vase" make one fact."""
    rows = [{"question": _asked_of(draft), "reply": third_person(draft.line.text, draft.alias)} for draft in replies]
    written = {}
    for draft, row, text in zip(replies, rows, judge.write("reply", rows), strict=True):
        in_their_words = content(text) <= content(" ".join(row.values())) and content(text) & content(row["question"])
        answers = content(text) & content(row["reply"]) - content(draft.alias) or not content(draft.text)
        same_polarity = bool(NEGATION.search(text)) == bool(NEGATION.search(row["reply"]))
        if in_their_words and answers and same_polarity and text.endswith(".") and draft.other not in text:
            draft.text, draft.cites = grammar.capitalized(text), draft.line.before[-1:]
            written[draft] = (f"Question: {row['question']} Answer: {row['reply']}", text)
    return [
        draft
        for draft, implied in zip(written, judge.implies(list(written.values())), strict=True)
        if implied and not _PRONOUN.match(draft.text) and not SECOND_PERSON.search(draft.text)
    ]


def _asked_of(draft: _Draft) -> str:
    question = re.sub(r"\byour\b", f"{draft.alias}'s", draft.told(draft.line.before[-1]))
    return re.sub(r"\byou\b", draft.alias, question)


def _with_referents(judge: Judge, drafts: list[_Draft]) -> list[_Draft]:
    """Each first pronoun gives way to what it stands for. A draft in which that cannot be found is dropped."""
    pointing = {draft: pronoun for draft in drafts if (pronoun := _pointing_back(draft.text))}
    rows = [
        {
            "text": " ".join([*map(draft.told, draft.line.before), third_person(draft.text, draft.alias)]),
            "pronoun": pronoun[1],
        }
        for draft, pronoun in pointing.items()
    ]
    referents = zip(pointing.items(), judge.write("referent", rows), strict=True)
    dangling = {draft for (draft, pronoun), referent in referents if not _put_in(draft, pronoun, referent)}
    return [draft for draft in drafts if draft not in dangling]


def _pointing_back(text: str) -> re.Match[str] | None:
    """One in a later clause stands for something in its own sentence, and that of "it takes time to" for nothing."""
    pronoun = _PRONOUN.search(text)
    return None if not pronoun or _CLAUSE_BREAK.search(text[: pronoun.end()]) or _EMPTY_IT.match(text) else pronoun


def _agrees(pronoun: str, referent: str) -> bool:
    plural = " and " in referent or bool(re.search(r"[^s'’]s\b|people|children", referent.split(" of ")[0].split()[-1]))
    return plural if pronoun in ("they", "them") else not (plural and pronoun == "it")


def _put_in(draft: _Draft, pronoun: re.Match[str], referent: str) -> bool:
    before, after = draft.text[: pronoun.start()], draft.text[pronoun.end() :]
    wanted = content(referent) - content(draft.alias)
    if len(content(before)) > 1 and (wanted <= content(before) or before.endswith((" and ", " but "))):
        return True  # It stands for something in its own sentence.
    source = next((line for line in reversed(draft.line.before) if wanted <= content(line.text)), None)
    if not (wanted and source) or len(terms(referent)) > MOST_WORDS_IN_A_REFERENT or _PRONOUN.search(referent):
        return False
    word = pronoun[1].lower()
    if draft.other in referent or grammar.quotation(source.text) is not None or not _agrees(word, referent):
        return False
    owns = word in ("his", "its", "their") or (
        word == "her" and not grammar.FUNCTION_WORDS.issuperset(terms(after)[:1])
    )
    referent = re.sub(r"^(?:[Aa]n?|The) ", "the ", referent.rstrip(".").replace(f"{draft.alias}'s", "my"))
    verb = {"s": "'s", "re": " are", "ll": " will", "ve": " have"}.get((pronoun[2] or " ")[1:], "'s" * owns)
    if verb == "'s" and not owns:
        verb = " has" if re.match(r" (?:been|got|had)\b", after) else " is"
    draft.text, draft.cites = grammar.capitalized(before + referent + verb + after), [source]
    return True


def _without_the_listener(draft: _Draft) -> bool:
    """Who "you" is goes unrecorded, so those clauses are left out. False if too little remains."""
    draft.text = _RULE.sub("people ", draft.text)
    if SECOND_PERSON.search(draft.text):
        clauses = _CLAUSE_BREAK.split(draft.text)
        kept = next(
            (clause for clause in clauses if not SECOND_PERSON.search(clause) and grammar.is_clause(clause)), ""
        )
        draft.text = "" if _PRONOUN.match(kept) or clauses[0].startswith("If") else grammar.without_filler(kept)
    return bool(content(draft.text)) and not _POINTS_AT_SOMETHING.match(draft.text)


def _standing_alone(draft: _Draft) -> str:
    text = third_person(with_dates(draft.text, draft.line.event.at), draft.alias)
    text = re.sub(rf"\b{draft.alias}\b", SPEAKER, grammar.capitalized(text))
    return text.rstrip("!.,") + "." if text.isascii() else text


def _cited(draft: _Draft) -> tuple[int, ...]:
    return tuple(dict.fromkeys(line.event.id for line in [*draft.cites, *draft.line.begun, draft.line]))
