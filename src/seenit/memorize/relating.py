"""How new facts bear on those already known. Code picks a few pairs for each, and the language model judges them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from seenit.arrays import Floats
from seenit.dates import periods
from seenit.meaning.grammar import FUNCTION_WORDS, NEGATION, content, is_in_the_past
from seenit.meaning.judge import Judge
from seenit.observations import SPEAKER
from seenit.people.name_votes import is_placeholder
from seenit.recall.view import View
from seenit.results import Hit
from seenit.store.facts import PERHAPS_MISHEARD, Edge
from seenit.store.memories import Scope, StoredMemory
from seenit.words import terms

# These bound the work for one fact, however much is known.
LOOKED_UP_A_WORD, LOOKED_UP_A_PERSON, WORDS_LOOKED_UP = 50, 200, 12
NEAREST, LATEST, JUST_BEFORE, DISTANT = 3, 2, 2, 2
BREATH_SECONDS, CAUSE_SECONDS, DISTANT_SECONDS = 15, 180, 2 * 86_400
# The chance from which there is an edge. About half of those over the middle one are right.
LEAST_STATED_CAUSE, LEAST_CAUSE, LEAST_DISTANT_CAUSE = 0.3, 0.66, 0.75
# Two words this alike in spelling may be one word, misheard.
LEAST_SOUND_ALIKE = 0.5
# A paraphrase keeps at least this share of the words that carry meaning, or else has a vector as close as this.
REPEATED_SHARE, REPEATED_COSINE = 0.5, 0.94

_ADDS = re.compile(r"\b(?:also|another|as well|too(?=\W*$))\b")
_NAMED_OR_NUMBERED = re.compile(r"\b(?:is|are)(?: called| named)? (?:[A-Z]\w+|\d+)\.$")
_NOUN_PHRASE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?)|['’]s)((?: [\w-]+){1,3})")


@dataclass(eq=False)
class Known:
    stored: StoredMemory
    hit: Hit
    vector: Floats
    claim: int
    subject: int | None
    affirmed: bool
    words: set[str]
    """The stems of what it says, without the names of people or its dates."""

    @property
    def order(self) -> tuple[float, int]:
        return self.stored.at, self.stored.id

    @property
    def anonymous(self) -> str:
        return self.stored.text.replace(SPEAKER, "Alex")

    @cached_property
    def dates(self) -> set[float]:
        return {period.after for period in periods(self.stored.text, self.stored.at)}

    @cached_property
    def happened(self) -> bool:
        return bool(is_in_the_past(self.hit.text))

    @cached_property
    def topic(self) -> set[str]:
        """Its first noun phrase: the key, in "Ben put the key in the drawer"."""
        words = terms(found[1]) if (found := _NOUN_PHRASE.search(self.hit.text)) else []
        ends = (number for number, word in enumerate(words) if word in FUNCTION_WORDS)
        return content(" ".join(words[: next(ends, None)]))


class Relating:
    def __init__(self, view: View, model: str, new: Sequence[StoredMemory]) -> None:
        """Reads all that the judging needs, so that no transaction is open while a model runs."""
        self._view, self._model = view, model
        self._known: dict[int, Known] = {}
        self._new = self._read(new)
        self._alike = {fact: self._alike_to(fact) for fact in self._new}
        self._earlier = {fact: self._said_before(fact) for fact in self._new}

    def judged(self, judge: Judge) -> tuple[dict[int, int], list[Edge]]:
        """The claim of each new fact, and the new edges."""
        self._join_repeats(judge)
        return {fact.stored.id: fact.claim for fact in self._new}, [*self._conflicts(judge), *self._causes(judge)]

    def _join_repeats(self, judge: Judge) -> None:
        same = {(fact, other) for fact in self._new for other in self._alike[fact] if _same_words(fact, other)}
        settled = {fact for fact, _ in same}
        pairs = [
            (fact, other)
            for fact in self._new
            for other in self._alike[fact]
            if fact not in settled and _may_repeat(fact, other)
        ]
        for _ in range(2):  # Each must imply the other, or folding them into one would lose something.
            implied = judge.implies([_worded(*pair, as_one=True) for pair in pairs])
            pairs = [(other, fact) for (fact, other), holds in zip(pairs, implied, strict=True) if holds]
        same.update(pairs)
        for fact in self._new:
            fact.claim = next((other.claim for other in self._alike[fact] if (fact, other) in same), fact.claim)

    def _conflicts(self, judge: Judge) -> Iterator[Edge]:
        asked = [
            (old, new, as_one)
            for fact in self._new
            for old, new in (
                (other, fact) if other.order < fact.order else (fact, other) for other in self._alike[fact]
            )
            if old.claim != new.claim and _may_conflict(old, new)
            for as_one in self._readings(old, new)
        ]
        kinds = judge.conflicts(
            [_worded(old, new, as_one=as_one) for old, new, as_one in asked],
            [as_one and _one_matter(old, new) for old, new, as_one in asked],
        )
        for (old, new, as_one), kind in zip(asked, kinds, strict=True):
            if weight := 1 if kind else _one_word_apart(*_worded(old, new, as_one=as_one)):
                yield Edge(new.stored.id, old.stored.id, kind or "contradicts", new.stored.at, weight, as_one)

    def _readings(self, fact: Known, other: Known) -> list[bool]:
        """Whether to read two facts as one person's, as they stand, or both: a nameless voice may yet be merged."""
        if SPEAKER not in fact.stored.text or SPEAKER not in other.stored.text:
            return [False]
        if fact.subject == other.subject:
            return [True]
        names = [each.subject and self._view.roster.name(each.subject) for each in (fact, other)]
        return [False] if all(name and not is_placeholder(name) for name in names) else [True, False]

    def _causes(self, judge: Judge) -> Iterator[Edge]:
        """A cause may be told just before its effect or just after it, or hours before. The likeliest is kept."""
        asked: dict[Known, dict[tuple[Known, Known], float]] = {}
        for fact, (near, far) in self._earlier.items():
            least = {pair: LEAST_CAUSE for other in near for pair in ((fact, other), (other, fact))}
            least |= {(other, fact): LEAST_DISTANT_CAUSE for other in far}
            least |= {(other, fact): LEAST_STATED_CAUSE for other in near[-1:] if fact.stored.extra["follows"]}
            asked[fact] = {pair: bar for pair, bar in least.items() if pair[0].claim != pair[1].claim}
        bars = {pair: bar for tried in asked.values() for pair, bar in tried.items()}
        chances = dict(zip(bars, judge.causes([_worded(*pair) for pair in bars], list(bars.values())), strict=True))
        for fact, tried in asked.items():
            if tried and chances[best := max(tried, key=lambda pair: chances[pair] and chances[pair] - tried[pair])]:
                yield Edge(best[0].stored.id, best[1].stored.id, "causes", fact.stored.at, chances[best])

    def _alike_to(self, fact: Known) -> list[Known]:
        """A few facts on the same matter, each claim once: the nearest in meaning, and the latest."""
        store = self._view.store
        words = [word for word in terms(fact.stored.text) if content(word) & fact.words][:WORDS_LOOKED_UP]
        ids = {each for word in words for each in store.facts.holding(word, LOOKED_UP_A_WORD)}
        if fact.subject:
            theirs = Scope(self._view.roster.entities_of([fact.subject]))
            ids.update(each.id for each in store.memories.facts(theirs, latest=LOOKED_UP_A_PERSON))
        self._read(store.memories.get(ids - self._known.keys()))
        found = [self._known[each] for each in sorted(ids) if each < fact.stored.id and each in self._known]
        latest = {(other.stored.text, other.subject): other for other in found if self._same_matter(fact, other)}
        found = sorted(latest.values(), key=lambda other: (-float(fact.vector @ other.vector), -other.stored.id))
        sharing = sorted(
            (other for other in found[NEAREST:] if fact.topic & other.topic or _one_matter(fact, other)),
            key=lambda each: each.order,
        )
        return found[:NEAREST] + sharing[-LATEST:]

    def _same_matter(self, fact: Known, other: Known) -> bool:
        one_person = fact.subject is not None and fact.subject == other.subject
        one_thing = fact.topic & other.words and other.topic & fact.words
        return bool(
            one_person
            or one_thing
            or (fact.words & other.words and (True in self._readings(fact, other) or fact.words == other.words))
        )

    def _said_before(self, fact: Known) -> tuple[list[Known], list[Known]]:
        """The facts just before it, and of the happenings in the days before, the nearest in meaning."""
        at = fact.stored.at
        recent = self._view.store.memories.facts(
            Scope(after=at - DISTANT_SECONDS, before=at + 1e-3), latest=LOOKED_UP_A_PERSON
        )
        earlier = self._read([each for each in recent if (each.at, each.id) < fact.order][-LOOKED_UP_A_WORD:])
        near = [
            each
            for each in earlier
            if each.stored.source == fact.stored.source and at - each.stored.at <= CAUSE_SECONDS
        ][-JUST_BEFORE:]
        far = [each for each in earlier if each not in near and each.happened and fact.happened]
        return near, sorted(far, key=lambda other: -float(fact.vector @ other.vector))[:DISTANT]

    def _read(self, facts: Sequence[StoredMemory]) -> list[Known]:
        """Those that another text model embedded cannot be compared, and are left out."""
        view, unread = self._view, {fact.id: fact for fact in facts if fact.id not in self._known}
        ids, vectors, _ = view.store.memories.vectors(self._model, unread)
        for fact, hit, vector in zip(ids, view.hits([unread[each] for each in ids]), vectors, strict=True):
            claim, text = view.claims[fact], unread[fact].text.replace(SPEAKER, "")
            for period in reversed(periods(text, hit.at.timestamp())):
                text = text[: period.start] + text[period.end :]
            words = content(text) - content(" ".join(map(view.roster.label, hit.people)))
            first = claim.statements[0]
            self._known[fact] = Known(unread[fact], hit, vector, first.claim, claim.subject, first.affirmed, words)
        return [self._known[fact.id] for fact in facts if fact.id in self._known]


