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
# A cause in the morning, and its effect in the afternoon, in other words.
DISTANT = (
    ("The power went out all night.", "All the ice cream melted.", "Why did the ice cream melt?", "power"),
    ("I ran a marathon today.", "My knees swelled up badly.", "Why did Nora's knees swell?", "marathon"),
    ("A pipe burst upstairs.", "The ceiling collapsed in the hall.", "Why did the ceiling collapse?", "pipe"),
    ("The bus drivers went on strike.", "I arrived two hours late for my exam.", "Why was Nora late?", "strike"),
    ("I left the gate open.", "The goats escaped into the road.", "Why did the goats escape?", "gate"),
    ("I ate some raw oysters.", "I got food poisoning.", "Why did Nora get food poisoning?", "oysters"),
    ("A hard frost hit the valley.", "The tomato seedlings died.", "Why did the seedlings die?", "frost"),
    ("I parked on a double yellow line.", "I received a sixty pound fine.", "Why was Nora fined?", "parked"),
)
BETWEEN = ("I bought a {} scarf.", "I painted a {} chair.", "My sister sent me a {} teapot.")
COLOURS = ("red", "blue", "green", "white", "black", "pink", "grey", "brown")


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
    distant_causes(bench)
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


def distant_causes(bench):
    with bench.memory("distant") as memory:
        for week, ((cause, effect, *_), colour) in enumerate(zip(DISTANT, COLOURS, strict=True)):
            morning = datetime(2026, 1, 5, 8).astimezone() + timedelta(weeks=week)
            day = [cause, *(text.format(colour) for text in BETWEEN), effect]
            memory.remember(
                {"text": text, "speaker": "Nora", "at": morning + timedelta(hours=2 * n)} for n, text in enumerate(day)
            )
    for part in ("nothing", "cause edges"):
        with without(bench, "distant", SWITCHES[part]) as memory:
            answered = sum(word in (memory.ask(question).answer or "") for *_, question, word in DISTANT)
            found = sum(
                any(word in hit.text for hit in memory.search(question, HITS)) for *_, question, word in DISTANT
            )
        print(f"causes hours before their effects, of {len(DISTANT)}, {part} off: {answered} answered, {found} found")
