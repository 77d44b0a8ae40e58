import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

from benchmarks import answers, reasoning, spoken
from benchmarks.common import table
from seenit.recall import standing

HITS = 5
SWITCHES = {
    "nothing": "",
    "negation and conflict": """UPDATE memories SET polarity = abs(polarity);
        DELETE FROM edges WHERE kind IN ('contradicts', 'supersedes')""",
    "time edges": "DELETE FROM edges WHERE kind = 'next'",
    "cause edges": "DELETE FROM edges WHERE kind = 'causes'",
    "semantic memory": "PRAGMA foreign_keys = ON; DELETE FROM memories WHERE kind = 'semantic'",
}
# What someone is busy with changes without anyone saying that it has.
PASSING = (
    ("I'm reading a novel called {}.", "What is {} reading?", "Middlemarch", "Beloved"),
    ("I'm learning to speak {}.", "Which language is {} learning?", "Greek", "Polish"),
    ("I'm training for a {}.", "What is {} training for?", "marathon", "triathlon"),
    ("I'm saving up for a {}.", "What is {} saving for?", "piano", "kayak"),
    ("I'm knitting a {} for my niece.", "What is {} knitting?", "scarf", "cardigan"),
    ("I'm watching a series about {}.", "Which series is {} watching?", "whales", "chefs"),
    ("I'm working on the {} project.", "What is {} working on?", "harbour", "museum"),
    ("I'm taking an evening class in {}.", "Which class is {} taking?", "pottery", "welding"),
)


def run(bench):
    """what each part of the graph is worth, by switching it off"""
    watched = [(name, conversation, recordings) for name, conversation, recordings, _ in reasoning.watched(bench)]
    rows = []
    for part, script in SWITCHES.items():
        scores = []
        for name, conversation, recordings in watched:
            with without(bench, name, script) as memory:
                scores += [(each["kind"], *score(memory, each, recordings)) for each in conversation["questions"]]
        found = [share for _, _, share, _ in scores if share is not None]
        causes = [share for kind, _, share, _ in scores if kind == "cause"]
        fresh = sum(first for kind, _, _, first in scores if kind == "change")
        rows.append(
            (
                part,
                sum(each[1] for each in scores),
                100 * sum(found) / len(found),
                100 * sum(causes) / len(causes),
                fresh,
            )
        )
    table(
        ("switched off", "answers right", f"evidence in top {HITS}, %", "of causes, %", "changes right at top"), *rows
    )
    print(f"the fresh fact first, of {2 * len(PASSING)}: {decay(bench)} with decay", end=", ")
    with patch.object(standing, "DECAY", 0):
        print(f"{decay(bench)} without")
    bench.conclave().close()
    for label, script in {"with links": "", "without links": "DELETE FROM votes"}.items():
        with without(bench, "conclave", script) as memory:
            answers.score(label, memory, json.loads(answers.QUESTIONS.read_bytes())["conclave"], answers.shows)


@contextmanager
def without(bench, name, script):
    whole, copy = (sqlite3.connect(bench.scratch / f"{file}.db") for file in (name, "ablated"))
    with closing(whole), closing(copy):
        whole.backup(copy)
        copy.executescript(script)
    with bench.memory("ablated") as memory:
        yield memory


def score(memory, question, recordings):
    """Whether `ask` is right, the share of the evidence that `search` finds, and whether its best hit is evidence."""
    text, before = question["question"], question.get("before")
    hits = memory.search(text, HITS, before=before)
    places = []
    for recording, number in (map(int, turn.split(".")) for turn in question["turns"]):
        wav, _, spans = recordings[recording]
        places.append([hit.source == str(wav) and spoken.overlaps(hit, *spans[number]) for hit in hits])
    share = sum(map(any, places)) / len(places) if places else None
    return reasoning.is_right(question, memory.ask(text, before=before).answer), share, any(each[0] for each in places)


def decay(bench):
    """Two people say the same two things a year apart, in opposite orders."""
    with bench.memory("passing") as memory:
        people = {"Nora": slice(None), "Ben": slice(None, None, -1)}
        if not memory.sources():
            memory.remember(
                {
                    "text": said.format(value),
                    "speaker": name,
                    "at": datetime(year, 3, 1).astimezone() + timedelta(days=day),
                }
                for name, order in people.items()
                for day, (said, _, *values) in enumerate(PASSING)
                for year, value in zip((2025, 2026), values[order], strict=True)
            )
        asked = (
            (question.format(name), values[order][1])
            for name, order in people.items()
            for _, question, *values in PASSING
        )
        return sum(fresh in memory.search(question)[0].text for question, fresh in asked)
