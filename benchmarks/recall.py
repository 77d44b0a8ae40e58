import json
from datetime import datetime, timedelta
from statistics import mean

import numpy as np

from benchmarks.common import table
from seenit.arrays import unit
from seenit.config import Config
from seenit.models.roles import Models
from seenit.progress import Progress

TUNED_ON = 2


def run(bench):
    """LoCoMo evidence recall@10, categories 1 to 4, beside the paper's cosine-only search"""
    embedder = Models(Config(), Progress())["text"]
    scores = {}
    for number, (items, questions) in enumerate(conversations(bench)):
        vectors = unit(embedder.embed([f"{item['speaker']}: {item['text']}" for item in items]))
        with bench.memory(f"locomo{number}") as memory:
            memory.remember(items, facts=False)
            for question, evidence in questions:
                nearest = np.argsort(-vectors @ embedder.embed([question], query=True)[0])[:10]
                for method, found in {
                    "cosine only": [items[index]["ref"] for index in nearest],
                    "search": [hit.ref for hit in memory.search(question)],
                    "search, deep": [hit.ref for hit in memory.search(question, deep=True)],
                }.items():
                    share = len(evidence.intersection(found)) / len(evidence)
                    scores.setdefault(method, ([], []))[number >= TUNED_ON].append(100 * share)
    rows = [(method, mean(tuned), mean(unseen), mean(tuned + unseen)) for method, (tuned, unseen) in scores.items()]
    table(("%", "first two", "other three", "all"), *rows)


def conversations(bench):
    """Each conversation's turns as items, and its questions with the ids of their evidence."""
    for sample in json.loads((bench.data / "questions/locomo5.json").read_bytes()):
        sessions, items = sample["conversation"], []
        for name, turns in sessions.items():
            if isinstance(turns, list):
                began = datetime.strptime(sessions[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").astimezone()
                items += [
                    {
                        "text": f"{turn['text']} {turn.get('blip_caption', '')}",
                        "speaker": turn["speaker"],
                        "at": began + timedelta(seconds=10 * index),
                        "source": name,
                        "ref": turn["dia_id"],
                    }
                    for index, turn in enumerate(turns)
                ]
        yield (
            items,
            [(qa["question"], set(qa["evidence"])) for qa in sample["qa"] if qa["category"] < 5 and qa["evidence"]],
        )
