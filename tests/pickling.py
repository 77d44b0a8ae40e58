"""Pickles as M3-Agent writes them, under its own module and class names."""

import base64
import pickle
import sys
from types import ModuleType
from unittest.mock import patch

import numpy as np


class VideoGraph:
    class Node:
        pass

    def __init__(self, vector=lambda: [0.25] * 8):
        self.nodes, self.edges, self.text_nodes_by_clip, self._vector = {}, {}, {}, vector

    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "_vector"}

    def add(self, kind, *contents, **metadata):
        node = self.Node()
        node.id, node.type, node.embeddings = len(self.nodes), kind, [self._vector()]
        node.metadata = {"contents": list(contents), **metadata}
        self.nodes[node.id] = node
        return node.id

    def face(self, *jpegs):
        return f"<face_{self.add('img', *(base64.b64encode(jpeg).decode() for jpeg in jpegs))}>"

    def voice(self, *said):
        """Each is a transcript, or a WAV file's bytes."""
        contents = (base64.b64encode(each).decode() if isinstance(each, bytes) else each for each in said)
        return f"<voice_{self.add('voice', *contents)}>"

    def clip(self, number, events=(), facts=()):
        """A fact may be a pair of its text and its edges' weight."""
        for kind, entry in [*(("episodic", each) for each in events), *(("semantic", each) for each in facts)]:
            text, weight = entry if isinstance(entry, tuple) else (entry, 1.0)
            added = self.add(kind, text, timestamp=number)
            self.text_nodes_by_clip.setdefault(number, []).append(added)
            for other, node in self.nodes.items():
                if node.type in ("img", "voice") and f"<{node.type.replace('img', 'face')}_{other}>" in str(text):
                    self.edges[added, other] = self.edges[other, added] = weight
        return self

    def characters(self, *groups):
        self.character_mappings = {f"character_{n}": [tag[1:-1] for tag in tags] for n, tags in enumerate(groups)}
        return self

    def save(self, path, protocol=4, module="mmagent.videograph", numpy="numpy._core"):
        holder = ModuleType(module)
        holder.VideoGraph = VideoGraph
        VideoGraph.__module__ = VideoGraph.Node.__module__ = module
        with patch.dict(sys.modules, {"mmagent": ModuleType("mmagent"), module: holder}):
            data = pickle.dumps(self, protocol)
        for part in ("multiarray", "numeric"):
            ours, theirs = f"{np.ndarray.__module__}._core.{part}".encode(), f"{numpy}.{part}".encode()
            data = data.replace(bytes([0x8C, len(ours)]) + ours, bytes([0x8C, len(theirs)]) + theirs)
            data = data.replace(ours, theirs)
        path.write_bytes(data)
        return path
