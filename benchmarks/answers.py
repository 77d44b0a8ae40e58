import json
import re
from pathlib import Path

QUESTIONS = Path(__file__).with_name("questions.json")


def run(bench):
    """the built-in policy on model-labelled questions: the answer must match, and so must its first evidence"""
    sets = json.loads(QUESTIONS.read_bytes())
    with bench.conclave() as memory:
        score("conclave", memory, sets["conclave"], shows)
    for name in ("household", "office"):
        with bench.memory(name) as memory:
            memory.remember(
                {"speaker": speaker, "text": text, "at": f"2026-03-0{day}T09:{ref:02}", "ref": ref}
                for ref, (day, speaker, text) in enumerate(sets[name]["turns"])
            )
            score(name, memory, sets[name]["questions"], lambda hit, *refs: hit.ref in refs)


def score(name, memory, questions, is_the_moment):
    right = 0
    for question, pattern, *moment in questions:
        found = memory.ask(question)
        if pattern is None or found.answer is None:
            correct = pattern is found.answer
        else:
            correct = bool(re.search(pattern, found.answer, re.IGNORECASE)) and is_the_moment(
                found.evidence[0], *moment
            )
        right += correct
        if not correct:
            print(f"  missed: {question} -> {found.answer} {[hit.text for hit in found.evidence[:1]]}")
    print(f"{name}: {right} of {len(questions)}", flush=True)
    return right


def shows(hit, file, *seconds):
    return hit.source.endswith(file) and any(hit.start <= second <= hit.end for second in seconds)
