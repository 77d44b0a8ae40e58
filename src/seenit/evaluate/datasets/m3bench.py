"""M3-Bench, robot and web: an object with an entry for each video."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from seenit.evaluate.benchmark import Missing, Moment, Part, Question, Subject
from seenit.evaluate.datasets.fields import UNDATED, FileName, Record, Text, Time, with_unique_ids
from seenit.evaluate.datasets.finding import Finder
from seenit.evaluate.datasets.recordings import length_of
from seenit.sources.items import Offset

CLIP_SECONDS = 30
# Stated lengths are a few frames off, which must not let a cutoff slip into the next recording.
_SLACK_SECONDS = 0.5
# The robot file, and the paper's first version, have older names for two of the five types.
_RENAMED = {"multi-detail reasoning": "Multi-Evidence Reasoning", "human understanding": "Person Understanding"}


class _Video(Record):
    path: FileName
    at: Time = UNDATED


class _Evidence(Record):
    video: int = Field(0, ge=0)
    start: Offset
    end: Offset


class _Question(Record):
    question: Text
    answer: Text | None
    question_id: Text | None = None
    type: Annotated[tuple[Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)] = ()
    before_clip: int | None = Field(None, ge=0, le=10**6)
    evidence: tuple[_Evidence, ...] = ()


class _Entry(Record):
    video_path: Annotated[
        list[_Video],
        Field(min_length=1),
        BeforeValidator(lambda value: [{"path": value}] if isinstance(value, str) else value),
    ]
    mem_path: str | None = None
    qa_list: list[_Question]

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if any(earlier.at >= later.at for earlier, later in pairwise(self.video_path)):
            raise ValueError("each video of `video_path` needs an `at` later than that of the one before")
        for asked in self.qa_list:
            if any(each.video >= len(self.video_path) or each.end < each.start for each in asked.evidence):
                raise ValueError(f"the evidence for {asked.question!r} is in no listed video, or ends before it starts")
        return self


def read(entries: dict[str, Any], finder: Finder, graphs: bool) -> Iterator[Subject | Missing]:
    for name, value in entries.items():
        entry = _Entry.read(value, name)
        paths = [finder.find(video.path) for video in entry.video_path]
        graph = finder.find(entry.mem_path) if entry.mem_path and (graphs or None in paths) else None
        if graph:
            yield _subject(name, entry, (), Part(graph, entry.video_path[0].at))
        elif None in paths:
            yield Missing(name, entry.video_path[paths.index(None)].path, len(entry.qa_list))
        else:
            parts = (Part(path, video.at) for path, video in zip(paths, entry.video_path, strict=True) if path)
            yield _subject(name, entry, tuple(parts), None)


def _subject(name: str, entry: _Entry, parts: tuple[Part, ...], graph: Part | None) -> Subject:
    timeline, length = [graph] if graph else parts, cache(length_of)

    def cutoff(clip: int) -> datetime:
        """M3-Agent keeps the clip numbered `before_clip`, and counts from zero."""
        left = float((clip + 1) * CLIP_SECONDS)
        for part in timeline:
            if part is timeline[-1] or left <= length(part.path) + _SLACK_SECONDS:
                break
            left -= length(part.path)
        return part.at + timedelta(seconds=left)

    questions = (
        Question(
            asked.question_id or f"{name}_Q{number}",
            asked.question,
            asked.answer,
            tuple(dict.fromkeys(_RENAMED.get(kind.lower(), kind) for kind in asked.type)),
            before=None if asked.before_clip is None else cutoff(asked.before_clip),
            evidence=_moments(asked.evidence, parts),
        )
        for number, asked in enumerate(entry.qa_list, 1)
    )
    return Subject(name, with_unique_ids(questions), parts, graph=graph)


def _moments(evidence: Sequence[_Evidence], parts: Sequence[Part]) -> tuple[Moment, ...]:
    return tuple(Moment(str(parts[each.video].path), each.start, each.end) for each in evidence if parts)
