"""One HTML file that needs no script and no network."""

import base64
import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from seenit.evaluate.benchmark import Moment
from seenit.evaluate.outcomes import Evaluation, Passage
from seenit.evaluate.report.tables import shortfall, tables, with_interval
from seenit.evaluate.scores import Score, Scores, evidence_found
from seenit.times import clock
from seenit.wording import counted

# The more traces a page has, the fewer passages it shows of each search. This many make about 15 MB.
_PASSAGES_ON_A_PAGE = 60_000
_LONGEST_PASSAGE = 240
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Axis:
    """Seconds, on a scale of powers of ten."""

    first: int
    last: int

    @classmethod
    def over(cls, values: Sequence[float]) -> "Axis":
        powers = [math.log10(value) for value in values if value > 0] or [0]
        return cls(math.floor(min(powers)), math.floor(max(powers)) + 1)

    @property
    def ticks(self) -> list[float]:
        return [10.0**power for power in range(self.first, self.last + 1)]

    def share(self, value: float) -> float:
        return (math.log10(value) - self.first) / (self.last - self.first) if value > 0 else 0


def html(evaluation: Evaluation, scores: Scores) -> Iterator[str]:
    traces = {trial.system: [each for each in trial.outcomes if not each.right] for trial in evaluation.trials}
    searches = sum(len(each.response.rounds) + 1 for some in traces.values() for each in some if each.response)
    style = (_HERE / "page.css").read_text(encoding="utf-8")
    pages = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters.update(
        interval=with_interval,
        percent=lambda share: f"{100 * share:.1f}%",
        counted=counted,
        passage=_passage,
        label=_label,
    )
    return pages.get_template("page.html").generate(
        scores=scores,
        tables=tables(scores),
        shortfall=shortfall(scores),
        traces=traces,
        shown=max(1, _PASSAGES_ON_A_PAGE // max(1, searches)),
        evidence_found=evidence_found,
        timings=_timings(scores.systems),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )


def _timings(systems: Sequence[Score]) -> list[tuple[str, Axis, list[float]]]:
    timings = {
        "Seconds to answer a question": [score.seconds or 0 for score in systems],
        "Seconds to memorize": [score.memorizing_seconds for score in systems],
    }
    return [(title, Axis.over(seconds), seconds) for title, seconds in timings.items() if any(seconds)]


def _passage(passage: Passage) -> str:
    ref = "" if passage.ref is None else f" {passage.ref}"
    place = _label(Moment(passage.source, passage.start, passage.end)) + ref
    text = " ".join(passage.text.split())
    return f"[{place}] {text if len(text) <= _LONGEST_PASSAGE else text[:_LONGEST_PASSAGE] + '…'}"


def _label(label: Moment | str) -> str:
    if isinstance(label, str):
        return label
    return PurePath(label.source).name + (f" {clock(label.start)}–{clock(label.end)}" if label.end else "")
