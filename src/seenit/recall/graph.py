"""The whole graph, or the part around one clip, person or node."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from seenit.errors import UsageError
from seenit.nodes import ENTITY_TYPES, TEXT_TYPES, Edge, Graph
from seenit.people.roster import Roster
from seenit.recall.characters import characters
from seenit.recall.nodes import EDGE_KINDS, Nodes, text_id
from seenit.recall.view import View
from seenit.store.memories import StoredMemory

_ID = re.compile(r"<?(?:([a-z]+)[_ ]?)?(-?[0-9]{1,18})>?")


def graph(
    view: View, today: Roster, clip: int | None, person: str | int | None, node: str | int | None, latest: int | None
) -> Graph:
    """Names and ids are read as they stand `today`, whatever time the view is of."""
    if sum(selector is not None for selector in (clip, person, node)) > 1:
        raise UsageError("give only one of a clip, a person and a node")
    if latest is not None and latest < 0:
        raise UsageError("`latest` cannot be negative")
    parts = _Parts(view, today, latest)
    if clip is not None:
        kind, number = _parsed(clip)
        if kind not in ("", "clip"):
            raise UsageError(f"{clip!r} is not a clip's number; `seenit graph` lists the clips")
        return parts.clip(number)
    if person is not None:
        kind, number = _parsed(person)
        return parts.person(f"person {number}" if kind == "character" else person)
    return parts.around(None) if node is None else parts.node(node)


def _parsed(printed: str | int) -> tuple[str | None, int]:
    """The word and number of an id. A plain number has an empty word, and what is no id has None."""
    found = _ID.fullmatch(str(printed).strip().lower())
    return (found[1] or "", int(found[2])) if found else (None, 0)


class _Parts:
    def __init__(self, view: View, today: Roster, latest: int | None) -> None:
        self._view, self._store, self._today, self._nodes = view, view.store, today, Nodes(view)
        self._latest = latest

    def clip(self, number: int) -> Graph:
        if not self._store.graph.clips([number]):
            raise UsageError(f"there is no clip {number}; `seenit graph` lists the clips")
        memories = self._store.memories.in_clip(number, self._view.scope)
        sighted = {entity for entity, _ in self._store.graph.sighted(self._view.scope, number)}
        return self._graph(memories, sighted, [number] if memories or sighted or self._unfiltered else [])

    def person(self, who: str | int) -> Graph:
        return self.around(self._today.entities_of(self._today.resolve(who)))

    def node(self, printed: str | int) -> Graph:
        kind, number = _parsed(printed)
        if kind == "character":
            return self.person(f"person {number}")
        if kind == "clip":
            return self.clip(number)
        if kind == "" and number < 0:  # The id of a hit that stands for a sighting.
            return self._entity(printed, None, self._store.graph.entity_of(-number))
        if kind in ENTITY_TYPES:
            known = number in self._nodes.kinds and self._store.entities.members([number])
            return self._entity(printed, kind, number if known else self._store.entities.redirect(number))
        if kind in ("", *TEXT_TYPES):
            return self._text(printed, kind, number)
        raise UsageError(f"{printed!r} is not a node's id, such as fact_12, face_3, character_2 or a hit's id")

    def around(self, entities: frozenset[int] | None) -> Graph:
        """These entities, or with None all of them, and the memories tied to them."""
        scope, rows = replace(self._view.scope, entities=entities), self._store.graph
        tied, sighted = rows.memories(scope), rows.sighted(scope)
        events, facts = ([memory for memory, kind, _ in tied if kind == each] for each in ("episodic", "semantic"))
        memories = self._store.memories.get(events[: self._latest] + facts[: self._latest])
        clips = {*(clip for *_, clip in tied), *(clip for _, clip in sighted)}
        found = self._graph(memories, {entity for entity, _ in sighted}, clips, theirs_only=entities is not None)
        return replace(found, left_out=len(tied) - len(memories))

    @property
    def _unfiltered(self) -> bool:
        return all(limit is None for limit in vars(self._view.scope).values())

    def _entity(self, printed: str | int, kind: str | None, entity: int | None) -> Graph:
        if entity is None:
            raise _no_such(printed)
        node_id = self._nodes.entity_id(entity)
        if kind and not node_id.startswith(kind):
            raise _no_such(printed, node_id)
        return _focused(self.around(frozenset([entity])), node_id)

    def _text(self, printed: str | int, kind: str | None, number: int) -> Graph:
        stored, scope = self._store.memories, self._view.scope
        if not (found := stored.get([number])):
            raise _no_such(printed)
        node_id = text_id(found[0].kind, number)
        if kind and not node_id.startswith(kind):
            raise _no_such(printed, node_id)
        ends = {end for edge in self._store.facts.edges([number], EDGE_KINDS, self._nodes.before) for end in edge[:2]}
        tied = {entity for entity, _ in self._nodes.ties(found)}
        around = self._graph(stored.get({number, *ends}, scope), tied, [found[0].clip_id], theirs_only=True)
        return _focused(around, node_id)

    def _graph(
        self,
        memories: Sequence[StoredMemory],
        entities: set[int],
        clips: Collection[int],
        *,
        theirs_only: bool = False,
    ) -> Graph:
        """Whatever the memories are tied to is added. With `theirs_only`, it brings no character of its own."""
        nodes = self._nodes
        memories = sorted(memories, key=lambda memory: (memory.at, memory.id))
        ties = nodes.ties(memories)
        tied = entities | {entity for entity, _ in ties}
        cast = characters(
            nodes, set(self._view.roster.people_of(entities if theirs_only else tied)), brief=self._latest is not None
        )
        equivalences = {
            (link.from_id, link.to_id): Edge(
                link.from_id, link.to_id, "equivalence", link.total, link.outcome == "linked"
            )
            for character in cast
            for link in character.links
            if link.total is not None
        }
        return Graph(
            [*nodes.entities(tied).values(), *nodes.texts(memories)],
            [*equivalences.values(), *(edge for _, edge in ties), *nodes.between_texts(each.id for each in memories)],
            cast,
            nodes.clips(clips),
        )


def _focused(around: Graph, node_id: str) -> Graph:
    """One node, its own edges, and its neighbours."""
    own = [node for node in around.nodes if node.id == node_id]
    if not own:
        raise UsageError(f"{node_id} lies outside the source or the times that were asked for")
    edges = [edge for edge in around.edges if node_id in (edge.from_id, edge.to_id)]
    near = {end for edge in edges for end in (edge.from_id, edge.to_id)} - {node_id}
    return replace(
        around, nodes=[*own, *(node for node in around.nodes if node.id in near)], edges=edges, focus=node_id
    )


def _no_such(printed: str | int, instead: str | None = None) -> UsageError:
    hint = f"that number belongs to {instead}" if instead else "`seenit graph` lists the nodes"
    return UsageError(f"there is no node {printed}; {hint}")
