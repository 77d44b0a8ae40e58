"""What a fact rests on, what it replaced, and what replaced it."""

import math
from collections.abc import Iterable

from seenit.errors import UsageError
from seenit.recall.claims import Claim, Claims
from seenit.recall.view import View
from seenit.results import FactHistory, Hit
from seenit.store.facts import Facts

MOST_LISTED = 50


def history(view: View, fact: int) -> FactHistory:
    memories, claims = view.store.memories, view.claims

    def hits(ids: Iterable[int]) -> list[Hit]:
        return view.hits(memories.get(ids))

    if not (found := hits([fact])) or found[0].kind != "semantic":
        raise UsageError(f"there is no fact with the id {fact}")
    statements = [each.fact for each in claims[fact].statements]
    # Of very many repeats, the first and the latest say how long it has held.
    repeats = {fact, *statements[:1], *statements[2 - MOST_LISTED :]} if statements[MOST_LISTED:] else statements
    earlier, later = (_chain(view.store.facts, claims, fact, forward=forward) for forward in (False, True))
    rivals = sorted(rival.latest for rival in claims[fact].rivals.difference(earlier, later))
    return FactHistory(
        found[0],
        evidence=hits(memories.cited_by(repeats)),
        earlier=hits(earlier.values()),
        later=hits(later.values()),
        contradicted_by=hits(rival for _, rival in rivals[-MOST_LISTED:]),
    )


def _chain(facts: Facts, claims: Claims, first: int, *, forward: bool) -> dict[Claim, int]:
    """The claims that follow one another from this one, each with its statement that took part in the change.

    Every step goes the same way in time, so something that came to hold again is not its own predecessor.
    """

    def order(fact: int) -> tuple[float, int]:
        return next((each.at, fact) for each in claims[fact].statements if each.fact == fact)

    found, pending = {claims[first]: first}, [first]
    for fact in pending:
        claim = claims[fact]
        edges = facts.edges((each.fact for each in claim.statements), ["supersedes"], math.inf)
        for edge in sorted(edges, key=lambda edge: edge.at, reverse=not forward):
            here, there = (edge.to_id, edge.from_id) if forward else (edge.from_id, edge.to_id)
            holds = claims[here] is claim and claims[there] in claim.rivals
            if holds and claims[there] not in found and (order(there) > order(fact)) == forward:
                found[claims[there]] = there
                pending.append(there)
        if len(pending) > MOST_LISTED:
            break
    return {claims[fact]: fact for fact in pending[1 : MOST_LISTED + 1]}
