"""Socratic Models (Zeng et al., 2022): each clip becomes a description, and a language model reads the nearest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from seenit.errors import SetupError
from seenit.evaluate.benchmark import Question, Subject
from seenit.evaluate.choosing import choose
from seenit.evaluate.outcomes import Passage, Response, Round
from seenit.evaluate.systems import Recall
from seenit.evaluate.workshop import Workshop, deciding
from seenit.languages import ENGLISH, detect
from seenit.meaning.judge import Judge
from seenit.models.card import card_of
from seenit.recall.cosine import Cosines
from seenit.results import Hit

# It knows nobody by face or voice, and draws no conclusions.
SENSES = ("speech", "scenes", "screen")
CLIP_SECONDS, MOST_LINES = 30, 16
# As many as the built-in reader holds.
CLIPS_READ = 4


class Socratic:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._models = workshop, workshop.models
        self.settings = deciding(self._models.config)

    def models(self) -> dict[str, str]:
        return self._workshop.names(self._models, SENSES, ("text", "answers"))

    @contextmanager
    def memorize(self, subject: Subject) -> Iterator[Recall]:
        with self._workshop.memory(subject, self._models, SENSES) as (memory, seconds):
            cosines = Cosines(self._models)

            def answer(question: Question) -> Response:
                names = {person.id: person.name for person in memory.people(before=question.before)}
                lines = [replace(hit, text=_line(hit, names)) for hit in memory.timeline(before=question.before)]
                clips = list(_clips(lines))
                language = detect(question.text, ENGLISH, {ENGLISH})
                nearest = cosines.nearest(question.text, list(map(_description, clips)), [language])
                return self._read(question, [line for place, _ in nearest[:CLIPS_READ] for line in clips[place]])

            yield Recall(answer, seconds)

    def _read(self, question: Question, lines: Sequence[Hit]) -> Response:
        if card_of(self._models.config, "answers"):
            raise SetupError(
                "a trained control agent cannot be socratic's reader; name one in [systems.socratic.answers]"
            )
        model, found = self._models["answers"], list(map(Passage.of, lines))
        response = Response(None, found, [Round("retrieve", question.text, found)])
        with self._models.running("answers"):
            if question.choices:
                return replace(response, answer=choose(model, question, response))
            (answer,) = Judge(model).read(question.text, [_description(lines)], guess=self._workshop.guess)
        return replace(response, answer=answer)


def _line(hit: Hit, names: dict[int, str | None]) -> str:
    """A transcript's speakers are known."""
    if hit.sense == "speech":
        return f'{names.get(hit.speaker or 0) or "Someone"} said: "{hit.text}"'
    return f"The screen shows: {hit.text}." if hit.sense == "screen" else hit.text


def _clips(lines: Sequence[Hit]) -> Iterator[list[Hit]]:
    by_source = sorted(lines, key=lambda line: line.source)
    for _, clip in groupby(by_source, lambda line: (line.source, line.start // CLIP_SECONDS)):
        held = list(clip)
        # Turns of text have no offsets.
        step = len(held) if held[-1].end else MOST_LINES
        yield from (held[start : start + step] for start in range(0, len(held), step))


def _description(lines: Sequence[Hit]) -> str:
    return " ".join(line.text for line in lines)
