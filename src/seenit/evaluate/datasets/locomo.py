"""LoCoMo: long written conversations, each in dated sessions."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from seenit.errors import InputError
from seenit.evaluate.benchmark import Question, Subject
from seenit.evaluate.datasets.fields import Record, Text

ADVERSARIAL = "Adversarial"
_CATEGORIES = {1: "Multi-hop", 2: "Temporal", 3: "Open-domain", 4: "Single-hop", 5: ADVERSARIAL}
_SECONDS_A_TURN = 10
# The published file also has "D8:6; D9:17", "D:11:26" and "D30:05".
_REF = re.compile(r"D:?0*(\d+):0*(\d+)")


class _Turn(Record, str_strip_whitespace=False):
    speaker: str
    dia_id: str
    text: str
    blip_caption: str = ""


class _Question(Record):
    question: Text
    answer: Text | None = None
    """Nearly all adversarial questions have none: they ask about what was never said."""
    evidence: tuple[str, ...] = ()
    category: int = Field(ge=1, le=len(_CATEGORIES))


class _Sample(Record):
    sample_id: Text
    conversation: dict[str, list[Any] | str]
    qa: list[_Question]


def read(records: dict[str, dict[str, Any]]) -> Iterator[Subject]:
    for place, record in records.items():
        sample = _Sample.read(record, place)
        turns = tuple(_turns(sample))
        if not turns:
            raise InputError(f"{sample.sample_id}: the conversation has no turns")
        refs = {turn["ref"] for turn in turns}
        questions = (_question(f"{sample.sample_id}_Q{n}", asked, refs) for n, asked in enumerate(sample.qa, 1))
        yield Subject(sample.sample_id, tuple(questions), turns=turns)


def _turns(sample: _Sample) -> Iterator[dict[str, Any]]:
    for name, turns in sample.conversation.items():
        if not isinstance(turns, list):
            continue
        place, date = f"{sample.sample_id}, {name}", sample.conversation.get(f"{name}_date_time")
        try:
            began = datetime.strptime(str(date), "%I:%M %p on %d %B, %Y").astimezone()
        except ValueError as error:
            raise InputError(f"{place}: expected a date such as '1:56 pm on 8 May, 2023', not {date!r}") from error
        for index, value in enumerate(turns):
            turn = _Turn.read(value, f"{place}, turn {index + 1}")
            yield {
                "text": f"{turn.text} {turn.blip_caption}",
                "speaker": turn.speaker,
                "at": began + timedelta(seconds=_SECONDS_A_TURN * index),
                "source": name,
                "ref": turn.dia_id,
            }


def _question(name: str, asked: _Question, refs: set[str]) -> Question:
    cited = dict.fromkeys(f"D{session}:{turn}" for session, turn in _REF.findall(" ".join(asked.evidence)))
    evidence = tuple(ref for ref in cited if ref in refs)
    return Question(name, asked.question, asked.answer, (_CATEGORIES[asked.category],), evidence=evidence)
