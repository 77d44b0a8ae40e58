"""Erasing."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from seenit.errors import UsageError
from seenit.memory.core import Core
from seenit.paths import StrPath, absolute
from seenit.recall.view import Filters, View
from seenit.results import Erasure
from seenit.times import When
from seenit.wording import listing


class Forgetting(Core):
    def forget(
        self,
        *,
        person: str | int | None = None,
        source: StrPath | None = None,
        id: int | Iterable[int] | None = None,
        after: When | None = None,
        before: When | None = None,
        preview: bool = False,
    ) -> Erasure:
        """Erase for good whatever fits all the selectors that are given. With `preview`, only say what would go."""
        from seenit.memorize.forgetting.account import account
        from seenit.memorize.forgetting.erasing import erase, scrub
        from seenit.memorize.forgetting.plan import Plan

        selectors = {"person": person, "source": source, "id": id, "after": after, "before": before}
        if all(value is None for value in selectors.values()):
            raise UsageError("say what to forget: a person, a source, an id, or a period with `after` and `before`")
        for name, value in selectors.items():
            if isinstance(value, str) and not value.strip():  # An empty path would be the whole working folder.
                raise UsageError(f"`{name}` is empty")
        store = self._store
        with store.reading() if preview else store.writing():
            today = self._today()
            scope = View(store, today, Filters(source=source, after=after, before=before)).scope
            who = None if person is None else today.resolve_one(person)
            plan = Plan(store, today, scope, who, None if id is None else self._known_ids(id))
            if source is not None:
                _refuse_ambiguous(source, {plan.sources[each].name for each in scope.sources or ()})
            erasure = account(View(store, today, Filters()), plan, erased=not preview)
            if preview:
                return erasure
            erase(store, plan)
        return replace(erasure, notes=erasure.notes + scrub(store))

    def _known_ids(self, given: int | Iterable[int]) -> set[int]:
        ids = list(given) if isinstance(given, Iterable) else [given]
        if not ids or isinstance(given, bytes) or any(type(each) is not int for each in ids):
            raise UsageError("`id` takes the number of an event or a fact, or several of them")
        if unknown := set(ids) - {memory.id for memory in self._store.memories.get(ids)}:
            raise UsageError(f"no event or fact has the id {min(unknown)}; `seenit search --json` gives ids")
        return set(ids)


def _refuse_ambiguous(source: StrPath, names: set[str]) -> None:
    """A folder means all that is in it, but a file's bare name must mean one file."""
    if len(names) > 1 and not all(PurePath(name).is_relative_to(absolute(source)) for name in names):
        raise UsageError(f"{source} could be any of {listing(sorted(names))}; give its whole path")
