"""What can be used of a VideoGraph, clip by clip. One bad node or reference costs only itself."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from seenit.errors import InputError
from seenit.exchange.m3.unpickling import GRAPH, NODE, Instance
from seenit.memorize.large.reply import ids_in, with_slots
from seenit.observations import SLOT, slot, token
from seenit.people.unions import Unions
from seenit.prompting import one_line
from seenit.wording import counted

CLIP_SECONDS = 30
# A published graph has some 3,000 texts and samples, of a sentence or a few kilobytes each.
MOST_CONTENTS, MOST_CHARACTERS, MOST_WEIGHT, LAST_CLIP = 200_000, 2000, 100, 1_000_000

_KINDS = {"img": "face", "voice": "voice"}
_EQUIVALENCE = re.compile(r"\W*(?:\w+\] )?equivalences?\b(?:\W*:|.*(?:face|voice)[_ ]?\d)", re.I)
_NOTES = {
    "node": ("node that is malformed or of an unknown type", "nodes that are malformed or of an unknown type"),
    "text": ("entry that is empty or not text", "entries that are empty or not text"),
    "reference": ("reference to a face or voice that it lacks", "references to faces or voices that it lacks"),
    "equivalence": ("equivalence that is broken or overruled", "equivalences that are broken or overruled"),
    "edge": ("edge that leads nowhere or has no weight", "edges that lead nowhere or have no weight"),
    "tail": (f"text's end, past {MOST_CHARACTERS:,} characters", f"texts' ends, past {MOST_CHARACTERS:,} characters"),
    "sample": ("sample that cannot be read", "samples that cannot be read"),
    "transcript": ("undated transcript in a voice's node", "undated transcripts in voices' nodes"),
}


@dataclass
class Feature:
    """A face or a voice, as M3-Agent grouped it."""

    kind: str
    contents: Sequence[Any]
    clips: set[int] = field(default_factory=set)
    """Those that speak of it."""


@dataclass(frozen=True)
class Line:
    node: int
    clip: int
    is_fact: bool
    text: str
    who: tuple[int, ...]
    """The feature in each slot, and then those that only an edge ties it to."""
    weight: int


class Graph:
    def __init__(self, root: Any) -> None:
        if not (isinstance(root, Instance) and root.kind == GRAPH and isinstance(root.get("nodes"), dict)):
            raise InputError("this pickle does not hold a memory graph of M3-Agent's")
        self.lost: Counter[str] = Counter()
        self._root, self._nodes = root, dict(sorted(self._read_nodes(root.get("nodes")), key=lambda pair: pair[0]))
        if sum(len(_contents(node)) or 1 for node in self._nodes.values()) > MOST_CONTENTS:
            raise InputError(f"it is over the limit of {MOST_CONTENTS:,} texts and samples")
        self.features = {
            number: Feature(_KINDS[node.get("type")], _contents(node))
            for number, node in self._nodes.items()
            if node.get("type") in _KINDS
        }
        self._labels = {token(feature.kind, number): number for number, feature in self.features.items()}
        self._unions = Unions()
        self._characters = self._read_characters()
        self._edges, self._undated = self._read_edges(), 0
        self.lines: list[Line] = []
        self.equivalences: list[tuple[int, int, int]] = []
        """The clip from which each holds, and its two features."""
        clips = dict(self._dated())
        for number in sorted(clips, key=clips.__getitem__):
            self._read_text(number, clips[number])
        self.clips = sorted(set(clips.values())) or [0]
        self._place_the_unspoken(clips)
        self._complete_characters()

    @property
    def notes(self) -> list[str]:
        notes = [f"left out {counted(count, *_NOTES[what])}" for what, count in self.lost.items() if count]
        undated = f"{counted(self._undated, 'text has', 'texts have')} no clip's number, so times go by their order"
        return [*notes, undated] if self._undated else notes

    def _read_nodes(self, nodes: dict[Any, Any]) -> Iterator[tuple[int, Instance]]:
        for key, node in nodes.items():
            known = isinstance(node, Instance) and node.kind == NODE and isinstance(node.get("type"), str)
            if known and node.get("type") in (*_KINDS, "episodic", "semantic") and (number := _whole(key)) is not None:
                yield number, node
            else:
                self.lost["node"] += 1

    def _read_characters(self) -> list[list[int]]:
        """M3-Agent's last word on who is who. No equivalence joins two of them."""
        characters = []
        for name, tags in self._lists("character_mappings"):
            labels = [label for tag in tags if isinstance(tag, str) for label in ids_in(tag[:MOST_CHARACTERS])]
            members = sorted({self._labels[label] for label in labels if label in self._labels})
            self.lost["reference"] += sum(label not in self._labels for label in labels)
            for member in members:
                self._unions.take_side(member, "character", name)
            if members:
                characters.append(members)
                for label in ids_in(name[:MOST_CHARACTERS]) if isinstance(name, str) else ():
                    self._labels.setdefault(label, members[0])
        return characters

    def _read_edges(self) -> dict[int, dict[int, float]]:
        """For each text, its weight with each feature. The file has every edge both ways round."""
        weights: dict[int, dict[int, float]] = defaultdict(dict)
        broken = set()
        for pair, weight in _mapping(self._root.get("edges")).items():
            ends = [_whole(end) for end in pair] if isinstance(pair, tuple) else []
            known = [end for end in ends if end is not None and end in self._nodes]
            if len(known) != 2 or not isinstance(weight, int | float) or not math.isfinite(weight):
                broken.add(frozenset(pair) if ends else pair)
                continue
            text, feature = sorted(known, key=self.features.__contains__)
            if feature in self.features and weight > 0:
                weights[text][feature] = weight
        self.lost["edge"] = len(broken)
        return weights

    def _dated(self) -> Iterator[tuple[int, int]]:
        """Each text with its clip. A clip's events were written before its conclusions, which tells where one ends."""
        listed = {_whole(number): clip for clip, numbers in self._lists("text_nodes_by_clip") for number in numbers}
        clip, was_fact = 0, False
        for number, node in self._nodes.items():
            if number not in self.features:
                stated = map(_whole, (_mapping(node.get("metadata")).get("timestamp"), listed.get(number)))
                known = [each for each in stated if each is not None and each <= LAST_CLIP]
                self._undated += not known
                clip = known[0] if known else clip + (was_fact and node.get("type") == "episodic")
                was_fact = node.get("type") == "semantic"
                yield number, clip

    def _read_text(self, number: int, clip: int) -> None:
        node, edges = self._nodes[number], self._edges[number]
        for entry in _contents(node) or [None]:
            text = one_line(entry[:MOST_CHARACTERS].encode(errors="ignore").decode()) if isinstance(entry, str) else ""
            self.lost["tail"] += bool(text) and len(entry) > MOST_CHARACTERS
            slotted, who = self._slotted(text)
            if _EQUIVALENCE.match(text):
                self._equate(clip, who)
            elif any(map(str.isalnum, SLOT.sub("", slotted))):
                who = list(dict.fromkeys([*who, *edges]))
                weight = min(MOST_WEIGHT, round(max([1, *edges.values()])))
                self.lines.append(Line(number, clip, node.get("type") == "semantic", slotted, tuple(who), weight))
            else:
                self.lost["text"] += 1
            for feature in who:
                self.features[feature].clips.add(clip)

    def _slotted(self, text: str) -> tuple[str, list[int]]:
        who: list[int] = []

        def written(label: str) -> str:
            if (feature := self._labels.get(label)) is None:
                if not label.startswith(("<face", "<voice", "<character", "<speaker", "<person")):
                    return label.strip("<>").replace("_", " ")
                self.lost["reference"] += 1
                return "someone"
            who.extend({feature}.difference(who))
            return slot(who.index(feature))

        return re.sub("^someone", "Someone", with_slots(text, written)), who

    def _equate(self, clip: int, who: list[int]) -> None:
        held = len(who) > 1
        for one, other in pairwise(who):
            if self._unions.can_unite(one, other):
                self._unions.unite(one, other)
                self.equivalences.append((clip, one, other))
            else:
                held = False
        self.lost["equivalence"] += not held

    def _place_the_unspoken(self, clips: dict[int, int]) -> None:
        """A face or a voice got its id just before the texts of the clip that it was first met in."""
        clip = self.clips[-1]
        for number in reversed(self._nodes):
            clip = clips.get(number, clip)
            if number in self.features and not self.features[number].clips:
                self.features[number].clips.add(clip)

    def _complete_characters(self) -> None:
        """What no equivalence dates may have been learned as late as the last clip."""
        for first, *others in self._characters:
            for other in others:
                if self._unions.root(first) != self._unions.root(other):
                    self._equate(self.clips[-1], [first, other])

    def _lists(self, attribute: str) -> list[tuple[Any, Any]]:
        entries = [
            (key, each) for key, each in _mapping(self._root.get(attribute)).items() if isinstance(each, list | tuple)
        ]
        if sum(len(each) for _, each in entries) > MOST_CONTENTS:
            raise InputError(f"its {attribute} is over the limit of {MOST_CONTENTS:,} entries")
        return entries


def _mapping(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _contents(node: Instance) -> Sequence[Any]:
    contents = _mapping(node.get("metadata")).get("contents") or ()
    return contents if isinstance(contents, list | tuple) else [contents]


def _whole(value: Any) -> int | None:
    """An id or a clip's number, however a fork has stored it."""
    if isinstance(value, str) and len(value) < 19 and value.isdecimal():
        return int(value)
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**63 and value == int(value) else None