def _worded(one: Known, other: Known, *, as_one: bool = False) -> tuple[str, str]:
    as_one = as_one and SPEAKER in one.stored.text and SPEAKER in other.stored.text
    return (one.anonymous, other.anonymous) if as_one else (one.hit.text, other.hit.text)


def _same_words(one: Known, other: Known) -> bool:
    return len({tuple(terms(text)) for text in _worded(one, other, as_one=True)}) == 1


def _may_repeat(one: Known, other: Known) -> bool:
    close = len(one.words & other.words) >= REPEATED_SHARE * len(one.words | other.words)
    alike = close or float(one.vector @ other.vector) >= REPEATED_COSINE
    return alike and one.affirmed == other.affirmed and one.dates == other.dates


def _in_one_breath(one: Known, other: Known) -> bool:
    """Typed items may share a time without belonging together."""
    recorded = one.stored.end and one.hit.speaker == other.hit.speaker and one.stored.source == other.stored.source
    soon = recorded and abs(one.stored.at - other.stored.at) <= BREATH_SECONDS
    return bool(soon or one.stored.extra["stated_in"] == other.stored.extra["stated_in"])


def _one_matter(one: Known, other: Known) -> bool:
    """Said in one breath, two facts about a job are about the same job."""
    matter = one.stored.extra.get("matter")
    return bool(matter) and matter == other.stored.extra.get("matter") and not _in_one_breath(one, other)


