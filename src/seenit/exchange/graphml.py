"""The memory graph as GraphML, without its samples and vectors."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TextIO
from xml.sax.saxutils import escape

from seenit.nodes import TEXT_TYPES, Edge, Graph

_NODE_KEYS = dict.fromkeys(("type", "label", "text", "content", "sense", "source", "at", "language"), "string")
_NODE_KEYS |= {"character": "string", "clip": "long", "current": "boolean"}
_NODE_KEYS |= dict.fromkeys(("weight", "start", "end"), "double")
_KEYS = {"node": _NODE_KEYS, "edge": {"kind": "string", "weight": "double", "holds": "boolean"}}
# XML 1.0 cannot hold these, even as references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
LONGEST_LABEL = 60


def write(graph: Graph, file: TextIO) -> dict[str, int]:
    nodes = dict(_nodes(graph))
    members = [Edge(node, each.id, "member", 1) for each in graph.characters for node in each.nodes]
    edges = [edge for edge in (*members, *graph.edges) if edge.from_id in nodes and edge.to_id in nodes]
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            file.write(f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
    file.write('<graph id="memory" edgedefault="directed">\n')
    for node, data in nodes.items():
        file.write(f'<node id="{node}">{_data("node", data)}</node>\n')
    for number, edge in enumerate(edges):
        ends = f'id="edge_{number}" source="{edge.from_id}" target="{edge.to_id}"'
        file.write(f"<edge {ends}>{_data('edge', vars(edge))}</edge>\n")
    file.write("</graph>\n</graphml>\n")
    return {"nodes": len(nodes), "edges": len(edges)}


def _nodes(graph: Graph) -> Iterator[tuple[str, dict[str, Any]]]:
    for each in graph.characters:
        name = each.name or f"Person {each.person}"
        yield each.id, {"type": "character", "label": name, "text": name, "weight": len(each.nodes)}
    for node in graph.nodes:
        own = {"content": node.content} if node.type in TEXT_TYPES else {"at": node.extra["first_at"]}
        label = (node.extra["text"] or node.id)[:LONGEST_LABEL]
        yield node.id, node.extra | own | {"type": node.type, "label": label, "weight": node.weight}


def _data(owner: str, values: dict[str, Any]) -> str:
    given = ((name, values.get(name)) for name in _KEYS[owner])
    return "".join(f'<data key="{owner}_{name}">{_text(value)}</data>' for name, value in given if value is not None)


def _text(value: object) -> str:
    if isinstance(value, str):
        return escape(_ILLEGAL.sub("\ufffd", value), {"\r": "&#13;"})
    return value.isoformat() if isinstance(value, datetime) else str(value).lower()
