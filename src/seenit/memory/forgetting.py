"""Erasing."""

from collections.abc import Iterable

from seenit.memory.core import Core
from seenit.paths import StrPath
from seenit.results import Erasure
from seenit.times import When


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
        """Erase for good. With `preview`, only say what would go."""
        raise NotImplementedError
