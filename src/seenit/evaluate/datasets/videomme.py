"""Video-MME's long videos. The hub's Parquet file has a row for each question, the repository's JSON for each video."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, Field

from seenit.errors import InputError
from seenit.evaluate.benchmark import Missing, Part, Question, Subject
from seenit.evaluate.datasets.fields import UNDATED, Record, Text, multiple_choice, with_unique_ids
from seenit.evaluate.datasets.finding import Finder


class _Video(Record):
    video_id: Text
    # The second names, here and for `options`, are those of the repository's first release.
    duration: str = Field(validation_alias=AliasChoices("duration", "duration_category"))
    youtube_id: str = Field("", alias="videoID")
    url: str = ""
    questions: list[Any] | None = None

    @property
    def file_names(self) -> tuple[str, ...]:
        stems = (self.youtube_id or self.url.partition("v=")[2].partition("&")[0], self.video_id)
        return tuple(f"{stem}.mp4" for stem in stems if stem)


class _Question(Record):
    question_id: Text
    task_type: Text
    question: Text
    options: tuple[Text, ...] = Field(validation_alias=AliasChoices("options", "choices"))
    answer: Text


def read(records: dict[str, dict[str, Any]], finder: Finder) -> Iterator[Subject | Missing]:
    questions, file_names = defaultdict(list), {}
    for place, record in records.items():
        video = _Video.read(record, place)
        if video.duration.lower() != "long":
            continue
        file_names[video.video_id] = video.file_names
        for value in [record] if video.questions is None else video.questions:
            asked = _Question.read(value, place)
            choices, answer = multiple_choice(asked.options, asked.answer, place)
            question = Question(asked.question_id, asked.question, answer, (asked.task_type,), choices)
            questions[video.video_id].append(question)
    if not questions:
        raise InputError("holds no question about a video whose duration is `long`")
    for name, about in questions.items():
        # The hub's archives unpack into data/.
        places = (folder + file for file in file_names[name] for folder in ("data/", ""))
        if path := next(filter(None, map(finder.find, places)), None):
            yield Subject(name, with_unique_ids(about), (Part(path, UNDATED),))
        else:
            yield Missing(name, file_names[name][0], len(about))
