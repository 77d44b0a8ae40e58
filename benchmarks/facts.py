import random

from benchmarks import recall
from seenit.recall.view import Filters

SAMPLED, SESSIONS = 100, ("session_1", "session_6", "session_11", "session_13", "session_17")
RECORDINGS = ("video/conclave", "video/avobjects", "video/clearervoice", "video/gestsync", "voices/pyannote-sample")


def run(bench):
    """a seeded sample of facts with their evidence, to be read and labelled, and a fact said 200 times"""
    with bench.memory("recordings") as memory:
        memory.watch([bench.data / folder for folder in RECORDINGS], senses="speech,voices,facts")
        drawn = with_evidence(memory)
    for number, (items, _) in enumerate(recall.conversations(bench)):
        with bench.memory(f"facts{number}") as memory:
            memory.remember(item for item in items if item["source"] in SESSIONS)
            drawn += with_evidence(memory)
    print(f"{len(drawn)} facts")
    for number, (fact, evidence) in enumerate(random.Random(0).sample(drawn, min(SAMPLED, len(drawn))), 1):
        print(f"{number:3} {fact}\n      from: {evidence}")
    with bench.memory("facts0") as memory:
        memory.remember([{"text": "I never drink coffee.", "speaker": "Nora"}] * 200)
        hits = memory.search("What does Nora drink?")
        print(f"said 200 times: {len(memory.profile('Nora').facts)} fact,", end=" ")
        print(f"{sum('never drink' in hit.text for hit in hits)} of {len(hits)} hits")


def with_evidence(memory):
    view = memory._view(Filters())
    facts = view.hits(view.store.memories.facts(view.scope))
    return [(fact.text, " ".join(map(view.passage, view.cited_by(fact)))) for fact in facts]
