"""The graph on stdout."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from seenit.interfaces import show
from seenit.interfaces.show import Part
from seenit.nodes import ENTITY_TYPES, TEXT_TYPES, Character, ClipSpan, Edge, Graph, Link, Node, Vote
from seenit.times import clock
from seenit.wording import counted, day_and_time

FIRST_NUMBERS = 3


class Limits(NamedTuple):
    """The most to show. None is no limit."""

    texts: int | None = None
    """Events, and as many facts."""
    rows: int | None = None
    """Clips, entities, characters, and a character's links."""
    items: int | None = None
    """In a list within a line."""
    votes: int | None = None
    """For a link, and as many against it."""
    letters: int | None = None


OVERVIEW, SELECTION, NO_LIMITS = Limits(20, 15, 5, 3, 200), Limits(20, 40, 10, 25, 400), Limits()


def graph(found: Graph, limits: Limits) -> None:
    edges: dict[str, list[Edge]] = defaultdict(list)
    for edge in found.edges:
        edges[edge.from_id].append(edge)
    nodes = [node for node in found.nodes if node.id != found.focus]
    if found.focus:
        _card(found.nodes[0], found.edges, limits)
        edges.clear()
    else:
        types = Counter(node.type for node in nodes)
        texts = sum(types[each] for each in TEXT_TYPES) + found.left_out
        counts = [counted(len(found.clips), "clip", "clips"), counted(texts, "event or fact", "events and facts")]
        counts += [counted(types[each], each, f"{each}s") for each in ENTITY_TYPES if types[each]]
        show.line((", ".join(counts), "bold"))
        _clips(found.clips, limits)
    _entities([node for node in nodes if node.type in ENTITY_TYPES], edges, limits)
    if texts_shown := [node for node in nodes if node.type in TEXT_TYPES]:
        _heading("Events and facts")
        _nodes(texts_shown, edges, limits)
    _more(found.left_out, "earlier event or fact", "earlier events and facts")
    if found.characters:
        _heading("Characters")
        _characters(found.characters, limits)


def _clips(clips: Sequence[ClipSpan], limits: Limits) -> None:
    if shown := clips[::-1][: limits.rows][::-1]:
        _heading("Clips")
        show.grid([(str(clip.number), "cyan"), _place(clip), (day_and_time(clip.at), "dim")] for clip in shown)
        _more(len(clips) - len(shown), "earlier clip", "earlier clips")


def _entities(nodes: Sequence[Node], edges: Mapping[str, Sequence[Edge]], limits: Limits) -> None:
    ranked = sorted(nodes, key=lambda node: (node.type not in ("face", "voice"), -node.weight))
    if shown := sorted(ranked[: limits.rows], key=lambda node: ENTITY_TYPES.index(node.type)):
        _heading("Entities")
        _nodes(shown, edges, limits)
        _more(len(nodes) - len(shown), "more entity", "more entities")


def _nodes(nodes: Sequence[Node], edges: Mapping[str, Sequence[Edge]], limits: Limits) -> None:
    def rows(node: Node) -> Iterator[list[Part]]:
        yield [(node.id, "cyan"), _number(node.weight), _cut(_content(node), limits)]
        own = [_edge(edge, node.id) for edge in edges.get(node.id, ())]
        for text, style in ((_listed(own, limits), "green"), (_about(node, limits), "dim"), (_embedding(node), "dim")):
            if text:
                yield ["", "", (text, style)]

    show.grid((row for node in nodes for row in rows(node)), ["id", "weight", "content, edges, extra, embedding"])


def _card(node: Node, edges: Sequence[Edge], limits: Limits) -> None:
    fields = {
        "id": [node.id],
        "type": [node.type],
        "content": [_content(node)],
        "embedding": [_embedding(node) or "none"],
        "weight": [_number(node.weight)],
        "extra": [
            f"{name}: {_value(value, limits)}"
            for name, value in node.extra.items()
            if value not in (None, []) and name not in ("model", "details")
        ],
        "edges": [_edge(edge, node.id) for edge in edges] or ["none"],
    }
    show.grid(
        [(name if row == 0 else "", "dim"), text] for name, texts in fields.items() for row, text in enumerate(texts)
    )


def _characters(characters: Sequence[Character], limits: Limits) -> None:
    # Those that votes made are what this view is for, so they are the last to be left out.
    shown = sorted(characters, key=lambda each: not any(link.votes for link in each.links))[: limits.rows]
    told: set[tuple[str, str, str]] = set()
    for character in shown:
        name = f" {character.name}" if character.name else ""
        show.line((f"<{character.id}>{name}", "bold"), (f"  {_listed(character.nodes, limits)}", "cyan"))
        links = [link for link in character.links if (link.from_id, link.to_id, link.by) not in told]
        namesakes = [link for link in links if link.by == "name"]
        links = [link for link in links if link.by != "name"]
        for link in links[: limits.rows]:
            told.add((link.from_id, link.to_id, link.by))
            _link(link, limits)
        _more(len(links[limits.rows or len(links) :]), "more pair", "more pairs")
        for shared in dict.fromkeys(link.reason for link in namesakes):
            pairs = [f"{link.from_id} = {link.to_id}" for link in namesakes if link.reason == shared]
            show.grid([[f'linked by the shared name "{shared}": {_listed(pairs, limits)}']])
    _more(len(characters) - len(shown), "more character", "more characters")


