"""How new facts bear on those already known. Code picks a few pairs for each, and the language model judges them."""

import re
from collections.abc import Callable, Iterator, Sequence

from seenit.meaning.dating import without_dates
from seenit.meaning.grammar import content
from seenit.meaning.judge import Judge
from seenit.memorize.pairs import Known, may_conflict, may_repeat, one_matter, one_word_apart, same_words, worded
from seenit.observations import SLOT, SPEAKER
from seenit.people.name_votes import is_placeholder
from seenit.recall.view import View
from seenit.store.embeddings import Space
from seenit.store.facts import Edge
from seenit.store.memories import StoredMemory
from seenit.store.scope import Scope
from seenit.words import terms, whole

# These bound the work for one fact, however much is known.
LOOKED_UP_A_WORD, LOOKED_UP_A_PERSON, WORDS_LOOKED_UP = 50, 200, 12
NEAREST, LATEST, JUST_BEFORE, DISTANT = 3, 2, 2, 2
CAUSE_SECONDS, DISTANT_SECONDS = 180, 2 * 86_400
# The chance from which there is an edge. About half of those over the middle one are right.
LEAST_STATED_CAUSE, LEAST_CAUSE, LEAST_DISTANT_CAUSE = 0.2, 0.66, 0.75


class Relating:
    def __init__(self, view: View, space: Space, new: Sequence[StoredMemory], reads: Callable[[str], bool]) -> None:
        """Reads all that the judging needs, so that no transaction is open while a model runs.

        Of facts in a language that the judge cannot read, only repeats in the same words are found.
        """
        self._view, self._space, self._reads = view, space, reads
        self._known: dict[int, Known] = {}
        self._new = self._read(new)
        self._alike = {fact: self._alike_to(fact) for fact in self._new}
        self._earlier = {fact: self._said_before(fact) for fact in self._new if self._legible(fact)}

    def judged(self, judge: Callable[[], Judge]) -> tuple[dict[int, int], list[Edge]]:
        """The claim of each new fact, and the new edges."""
        same = {(fact, other) for fact in self._new for other in self._alike[fact] if same_words(fact, other)}
        asked = judge() if self._earlier else None
        same |= self._paraphrases(asked, {fact for fact, _ in same}) if asked else set()
        for fact in self._new:
            fact.claim = next((other.claim for other in self._alike[fact] if (fact, other) in same), fact.claim)
        edges = [*self._conflicts(asked), *self._causes(asked)] if asked else []
        return {fact.stored.id: fact.claim for fact in self._new}, edges

    def _legible(self, *facts: Known) -> bool:
        return all(self._reads(fact.stored.language) for fact in facts)

    def _paraphrases(self, judge: Judge, settled: set[Known]) -> set[tuple[Known, Known]]:
        pairs = [
            (fact, other)
            for fact in self._new
            for other in self._alike[fact]
            if fact not in settled and self._legible(fact, other) and may_repeat(fact, other)
        ]
        for _ in range(2):  # Each must imply the other, or folding them into one would lose something.
            implied = judge.implies([worded(*pair, as_one=True) for pair in pairs])
            pairs = [(other, fact) for (fact, other), holds in zip(pairs, implied, strict=True) if holds]
        return set(pairs)

    def _conflicts(self, judge: Judge) -> Iterator[Edge]:
        asked = [
            (old, new, as_one)
            for fact in self._new
            for old, new in (
                (other, fact) if other.order < fact.order else (fact, other) for other in self._alike[fact]
            )
            if old.claim != new.claim and self._legible(old, new) and may_conflict(old, new)
            for as_one in self._readings(old, new)
        ]
        kinds = judge.conflicts(
            [worded(old, new, as_one=as_one) for old, new, as_one in asked],
            [as_one and one_matter(old, new) for old, new, as_one in asked],
        )
        for (old, new, as_one), kind in zip(asked, kinds, strict=True):
            near_miss = one_word_apart(*worded(old, new, as_one=as_one))  # No room is left in it to report a change.
            if kind or near_miss:
                yield Edge(
                    new.stored.id,
                    old.stored.id,
                    kind if kind and not near_miss else "contradicts",
                    new.stored.at,
                    1 if kind else near_miss,
                    as_one,
                )

    def _readings(self, fact: Known, other: Known) -> list[bool]:
        """Whether to read two facts as one person's, as they stand, or both: a nameless voice may yet be merged."""
        if SPEAKER not in fact.stored.text or SPEAKER not in other.stored.text:
            return [False]
        if fact.subject == other.subject:
            return [True]
        names = [each.subject and self._view.roster.name(each.subject) for each in (fact, other)]
        as_one = [] if all(name and not is_placeholder(name) for name in names) else [True]
        # One person's key says nothing of another's.
        return as_one if fact.is_of_their_own and other.is_of_their_own else [*as_one, False]

    def _causes(self, judge: Judge) -> Iterator[Edge]:
        """A cause may be told just before its effect or just after it, or hours before. The likeliest is kept."""
        asked: dict[Known, dict[tuple[Known, Known], float]] = {}
        for fact, (near, far) in self._earlier.items():
            least = {pair: LEAST_CAUSE for other in near for pair in ((fact, other), (other, fact))}
            least |= {(other, fact): LEAST_DISTANT_CAUSE for other in far}
            least |= {(other, fact): LEAST_STATED_CAUSE for other in near[-1:] if fact.stored.extra["follows"]}
            asked[fact] = {pair: bar for pair, bar in least.items() if pair[0].claim != pair[1].claim}
        bars = {pair: bar for tried in asked.values() for pair, bar in tried.items()}
        chances = dict(zip(bars, judge.causes([worded(*pair) for pair in bars], list(bars.values())), strict=True))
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
            (other for other in found[NEAREST:] if fact.topic & other.topic or one_matter(fact, other)),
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
        earlier = list(filter(self._legible, earlier))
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
        ids, vectors = view.store.embeddings.get(self._space, unread)
        for fact, hit, vector in zip(ids, view.hits([unread[each] for each in ids]), vectors, strict=True):
            claim, text = view.claims[fact], without_dates(SLOT.sub("", unread[fact].text))
            words = content(text) - content(" ".join(map(view.roster.label, hit.people)))
            first = claim.statements[0]
            anonymous = unread[fact].text.replace(SPEAKER, "Alex")
            if unread[fact].written:
                anonymous = re.sub(whole([view.roster.label(claim.subject)]), "Alex", hit.text)
            self._known[fact] = Known(
                unread[fact], hit, anonymous, vector, first.claim, claim.subject, first.affirmed, words
            )
        return [self._known[fact.id] for fact in facts if fact.id in self._known]
