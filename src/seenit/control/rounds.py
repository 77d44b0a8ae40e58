"""The paper's loop for a reader that cannot write queries: each round brings the next best clips, until they answer."""

from collections.abc import Callable, Sequence

from seenit.control.loop import Conclusion, Deliberation
from seenit.control.tools import CLIPS_A_SEARCH, Call, Tools
from seenit.meaning.judge import Judge
from seenit.models.protocols import LanguageModel
from seenit.results import Hit


class RoundsPolicy:
    def __init__(self, model: Callable[[], LanguageModel], tools: Tools) -> None:
        self._model, self._view = model, tools.view

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        judge = Judge(self._model())
        rounds: list[list[Hit]] = []
        while hits := (yield Call("search_clip", question, past=CLIPS_A_SEARCH * len(rounds))):
            rounds.append(hits)
            if answer := judge.read(question, [self._text(hits)])[0]:
                return Conclusion(answer, hits)
        if guess and rounds:
            return Conclusion(judge.read(question, [self._text(rounds[0])], guess=True)[0], rounds[0])
        return Conclusion(None)

    def _text(self, hits: Sequence[Hit]) -> str:
        return " ".join(map(self._view.passage, hits))
