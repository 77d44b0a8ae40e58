"""Generated households: what eight people say over a week, and questions on it whose answers are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product
from random import Random
from typing import Any, Literal

from seenit.train.practice import words
from seenit.train.practice.words import TRAITS, Trait
from seenit.train.questions import KnownQuestion, Search

Part = Literal["train", "dev", "test"]

PEOPLE, WITH_A_TRAIT, CHANGES, TIES, TASTES = 8, 6, 2, 12, 10
TOLD_BY_ANOTHER = 0.25
# Of every 30 questions.
KINDS = {"recall": 4, "who": 2, "changed": 4, "yes or no": 4, "unknown": 4, "two steps": 9, "three steps": 3}
_NAMES = {"train": slice(60), "dev": slice(60, 80), "test": slice(80, None)}
_SEEN_VALUES, _UNSEEN_VALUES = slice(16), slice(16, None)
_MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def pool(options: list[str], part: Part) -> list[str]:
    """Those of a list in `words` that this part may use."""
    return options[_NAMES[part] if options is words.NAMES else _SEEN_VALUES if part == "train" else _UNSEEN_VALUES]


@dataclass(frozen=True)
class Held:
    """That someone has a trait, with the lines that tell of it. Of two, the second changes the first."""

    who: str
    trait: Trait
    values: tuple[str, ...]
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    """A way to speak of someone, and the searches that tell who it is."""

    who: str
    words: str
    searches: tuple[Search, ...] = ()
    trait: Trait | None = None


class Household:
    def __init__(self, part: Part, number: int) -> None:
        self.name, self._part = f"{part}-{number}", part
        self._random = Random(self.name)
        self._people = self._random.sample(pool(words.NAMES, part), PEOPLE)
        self._said: list[tuple[bool, str, str]] = []
        self._held = [held for trait in TRAITS for held in self._give(trait)]
        pairs = self._random.sample(list(product(self._people, words.TIES)), TIES)
        self._ties = [self._tie(who, tie) for who, tie in pairs]
        pairs = self._random.sample(list(product(self._people, pool(words.FOODS, self._part))), TASTES)
        self._tastes = [self._taste(who, food, likes=bool(place % 2)) for place, (who, food) in enumerate(pairs)]
        for line in words.SMALL_TALK:
            speaker, who = self._random.sample(self._people, 2)
            self._say(speaker, line.format(who=who))
        self._random.shuffle(self._said)

    def items(self) -> list[dict[str, Any]]:
        """As `Memory.remember` takes them, hours apart so that no line is read as the reply to another."""
        said = sorted(self._said, key=lambda each: each[0])
        return [
            {"text": text, "speaker": speaker, "at": _MONDAY + timedelta(hours=2 * place), "source": self.name}
            for place, (_, speaker, text) in enumerate(said)
        ]

    def questions(self, thirties: int) -> list[KnownQuestion]:
        by_kind: dict[str, dict[str, KnownQuestion]] = {kind: {} for kind in KINDS}
        for question in self._every_question():
            by_kind[question.kind][question.question] = question
        return [
            question
            for kind, count in KINDS.items()
            for question in self._random.sample(list(by_kind[kind].values()), min(thirties * count, len(by_kind[kind])))
        ]

    def _say(self, speaker: str, text: str, *, later: bool = False) -> str:
        self._said.append((later, speaker, text))
        return text

    def _other(self, who: str) -> str:
        return self._random.choice([each for each in self._people if each != who])

    def _give(self, trait: Trait) -> Iterator[Held]:
        choose = self._random.choice
        values = self._random.sample(pool(trait.values, self._part), WITH_A_TRAIT + CHANGES)
        for place, who in enumerate(self._random.sample(self._people, WITH_A_TRAIT)):
            told = self._random.random() < TOLD_BY_ANOTHER
            speaker, line = (self._other(who), trait.told) if told else (who, choose(trait.own))
            first = self._say(speaker, line.format(who=who, value=values[place]))
            if trait.changed and place < CHANGES:
                second = self._say(who, choose(trait.changed).format(value=values[~place]), later=True)
                yield Held(who, trait, (values[place], values[~place]), (first, second))
            else:
                yield Held(who, trait, (values[place],), (first,))

    def _tie(self, who: str, tie: str) -> tuple[str, str, str, str]:
        other = self._other(who)
        if self._random.random() < TOLD_BY_ANOTHER:
            return who, tie, other, self._say(other, words.TIE_CLAIMED.format(who=who, tie=tie))
        return who, tie, other, self._say(who, self._random.choice(words.TIES_TOLD).format(other=other, tie=tie))

    def _taste(self, who: str, food: str, *, likes: bool) -> tuple[str, str, bool, str]:
        return who, food, likes, self._say(who, self._random.choice(words.TASTES[likes]).format(food=food))

    def _descriptions(self) -> Iterator[Description]:
        direct = [Description(who, who) for who in self._people]
        for held in self._held:
            holds = held.trait.holds.format(value=held.values[-1])
            search = Search(query=f"Who {holds}?", finds=held.lines[-1:])
            direct.append(Description(held.who, f"the person who {holds}", (search,), held.trait))
        yield from direct
        for first, (who, tie, other, line) in product(direct, self._ties):
            if first.who == who:
                tied = f"the {tie} of {first.words}" if first.searches else f"{who}'s {tie}"
                search = Search(query=f"Who is {who}'s {tie}?", finds=(line,))
                # There are many more of the others, which would crowd these out.
                copies = 1 if first.searches else 3
                yield from [Description(other, tied, (*first.searches, search), first.trait)] * copies

    def _every_question(self) -> Iterator[KnownQuestion]:
        choose, held_by = self._random.choice, {(held.who, held.trait.told): held for held in self._held}
        for described, trait in product(self._descriptions(), TRAITS):
            asked, held = choose(trait.asked), held_by.get((described.who, trait.told))
            question, steps = asked.format(who=described.words), len(described.searches)
            if not held and not steps:
                yield self._known("unknown", question, None)
            elif held and trait is not described.trait:
                kind = ("changed" if held.lines[1:] else "recall", "two steps", "three steps")[steps]
                last = Search(query=asked.format(who=held.who), finds=held.lines)
                yield self._known(kind, question, held.values[-1], searches=[*described.searches, last])
        for held in self._held:
            trait, value = held.trait, held.values[-1]
            yield self._known("who", f"Who {trait.holds.format(value=value)}?", held.who, held.lines[-1:])
            if held.lines[1:]:
                yield self._known("changed", trait.asked_of_before.format(who=held.who), held.values[0], held.lines)
            elif self._random.random() < 0.5:
                value = choose([value, choose([each.values[-1] for each in self._held if each.trait is trait])])
                question = trait.checked.format(who=held.who, value=value)
                yield self._known("yes or no", question, "Yes" if value in held.values else "No", held.lines)
        for who, food, likes, line in self._tastes:
            question = choose(words.ASKED_OF_TASTE).format(who=who, food=food)
            yield self._known("yes or no", question, "Yes" if likes else "No", (line,))

    def _known(
        self, kind: str, question: str, answer: str | None, finds: Sequence[str] = (), searches: Sequence[Search] = ()
    ) -> KnownQuestion:
        values = [value for held in self._held for value in held.values]
        answers = [*self._people, *values, *words.TIES, *pool(words.FOODS, self._part), "Yes", "No"]
        return KnownQuestion(
            question=question,
            answer=answer,
            split="train" if self._part == "train" else "test",
            kind=kind,
            memory=f"{self.name}.db",
            searches=tuple(searches) or (Search(query=question, finds=tuple(finds)),),
            wrong=tuple(each for each in answers if each != answer),
        )
