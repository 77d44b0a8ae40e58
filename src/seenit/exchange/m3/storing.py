"""Putting a graph into the memory: every model call first, and then one transaction."""

from functools import cache

from seenit.arrays import Floats
from seenit.exchange.m3 import names, samples
from seenit.exchange.m3.graph import CLIP_SECONDS, Graph, Line
from seenit.languages import detect_each
from seenit.meaning.grammar import NEGATION
from seenit.memorize.embedding import vectors_of
from seenit.memorize.job import Run
from seenit.memorize.writer import Writer
from seenit.observations import SLOT, Event, Sighting
from seenit.people.anchors import moment_of
from seenit.people.naming import INTRODUCTION_WEIGHT
from seenit.people.ties import tie_clip
from seenit.recall.spaces import TEXTS_AT_ONCE
from seenit.store.embeddings import Space
from seenit.store.sightings import StoredSighting

# As a vote, enough for a link by either rule. The roster follows it whatever other votes there are.
EQUIVALENCE_WEIGHT = 2


class Prepared:
    """A graph with its vectors, samples and names."""

    def __init__(self, run: Run, graph: Graph) -> None:
        self._store, self._models, self._graph = run.store, run.models, graph
        self._languages = detect_each([SLOT.sub("someone", line.text) for line in graph.lines])
        is_a_name = cache(self._is_a_name)
        self._names = [list(names.stated(line.text, is_a_name)) for line in graph.lines]
        self._sightings: dict[int, dict[int, Sighting]] = {}
        with run.progress.task("Embedding faces and voices", len(graph.features)) as advance:
            for number, feature in graph.features.items():
                self._sightings[number] = samples.sightings(run.models, feature, graph.lost)
                advance(1)
        kinds = {each.kind for own in self._sightings.values() for each in own.values() if each.vector.size}
        self._matchers = {kind: Writer(run.store, run.models).matcher(kind) for kind in sorted(kinds)}
        texts = [(line.text, language) for line, language in zip(graph.lines, self._languages, strict=True)]
        self._vectors: list[dict[Space, Floats]] = []
        with run.progress.task("Embedding memories", len(texts)) as advance:
            for start in range(0, len(texts), TEXTS_AT_ONCE):
                self._vectors += vectors_of(run.store, run.models, batch := texts[start : start + TEXTS_AT_ONCE])
                advance(len(batch))

    def write(self, source_id: int, began_at: float) -> None:
        """Inside a write. All that is in a clip is dated by its start, so a cutoff at its end is exact."""
        store, graph = self._store, self._graph
        clips = {n: store.sources.put_clip(source_id, n, n * CLIP_SECONDS, (n + 1) * CLIP_SECONDS) for n in graph.clips}
        met = {number: self._add_feature(number, clips, began_at) for number in graph.features}
        claims: dict[int, int] = {}
        firsts: dict[object, int] = {}
        for line, language, vector, named in zip(graph.lines, self._languages, self._vectors, self._names, strict=True):
            cast, at = [met[feature][line.clip] for feature in line.who], began_at + line.clip * CLIP_SECONDS
            memory_id = self._add_line(line, language, cast, clips[line.clip], at)
            store.embeddings.put(memory_id, vector)
            if line.is_fact:
                claims[memory_id] = firsts.setdefault((line.text, line.who), memory_id)
            for slot, name in named:
                store.sightings.vote_name(
                    memory_id, cast[slot].id, name, INTRODUCTION_WEIGHT * line.weight, at, by_model=True
                )
        store.facts.relate(claims, [])
        for clip, *pair in graph.equivalences:
            voice, other = sorted(
                (met[n].get(clip) or met[n][max(met[n])] for n in pair), key=lambda s: s.kind == "face"
            )
            store.sightings.vote(voice.id, other.id, "model", EQUIVALENCE_WEIGHT, began_at + clip * CLIP_SECONDS)
        for clip_id in clips.values():
            tie_clip(store, clip_id)
            for matcher in self._matchers.values():
                matcher.revise(clip_id)

    def _add_feature(self, number: int, clips: dict[int, int], began_at: float) -> dict[int, StoredSighting]:
        store, kind = self._store, self._graph.features[number].kind
        model = self._matchers[kind].model if kind in self._matchers else None
        stored = {
            clip: StoredSighting.standing_for(
                each, store.sightings.add(clips[clip], each, began_at + each.start, model)
            )
            for clip, each in self._sightings[number].items()
        }
        store.entities.assign((each.id for each in stored.values()), entity := store.entities.add(kind, None))
        store.entities.recount([entity])
        return stored

    def _add_line(self, line: Line, language: str, cast: list[StoredSighting], clip_id: int, at: float) -> int:
        start, who = line.clip * CLIP_SECONDS, [moment_of(each) for each in cast]
        told = Event(
            "scene", line.text, start, start + CLIP_SECONDS, ref=line.node, extra={"who": who}, language=language
        )
        if not line.is_fact:
            return self._store.memories.add_event(clip_id, told, at)
        return self._store.memories.add_given_fact(clip_id, told, at, not NEGATION.search(line.text), line.weight)

    def _is_a_name(self, words: str) -> bool:
        if self._models.lack("names"):
            return False
        with self._models.running("names"):
            return bool(self._models["names"].find(f"{words} is late."))
