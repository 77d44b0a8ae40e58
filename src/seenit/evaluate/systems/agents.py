"""The systems that keep a memory graph and search it in rounds. Each is seenit's code under other settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from seenit.config import Config, Role
from seenit.evaluate.benchmark import Question, Subject
from seenit.evaluate.choosing import choose
from seenit.evaluate.outcomes import Response
from seenit.evaluate.systems import Recall
from seenit.evaluate.workshop import Workshop, deciding
from seenit.senses import SENSES

_AS_THE_PAPER = {"links": "paper", "ranking": "cosine", "policy": "paper", "rounds": 5}


class Seenit:
    searches_with: tuple[Role, ...] = ("text", "reranker", "answers")

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._models = workshop.models.under(self.configured(workshop.models.config))
        self.settings = deciding(self._models.config)

    def configured(self, config: Config) -> Config:
        return config

    def models(self) -> dict[str, str]:
        return self._workshop.names(self._models, SENSES, self.searches_with)

    @contextmanager
    def memorize(self, subject: Subject) -> Iterator[Recall]:
        with self._workshop.memory(subject, self._models, SENSES) as (memory, seconds):

            def answer(question: Question) -> Response:
                chats = self._models.chats
                text = question.in_full if chats else question.text
                response = Response.of(memory.ask(text, guess=self._workshop.guess, before=question.before))
                if question.choices and not chats:
                    return replace(response, answer=choose(self._models["answers"], question, response))
                return response

            yield Recall(answer, seconds)


class M3Agent(Seenit):
    searches_with = ("text", "answers")

    def configured(self, config: Config) -> Config:
        return config.model_copy(update=_AS_THE_PAPER)
