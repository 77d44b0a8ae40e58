"""The verdicts were written and labelled by a model. The judge is tuned on `dev.tsv`, and never on `test.tsv`."""

import csv
import time
from pathlib import Path

from benchmarks.common import table
from seenit.config import load_config
from seenit.evaluate.judge import AnswerJudge
from seenit.models.roles import Models
from seenit.progress import Progress

PLAIN = 'Question: {}\nAnswer: {}\nBased on that, can we conclude that the answer to the question is "{}"?'


def run(bench):
    """how often the judge agrees with 200 labelled verdicts, beside a substring match and one plain prompt"""
    models, cases = Models(load_config(), Progress()), verdicts("test")
    model = models["judge"]
    judges = {
        "judge": AnswerJudge(models).is_right,
        "one prompt": lambda asked, truth, said: (
            model.prefers([PLAIN.format(asked, said, truth)], "yes", "no")[0] > 0.5
        ),
        "substring": lambda asked, truth, said: truth.lower().rstrip(".") in said.lower(),
    }
    agreed, seconds = [], []
    for judge in judges.values():
        began = time.perf_counter()
        agreed.append([agrees(judge, case) for case in cases])
        seconds.append((time.perf_counter() - began) / len(cases))

    def row(title, column, value):
        chosen = [number for number, case in enumerate(cases) if column is None or case[column] == value]
        return title, len(chosen), *(f"{sum(each[n] for n in chosen) / len(chosen):.1%}" for each in agreed)

    table(
        ("agreement", "cases", *judges),
        *(row(kind, "kind", kind) for kind in sorted({case["kind"] for case in cases})),
        row("right answers", "right", "yes"),
        row("wrong answers", "right", "no"),
        row("all", None, None),
        ("seconds a verdict", "", *seconds),
    )


def verdicts(name):
    with (Path(__file__).with_name("verdicts") / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def agrees(judge, case):
    return judge(case["question"], case["reference"], case["answer"]) == (case["right"] == "yes")