def _one_word_apart(old: str, new: str) -> float:
    """A name or a number can have only one value. Any other word may have been misheard, or may be one more."""
    first, second = terms(old), terms(new)
    changed = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(changed) != 1 or is_in_the_past(old):
        return 0
    if changed[0][0] == first[-1] and _NAMED_OR_NUMBERED.search(old) and _NAMED_OR_NUMBERED.search(new):
        return 1
    return PERHAPS_MISHEARD * (
        SequenceMatcher(None, *changed[0]).ratio() >= LEAST_SOUND_ALIKE
        and changed[0][0] != first[0]
        and not changed[0][0].endswith(("day", "days"))
    )


def _may_conflict(old: Known, new: Known) -> bool:
    """The model is lost in double negatives, and would let swimming on Thursday undo swimming on Monday."""
    if _ADDS.search(new.hit.text) or (NEGATION.search(old.hit.text) and NEGATION.search(new.hit.text)):
        return False
    if old.words.isdisjoint(new.words) and not _one_matter(old, new) and new.happened:
        return False
    if not old.affirmed or _in_one_breath(old, new):  # What follows at once adds detail, unless it corrects.
        return len(old.words & new.words) > len(old.words) / 2
    if old.dates and old.happened:
        again = old.dates != new.dates and (old.words <= new.words or new.words <= old.words)
        return bool(old.topic & new.topic) and not again
    return True
