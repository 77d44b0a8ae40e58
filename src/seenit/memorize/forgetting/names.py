"""Finding a person's name in text, without a model."""

import re
from collections import defaultdict

from seenit.people import naming
from seenit.people.name_votes import is_placeholder
from seenit.people.roster import Roster
from seenit.store import Store
from seenit.words import folded, is_unspaced, terms, whole

# A shorter part of a name is a title or an initial.
SHORTEST_PART = 3


class Names:
    """What some people are called: by the user, by speaker tags, and by those who were overheard."""

    def __init__(self, store: Store, roster: Roster, people: set[int]) -> None:
        self._store, self._roster, self._people = store, roster, people
        overheard = [roster.elected[person].name for person in people if person in roster.elected]
        spellings = [*map(roster.name, people), *overheard, *store.forgetting.tags(roster.entities_of(people))]
        self._full = {folded(name) for name in spellings if name and not is_placeholder(name)}
        self._forms = self._full.union(*map(_parts, self._full))
        self._pattern = re.compile(whole(self._forms) or "(?!)")

    def found_in(self, text: str) -> set[str]:
        return set(self._pattern.findall(folded(text)))

    def memories(self) -> list[int]:
        """Those that name them, and not a namesake who is there or is meant."""
        store = self._store
        holding = {each for form in self._forms for term in terms(form)[-1:] for each in store.memories.holding(term)}
        texts = {memory.id: memory.text for memory in store.memories.get(holding)}
        everyday = {form for form in self._forms if any(_is_a_word_in(text, form) for text in texts.values())}
        taken: dict[int, set[str]] = defaultdict(set)
        for mention in store.sightings.mentioned(texts):
            taken[mention.memory_id] |= self._forms_of_namesake(mention.entity)
        return [
            memory_id
            for memory_id, text in texts.items()
            if any(form not in everyday or _is_a_name_in(text, form) for form in self.found_in(text) - taken[memory_id])
        ]

    def _forms_of_namesake(self, entity: int | None) -> set[str]:
        roster = self._roster
        person = roster.person_of(entity or 0)
        if person in self._people or not (name := folded(roster.name(person) or "")):
            return set()
        # A bare "Nora" whom nobody has met may well be the one who is meant.
        return set() if roster.kinds[person] == "mention" and name in self._forms else {name, *_parts(name)}


def _parts(name: str) -> set[str]:
    if is_unspaced(name):
        return {name[1:]} if len(name) == 3 else set()  # A Chinese given name follows the surname with no space.
    words = naming.words(name)
    return {word for word in (*words[:1], *words[-1:]) if len(word) >= SHORTEST_PART}


def _is_a_word_in(text: str, form: str) -> bool:
    """Such as "will" or "rose": in lower case, in a text that has capitals."""
    return form.islower() and not text.islower() and bool(re.search(rf"\s{re.escape(form)}(?:\s|[.,!?](?!\w))", text))


def _is_a_name_in(text: str, form: str) -> bool:
    """With a capital that the start of a sentence does not explain."""
    return " " in form or bool(re.search(rf"[\w,] {re.escape(form.title())}\b", text))
