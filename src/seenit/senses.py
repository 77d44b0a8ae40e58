"""The six senses that `watch` can switch on."""

from collections.abc import Iterable

from seenit.errors import UsageError

SENSES = ("faces", "voices", "speech", "scenes", "screen", "facts")
SIGHT = frozenset({"faces", "scenes", "screen"})
HEARING = frozenset({"voices", "speech"})


def parse_senses(senses: str | Iterable[str] | None) -> frozenset[str]:
    if senses is None:
        return frozenset(SENSES)
    names = senses.split(",") if isinstance(senses, str) else senses
    chosen = frozenset(name.strip().lower() for name in names) - {""}
    if not chosen or not chosen <= set(SENSES):
        wrong = ", ".join(sorted(chosen - set(SENSES)))
        raise UsageError(f"{wrong!r} is not a sense; choose from {', '.join(SENSES)}")
    return chosen
