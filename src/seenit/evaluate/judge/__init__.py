"""Whether an answer is right. As in the M3-Agent paper, it is if the reference answer follows from it."""

from pathlib import Path

from seenit.errors import ModelError
from seenit.evaluate.judge.local import follows
from seenit.evaluate.workshop import fingerprint
from seenit.models.roles import Models
from seenit.prompting import prompt


class AnswerJudge:
    def __init__(self, models: Models) -> None:
        self._models = models
        setting, serving = models.config.models.get("judge"), models.serving("judge")
        self._served = bool(setting and setting.url)
        method = [prompt(__file__, "served"), setting.request] if setting and setting.url else _own_text()
        self.name = serving.name
        self.identity = f"{serving.identity}#{fingerprint(method)}"
        """Changes with the model, the prompts and the rules, so that stored verdicts are made again."""

    def is_right(self, question: str, reference: str, answer: str) -> bool:
        """Raises ModelError where the model gives no verdict."""
        model = self._models["judge"]
        with self._models.running("judging"):
            if self._served:
                case = {"question": question, "reference": reference, "answer": answer}
                return bool(model.approves(prompt(__file__, "served"), case))
            if not model.reads(f"{question} {reference}"):
                raise ModelError(f"{self.name} cannot read this question's script; name a server in [models.judge]")
            return follows(model, question, reference, answer)


def _own_text() -> list[str]:
    folder = Path(__file__).parent
    return sorted(file.read_text(encoding="utf-8") for file in [*folder.glob("*.py"), *folder.glob("prompts/*.txt")])
