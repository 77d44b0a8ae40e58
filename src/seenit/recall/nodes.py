"""Memories and entities as the paper's nodes, with the raw text that has `<face_3>` where a hit has a name."""

import math
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from seenit.nodes import ClipSpan, Edge, Node
from seenit.observations import filled, token
from seenit.recall.claims import CONFLICTS
from seenit.recall.view import View
from seenit.store.graph import EntityRow
from seenit.store.memories import StoredMemory
from seenit.store.sightings import Mention
from seenit.times import local_time

UNKNOWN = "someone"
EDGE_KINDS = ("next", "causes", "supports", *CONFLICTS)
_TYPES = {"episodic": "event", "semantic": "fact"}


def text_id(kind: str, memory_id: int) -> str:
    return f"{_TYPES[kind]}_{memory_id}"


def character_id(person: int) -> str:
    return f"character_{person}"


class Nodes:
    """Makes nodes and edges as one view sees them, inside one read."""

    def __init__(self, view: View) -> None:
        self.view, self._rows = view, view.store.graph
        self.before = math.inf if view.scope.before is None else view.scope.before

    @cached_property
    def kinds(self) -> dict[int, str]:
        """Of every entity. The roster has only those of people, and only up to its time."""
        return self._rows.kinds()

    def entity_id(self, entity: int) -> str:
        return token(self.kinds[entity], entity).strip("<>")

    def texts(self, memories: Sequence[StoredMemory]) -> list[Node]:
        rows = self._rows.texts(memory.id for memory in memories)
        mentions = defaultdict(list)
        for mention in self.view.store.sightings.mentioned(rows):
            mentions[mention.memory_id].append(mention)
        nodes = []
        for memory, hit in zip(memories, self.view.hits(memories), strict=True):
            row = rows[memory.id]
            weight = row.weight
            extra = {name: value for name, value in vars(hit).items() if name not in ("id", "score")}
            extra |= {"clip": memory.clip_id, "language": row.language, "model": row.model}
            if not memory.sense:
                claim = self.view.claims[memory.id]
                first = claim.statements[0].fact if claim.statements else memory.id
                weight = claim.weight
                extra |= {"polarity": row.polarity, "claim": text_id(memory.kind, first)}
            node_id, content = text_id(memory.kind, memory.id), self._raw(memory, mentions[memory.id])
            extra["details"] = memory.extra
            nodes.append(Node(node_id, _TYPES[memory.kind], content, row.vector, float(weight), extra))
        return nodes

    def entities(self, entities: Iterable[int]) -> dict[int, Node]:
        return {row.id: self._entity(row) for row in self._rows.entities(entities, self.before)}

    def ties(self, memories: Sequence[StoredMemory]) -> list[tuple[int, Edge]]:
        """The edges from these to entities, each after its entity. Of several sightings the most prominent counts."""
        ids = {memory.id: text_id(memory.kind, memory.id) for memory in memories}
        ties: dict[object, tuple[int, Edge]] = {}
        for memory_id, role, entity, weight, *_ in self.view.store.sightings.mentioned(ids):
            if entity:
                edge = Edge(ids[memory_id], self.entity_id(entity), role, round(weight, 3))
                ties.setdefault((memory_id, role, entity), (entity, edge))
        return list(ties.values())

    def between_texts(self, memory_ids: Iterable[int]) -> list[Edge]:
        """From or to any of these."""
        edges = sorted(self.view.store.facts.edges(memory_ids, EDGE_KINDS, self.before))
        kinds = self._rows.memory_kinds({end for edge in edges for end in edge[:2]})
        claims = self.view.claims
        claims.look_up(end for edge in edges if edge.kind in CONFLICTS for end in edge[:2])
        return [
            Edge(
                text_id(kinds[edge.from_id], edge.from_id),
                text_id(kinds[edge.to_id], edge.to_id),
                edge.kind,
                round(edge.weight, 3),
                edge.kind not in CONFLICTS or claims[edge.to_id] in claims[edge.from_id].rivals,
            )
            for edge in edges
        ]

    def clips(self, clip_ids: Iterable[int]) -> list[ClipSpan]:
        return [
            ClipSpan(number, source, round(start, 3), round(end, 3), local_time(at))
            for number, source, start, end, at in self._rows.clips(clip_ids)
        ]

    def _raw(self, memory: StoredMemory, mentions: Sequence[Mention]) -> str:
        def written(entity: int | None) -> str:
            return token(self.kinds[entity], entity) if entity else UNKNOWN

        speaker = next((mention.entity for mention in mentions if mention.role == "speaker"), None)
        if not memory.sense or memory.written:
            slots = {mention.slot: mention.entity for mention in mentions}
            return filled(memory.text, lambda number: written(slots.get(number)))
        if memory.sense == "speech":
            return f'{written(speaker)} said: "{memory.text}"'
        shown = dict.fromkeys(written(each.entity) for each in mentions if each.role in ("seen", "object"))
        return f"{', '.join(shown)} in view: {memory.text}" if shown and memory.sense == "scene" else memory.text

    def _entity(self, row: EntityRow) -> Node:
        roster, node_id = self.view.roster, self.entity_id(row.id)
        person = roster.person_of(row.id) if row.id in roster.kinds else None
        content = row.extra.get("name")
        if row.sample:
            media_type = "audio/ogg" if row.kind == "voice" else "image/jpeg"
            content = f"data:{media_type};base64,{b64encode(row.sample).decode()}"
        if person:
            text: str | None = roster.label(person)
        else:
            text = row.extra.get("thing") if row.kind == "object" else self.view.place_name(row.id)
        extra = {
            "text": text,
            "character": person and character_id(person),
            "kind": row.kind,
            "clips": row.clips,
            "first_at": local_time(row.first_at),
            "last_at": local_time(row.last_at),
            "model": row.model,
        }
        return Node(node_id, node_id.partition("_")[0], content, row.mean, float(row.sightings), extra)
