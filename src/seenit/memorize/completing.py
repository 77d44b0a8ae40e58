"""Making a draft whole: with the question that it answers, with what its pronoun means, and without "you"."""

import re

from seenit.meaning import grammar
from seenit.meaning.grammar import NEGATION, SECOND_PERSON, content, third_person
from seenit.meaning.judge import Judge
from seenit.memorize.drafts import POINTS_AT_SOMETHING, Draft
from seenit.words import terms

MOST_WORDS_IN_A_REFERENT = 6
_PRONOUN = re.compile(r"\b(he|she|it|they|him|her|them|his|its|their)\b(['’](?:s|re|ll|ve))?", re.I)
_CLAUSE_BREAK = re.compile(r", (?=(?:so|but|and|because|if|it|the|I|you)\b)| [-–—] ")
_EMPTY_IT = re.compile(
    r"It\b(?:['’]s| is| was| will be|(?: \w+)? (?:takes|took))(?: \w+){1,4} (?:to|that|how|when|(?:not )?\w+ing) "
)
_RULE = re.compile(r"\byou (?=(?:must|mustn['’]t|have to|are not allowed|aren['’]t allowed)\b)", re.I)


def is_a_bare_reply(draft: Draft) -> bool:
    asked = draft.line.before[-1] if draft.line.before else None
    elliptical = not grammar.is_clause(draft.text) or re.match(
        rf"I (?:{grammar.AUXILIARIES})(?:n['’]t)?[,.!]", draft.text
    )
    by_another = asked and (asked.speaker is None or asked.speaker != draft.line.speaker)
    return bool(asked and asked.text.endswith("?") and by_another and elliptical)


def with_questions(judge: Judge, replies: list[Draft]) -> list[Draft]:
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


def _asked_of(draft: Draft) -> str:
    question = re.sub(r"\byour\b", f"{draft.alias}'s", draft.told(draft.line.before[-1]))
    return re.sub(r"\byou\b", draft.alias, question)


def with_referents(judge: Judge, drafts: list[Draft]) -> list[Draft]:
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


def _put_in(draft: Draft, pronoun: re.Match[str], referent: str) -> bool:
    before, after = draft.text[: pronoun.start()], draft.text[pronoun.end() :]
    wanted = content(referent) - content(draft.alias)
    if len(content(before)) > 1 and (wanted <= content(before) or before.endswith((" and ", " but "))):
        return True  # It stands for something in its own sentence.
    source = next((line for line in reversed(draft.line.before) if wanted <= content(line.text)), None)
    if not (wanted and source) or len(terms(referent)) > MOST_WORDS_IN_A_REFERENT or _PRONOUN.search(referent):
        return False
    word = pronoun[1].lower()
    if re.search(rf"(?:^|, ){re.escape(referent)}(?:,|[.!?]*$)", source.text) and source.speaker != draft.line.speaker:
        return False  # That is whom they were speaking to.
    if draft.other in referent or grammar.quotation(source.text) is not None or not _agrees(word, referent):
        return False
    owns = word in ("his", "its", "their") or (
        word == "her" and not grammar.FUNCTION_WORDS.issuperset(terms(after)[:1])
    )
    referent = re.sub(
        r"^(?:[Aa]n?|The|[Tt]h(?:is|at)) ", "the ", referent.rstrip(".").replace(f"{draft.alias}'s", "my")
    )
    verb = {"s": "'s", "re": " are", "ll": " will", "ve": " have"}.get((pronoun[2] or " ")[1:], "'s" * owns)
    if verb == "'s" and not owns:
        verb = " has" if re.match(r" (?:been|got|had)\b", after) else " is"
    draft.text, draft.cites = grammar.capitalized(before + referent + verb + after), [source]
    return True


def without_the_listener(draft: Draft) -> bool:
    """Who "you" is goes unrecorded, so those clauses are left out. False if too little remains."""
    draft.text = _RULE.sub("people ", draft.text)
    if SECOND_PERSON.search(draft.text):
        clauses = _CLAUSE_BREAK.split(draft.text)
        kept = next(
            (clause for clause in clauses if not SECOND_PERSON.search(clause) and grammar.is_clause(clause)), ""
        )
        draft.text = "" if _PRONOUN.match(kept) or clauses[0].startswith("If") else grammar.without_filler(kept)
    return bool(content(draft.text)) and not POINTS_AT_SOMETHING.match(draft.text)