def _link(link: Link, limits: Limits) -> None:
    pair = f"{link.from_id} {'=' if link.outcome == 'linked' else 'and'} {link.to_id}"
    if link.total is None or link.needed is None:
        show.grid([[(pair, "green"), f"linked by your correction: {link.reason}"]])
        return
    verdict = {
        "linked": "linked by a speaker tag" if link.by == "tag" else "linked by votes",
        "short": "fell short",
        "overruled": "enough votes, but you set them apart",
    }[link.outcome]
    rivals = _listed([f"{rival} {_number(total)}" for rival, total in link.rivals.items()], limits)
    tally = f"total {_number(link.total)}, needed {_number(link.needed)}{rivals and f'; rivals {rivals}'}"
    show.grid([[(pair, "green" if link.outcome == "linked" else "yellow"), f"{verdict}: {tally}"]])
    sides = [vote for vote in link.votes if vote.weight > 0], [vote for vote in link.votes if vote.weight <= 0]
    kept = {id(vote) for side in sides for vote in sorted(side, key=lambda vote: -abs(vote.weight))[: limits.votes]}
    show.grid(row for side in sides for vote in side if id(vote) in kept for row in _vote(vote, limits))
    rest = f"{link.total - sum(vote.weight for vote in link.votes if id(vote) in kept):+.2f}"
    _more(len(link.votes) + link.left_out - len(kept), f"more vote ({rest})", f"more votes ({rest} in all)", indent=4)


def _vote(vote: Vote, limits: Limits) -> Iterator[list[Part]]:
    weight = f"  {vote.weight:+.2f} {vote.method}", "green" if vote.weight > 0 else "red"
    yield [weight, (f"clip {vote.clip}, {_place(vote)}, {day_and_time(vote.at)}", "dim")]
    if vote.words:
        yield ["", f'"{_cut(vote.words, limits)}"']


def _content(node: Node) -> str:
    if node.content is None:
        return "no sample is kept"
    if node.extra["kind"] in ("tag", "mention"):
        return f'"{node.content}", {"a speaker tag" if node.extra["kind"] == "tag" else "a name that was said"}'
    if node.type in TEXT_TYPES:
        return node.content
    media_type, _, encoded = node.content.removeprefix("data:").partition(";base64,")
    return f"{media_type}, {len(encoded) * 3 / 4 / 1000:.1f} kB"


def _about(node: Node, limits: Limits) -> str:
    extra = node.extra
    if node.type in TEXT_TYPES:
        moment = clock(extra["start"]) if extra["end"] else day_and_time(extra["at"])
        today = f'; reads "{_cut(extra["text"], limits)}"' if extra["text"] not in (node.content or "") else ""
        outdated = "" if extra["current"] else "; outdated"
        return f"{extra['sense'] or 'semantic'}, clip {extra['clip']}, {moment}{outdated}{today}"
    who = " ".join(filter(None, [extra["character"] and f"<{extra['character']}>", extra["text"]]))
    clips = f"clip{'s' * (len(extra['clips']) > 1)} {_value(extra['clips'], limits)}"
    return f"{who}, {clips}" if who else clips


def _embedding(node: Node) -> str:
    if node.embedding is None:
        return ""
    first = " ".join(f"{number:.3f}" for number in node.embedding[:FIRST_NUMBERS])
    return f"{node.extra['model']} [{len(node.embedding)}] {first}…"


def _edge(edge: Edge, seen_from: str) -> str:
    weight = f"({_number(edge.weight)}{'' if edge.holds else ', does not hold'})"
    if edge.from_id == seen_from:
        return f"{edge.kind} → {edge.to_id} {weight}"
    return f"{edge.kind} ← {edge.from_id} {weight}"


def _place(span: ClipSpan | Vote) -> str:
    name = Path(span.source).name or span.source
    return f"{name} {clock(span.start)}–{clock(span.end + 0.5)}" if span.end else name


def _value(value: object, limits: Limits) -> str:
    if isinstance(value, list):
        return _listed(list(map(str, value)), limits)
    return day_and_time(value) if isinstance(value, datetime) else show.short(str(value))


def _listed(items: Sequence[str], limits: Limits) -> str:
    shown = items[: limits.items]
    return ", ".join(shown) + (f" and {len(items) - len(shown):,} more" if len(items) > len(shown) else "")


def _cut(text: str, limits: Limits) -> str:
    return text if limits.letters is None or len(text) <= limits.letters else f"{text[: limits.letters]}…"


def _number(value: float) -> str:
    return f"{round(value, 2):.10g}"


def _more(count: int, one: str, many: str, indent: int = 2) -> None:
    if count:
        show.line((f"{' ' * indent}and {counted(count, one, many)}; --all shows everything", "dim"))


def _heading(text: str) -> None:
    show.line()
    show.line((text, "bold underline"))
