"""The report's tables as text, so that the terminal and the page say the same."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from seenit.evaluate.scores import Accuracy, Score, Scores
from seenit.times import clock
from seenit.wording import counted

BLANK = "–"


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""
    figures: bool = True
    """Whether all but its first column hold numbers."""

    def within(self, width: int, gap: int) -> Iterator[list[list[str]]]:
        """Its headings and rows, in blocks of the columns that fit side by side. Each block repeats the first."""
        first, *others = zip(self.headings, *self.rows, strict=True)
        blocks = [[first, others[0]]]
        for column in others[1:]:
            if sum(gap + max(map(len, each)) for each in (*blocks[-1], column)) > width:
                blocks.append([first])
            blocks[-1].append(column)
        return ([list(row) for row in zip(*block, strict=True)] for block in blocks)


def tables(scores: Scores) -> list[Table]:
    return [table for table in (_summary(scores), _models(scores), _by_type(scores), _paired(scores)) if table.rows]


def with_interval(accuracy: Accuracy | None) -> str:
    return f"{100 * accuracy.share:.1f} ({100 * accuracy.low:.0f}–{100 * accuracy.high:.0f})" if accuracy else BLANK


def shortfall(scores: Scores) -> str:
    """How much of the benchmark could not be asked."""
    videos = counted(len(scores.missing), "video is", "videos are")
    questions = counted(sum(each.questions for each in scores.missing), "question", "questions")
    return f"{videos} missing, with {questions}"


def _figure(value: float | None, form: str, scale: int = 1) -> str:
    return BLANK if value is None else format(scale * value, form)


def _summary(scores: Scores) -> Table:
    headings = ["System", "Accuracy %", "Right", "Wrong", "Failed", "Evidence %", "Rounds", "Tokens", "Seconds"]
    rows = [
        [
            score.system,
            with_interval(score.accuracy),
            f"{score.accuracy.right if score.accuracy else 0:,}",
            f"{score.accuracy.wrong if score.accuracy else 0:,}",
            _failures(score),
            _figure(score.evidence_recall, ".1f", 100),
            _figure(score.rounds, ".1f"),
            _figure(score.tokens, ",.0f"),
            _figure(score.seconds, ".2f"),
            clock(score.memorizing_seconds),
        ]
        for score in scores.systems
    ]
    note = "In brackets, 95% intervals. Rounds, tokens and seconds are for a question."
    return Table("Results", [*headings, "Memorizing"], rows, note)


def _failures(score: Score) -> str:
    counts = {"system": score.system_failures, "judge": score.judge_failures}
    return ", ".join(f"{count:,} {whose}" for whose, count in counts.items() if count) or "0"


def _by_type(scores: Scores) -> Table:
    rows = [[kind, *(with_interval(score.by_type[kind]) for score in scores.systems)] for kind in scores.types]
    return Table("Accuracy by type, %", ["Type", *(score.system for score in scores.systems)], rows)


def _paired(scores: Scores) -> Table:
    best = scores.comparisons[0].best if scores.comparisons else ""
    rows = [
        [
            each.system,
            *(f"{count:,}" for count in (each.questions, each.errors, each.errors_of_best)),
            *(f"{count:,}" for count in (each.only_this_right, each.only_best_right)),
            "< 0.001" if each.p < 0.001 else f"{each.p:.3f}",
        ]
        for each in scores.comparisons
    ]
    headings = ["System", "Questions", "Its errors", f"Errors of {best}", "Only it right", f"Only {best} right", "p"]
    note = "On the questions that both have a verdict for. p is from McNemar's exact test."
    return Table(f"Beside the most accurate, {best}", headings, rows, note)


def _models(scores: Scores) -> Table:
    """Systems that ran the same models share a row."""
    sharing = defaultdict(list)
    for score in scores.systems:
        roles = defaultdict(list)
        for role, model in score.models.items():
            roles[model].append(role)
        sharing["; ".join(f"{', '.join(names)}: {model}" for model, names in roles.items())].append(score.system)
    rows = [[", ".join(systems), models or BLANK] for models, systems in sharing.items()]
    return Table(
        "Models that ran",
        ["System", "Models"],
        [*rows, ["The judge", scores.judge or "none was needed"]] if rows else [],
        figures=False,
    )
