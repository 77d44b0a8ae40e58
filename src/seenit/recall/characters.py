"""Why each person is the set that they are: the votes, corrections and names behind the roster's unions."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from seenit.nodes import Character, Link, Vote
from seenit.people.linking import RULES, Rule, links
from seenit.recall.nodes import Nodes, character_id
from seenit.store.graph import VoteRow
from seenit.store.memories import StoredMemory
from seenit.store.scope import Scope
from seenit.store.tallies import PEOPLE_KINDS
from seenit.times import local_time

# Totals and bars are given in thousandths of a vote.
DIGITS = 3
# Each is read with its words, and a year at home casts tens of thousands for one person.
BRIEF_VOTES = 500

Pair = tuple[int, int]
Tally = tuple[int, int, float]


def characters(nodes: Nodes, people: Collection[int], *, brief: bool = False) -> list[Character]:
    """The most present first. With `brief`, links that have very many votes between them list only their latest."""
    roster = nodes.view.roster
    entities = roster.entities_of(people)
    tags = nodes.view.store.tallies.votes(RULES["tag"].worth, nodes.before)
    voted = dict(_by_votes(nodes, entities, roster.votes, RULES[roster.method], roster.seconds, brief))
    voted |= _by_votes(nodes, entities, tags, RULES["tag"], {}, brief)
    linked = {frozenset(pair) for pair, link in voted.items() if link.outcome == "linked"}
    own: dict[int, list[Link]] = defaultdict(list)
    for pair, link in (*voted.items(), *_by_word(nodes, linked)):
        for person in set(map(roster.person_of, pair)):
            own[person].append(link)

    def faces_first(entity: int) -> tuple[int, int]:
        return PEOPLE_KINDS.index(roster.kinds[entity]), entity

    return [
        Character(
            character_id(person.id),
            person.id,
            person.name,
            list(map(nodes.entity_id, sorted(roster.entities_of([person.id]), key=faces_first))),
            sorted(own[person.id], key=lambda link: (link.outcome != "linked", link.by == "name", -(link.total or 0))),
        )
        for person in roster.people(people)
    ]


def bar(pair: Pair, others: Sequence[Tally], rule: Rule, heard: Mapping[int, float]) -> float:
    """The least total that links a pair. `links` is asked rather than copied, so the two cannot drift apart."""

    def passes(steps: int) -> bool:
        # The hair's breadth makes up for rounding in the others' sums.
        return pair in links([(*pair, steps / 10**DIGITS + 1e-9), *others], rule, heard)

    ample = rule.least + max(rule.lead, 1 / (1 - rule.face_majority)) * sum(total for *_, total in others)
    return bisect_left(range(math.ceil(ample * 10**DIGITS)), True, key=passes) / 10**DIGITS


def _by_votes(
    nodes: Nodes,
    entities: Collection[int],
    tallies: Sequence[Tally],
    rule: Rule,
    heard: Mapping[int, float],
    brief: bool,
) -> Iterator[tuple[Pair, Link]]:
    roster, rows = nodes.view.roster, nodes.view.store.graph

    def one_person(pair: Pair) -> bool:
        return roster.person_of(pair[0]) == roster.person_of(pair[1])

    # Every listener's face is voted against, which says nothing unless something else speaks for the pair.
    polls = {p.pair: p for p in rows.polls(entities, rule.worth, nodes.before) if p.favoured or one_person(p.pair)}
    many = brief and sum(len(poll.turns) for poll in polls.values()) > BRIEF_VOTES
    latest = slice(-math.ceil(BRIEF_VOTES / len(polls)) if many else None, None)
    turns = {pair: set(poll.turns[latest]) for pair, poll in polls.items()}
    cast: dict[Pair, list[VoteRow]] = defaultdict(list)
    for row in rows.votes(set[int]().union(*turns.values()), rule.worth, nodes.before):
        if row.turn in turns.get((row.voice, row.other), ()):
            cast[row.voice, row.other].append(row)
    said: dict[int, list[StoredMemory]] = defaultdict(list)
    speech = rows.speech_in({vote.clip for votes in cast.values() for vote in votes})
    for event in nodes.view.store.memories.get(speech, Scope(before=nodes.view.scope.before)):
        said[event.clip_id].append(event)
    passed = {*links(tallies, rule, heard), *roster.equivalences}
    touching: dict[int, list[Tally]] = defaultdict(list)
    for tally in tallies:
        for entity in tally[:2]:
            touching[entity].append(tally)
    for pair, votes in cast.items():
        others = sorted((t for end in pair for t in touching[end] if t[:2] != pair), key=lambda tally: -tally[2])
        counted = [vote.weight * rule.worth[vote.method] for vote in votes]
        link = Link(
            nodes.entity_id(pair[0]),
            nodes.entity_id(pair[1]),
            by="tag" if rule is RULES["tag"] else "votes",
            outcome="short" if pair not in passed else "linked" if one_person(pair) else "overruled",
            total=round(polls[pair].total, DIGITS),
            needed=bar(pair, others, rule, heard),
            votes=[_vote(vote, weight, said[vote.clip]) for vote, weight in zip(votes, counted, strict=True)],
            rivals={nodes.entity_id(face if voice in pair else voice): round(n, DIGITS) for voice, face, n in others},
            left_out=len(polls[pair].turns) - len(votes),
        )
        yield pair, link


def _vote(row: VoteRow, weight: float, said: Sequence[StoredMemory]) -> Vote:
    """Its moment is the part of the turn in which the face was there. A model may also pair two that never met."""
    start, end = max(row.start, row.other_start), min(row.end, row.other_end)
    if start >= end:
        start, end = row.start, row.end
    words = "".join(
        word
        for event in said
        for word, first, last in event.extra.get("words") or [(f" {event.text}", event.start, event.end)]
        if first < end and start < last
    )
    at = local_time(row.at + start - row.start)
    return Vote(
        row.method, round(weight, DIGITS), row.clip, row.source, round(start, 3), round(end, 3), at, words.strip()
    )


def _by_word(nodes: Nodes, linked: Collection[frozenset[int]]) -> Iterator[tuple[Pair, Link]]:
    """The unions that a shared name made, or the user's word."""
    roster = nodes.view.roster
    sides = [(each, {part.entity: part.party for part in each.parts}) for each in roster.corrections]
    for one, other, name in roster.unions.joins:
        ends = nodes.entity_id(one), nodes.entity_id(other)
        if name:
            yield (one, other), Link(*ends, "name", "linked", name)
            continue
        holding = [(each, parties) for each, parties in sides if one in parties and other in parties]
        merges = [each for each, parties in holding if each.action == "merge" and parties[one] != parties[other]]
        # Any correction also pins what is joined already, which is no news where votes bear it out.
        pins = [] if frozenset((one, other)) in linked else [each for each, _ in reversed(holding)]
        if said := merges or pins:
            yield (one, other), Link(*ends, "correction", "linked", said[0].summary)
