"""A name with no face or voice is whoever else bears it, if just one does: in its source, or else anywhere."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from seenit.people.naming import words
from seenit.people.unions import Unions


@dataclass(slots=True, eq=False)
class Bearer:
    person: int
    names: list[str]
    """Their own first, then those of their tags and mentions."""
    kinds: set[str]
    sources: set[str]
    fixed: bool
    """Named by the user, and so joined to nobody by that name."""

    @property
    def seeks(self) -> bool:
        return not self.fixed and self.kinds.isdisjoint(("face", "voice"))


def join_namesakes(bearers: Sequence[Bearer], unions: Unions) -> None:
    met: dict[tuple[str, ...], set[Bearer]] = defaultdict(set)
    unmet: dict[tuple[str, ...], set[Bearer]] = defaultdict(set)
    # Tags go before mentions, and full names before their parts, so that the later have someone to join.
    for bearer in sorted(bearers, key=lambda b: (b.seeks, "tag" not in b.kinds, -len(words(b.names[0])), b.person)):
        name = words(bearer.names[0])
        if bearer.seeks and (match := _match(bearer, met[name], unmet[name], unions)):
            unions.unite(bearer.person, match.person, bearer.names[0])
            continue
        known = unmet if bearer.kinds == {"mention"} else met
        for parts in map(words, bearer.names):
            for key in (parts, parts[:1], parts[-1:]):
                known[key].add(bearer)


def _match(bearer: Bearer, met: Collection[Bearer], unmet: Collection[Bearer], unions: Unions) -> Bearer | None:
    if "tag" in bearer.kinds or unions.takes_sides(bearer.person):
        met, unmet = (
            [other for other in others if _may_be(bearer, other) and unions.can_unite(bearer.person, other.person)]
            for others in (met, unmet)
        )
    for found in ([other for other in met if not other.sources.isdisjoint(bearer.sources)], met, unmet):
        if len(found) == 1:
            return next(iter(found))
    return None


def _may_be(bearer: Bearer, other: Bearer) -> bool:
    """Two tags are two speakers, and a tag needs the whole name."""
    return "tag" not in bearer.kinds or ("tag" not in other.kinds and words(bearer.names[0]) == words(other.names[0]))
