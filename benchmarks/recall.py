import sqlite3
from collections import Counter
from statistics import mean

import numpy as np

from benchmarks.common import table
from seenit.arrays import unit
from seenit.config import Config
from seenit.evaluate.datasets import load
from seenit.evaluate.datasets.locomo import ADVERSARIAL
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.words import terms

TUNED_ON = 3
HITS = 10
RANK_OFFSET = 60  # The usual constant of reciprocal rank fusion.


def run(bench):
    """LoCoMo evidence recall@10, categories 1 to 4, beside the paper's cosine-only search, BM25 and their fusion"""
    embedder = Models(Config(), Progress())["text"]
    shares = {}
    for number, (items, questions) in enumerate(conversations(bench)):
        plain = Baselines(embedder, items)
        with bench.memory(f"locomo{number}") as memory:
            memory.remember(items, facts=False)
            for method, find in {
                "dense only (the paper)": plain.dense,
                "BM25": plain.keywords,
                "plain hybrid": plain.hybrid,
                "search": searching(memory),
                "search, deep": searching(memory, deep=True),
            }.items():
                shares.setdefault(method, ([], []))[number >= TUNED_ON].extend(found_shares(find, questions))
    rows = [(method, mean(tuned), mean(unseen), mean(tuned + unseen)) for method, (tuned, unseen) in shares.items()]
    table(("%", "first three", "other two", "all"), *rows)


def recall(memories, questions, **options):
    """Evidence recall@10 in percent, for memories and the list of questions about each. `options` go to `search`."""
    pairs = zip(memories, questions, strict=True)
    return mean(share for memory, asked in pairs for share in found_shares(searching(memory, **options), asked))


def found_shares(find, questions):
    return [100 * len(evidence.intersection(find(question)[:HITS])) / len(evidence) for question, evidence in questions]


def searching(memory, **options):
    return lambda question: [hit.ref for hit in memory.search(question, HITS, **options)]


class Baselines:
    """Each gives the ids of turns, the best first. A turn is indexed with its speaker's name."""

    def __init__(self, embedder, items):
        texts = [f"{item['speaker']}: {item['text']}" for item in items]
        self._embedder, self._refs = embedder, [item["ref"] for item in items]
        self._vectors = unit(embedder.embed(texts))
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE turns USING fts5 (ref UNINDEXED, text, tokenize = 'porter unicode61')")
        self._db.executemany("INSERT INTO turns VALUES (?, ?)", zip(self._refs, texts, strict=True))

    def dense(self, question):
        return [self._refs[i] for i in np.argsort(-self._vectors @ self._embedder.embed([question], query=True)[0])]

    def keywords(self, question):
        words = " OR ".join(f'"{term}"' for term in dict.fromkeys(terms(question)))
        return [ref for (ref,) in self._db.execute("SELECT ref FROM turns WHERE turns MATCH ? ORDER BY rank", [words])]

    def hybrid(self, question):
        scores = Counter()
        for ranked in (self.dense(question), self.keywords(question)):
            scores.update({ref: 1 / (RANK_OFFSET + rank) for rank, ref in enumerate(ranked, 1)})
        return [ref for ref, _ in scores.most_common()]


def conversations(bench):
    """Each conversation's turns as items, and its questions with the ids of their evidence."""
    for subject in load(bench.data / "questions/locomo5.json").subjects:
        asked = [each for each in subject.questions if each.evidence and ADVERSARIAL not in each.types]
        yield list(subject.turns), [(each.text, set(each.evidence)) for each in asked]
