"""Whether an answer is right. As in the M3-Agent paper, it is if the reference answer follows from it."""

from seenit.evaluate.workshop import fingerprint
from seenit.models.roles import Models
from seenit.prompting import one_line, prompt


class AnswerJudge:
    def __init__(self, models: Models) -> None:
        self._models = models
        setting, serving = models.config.models.get("judge"), models.serving("judge")
        self._served = bool(setting and setting.url)
        self.name = serving.name
        self.identity = f"{serving.identity}#{fingerprint(self._served, prompt(__file__, 'served'), 0)}"
        """Verdicts of two identities are not comparable."""

    def is_right(self, question: str, reference: str, answer: str) -> bool:
        """Raises ModelError where the model gives no verdict."""
        model, case = self._models["judge"], {"question": question, "reference": reference, "answer": answer}
        with self._models.running("judging"):
            if self._served:
                return bool(model.approves(prompt(__file__, "served"), case))
            asked = prompt(__file__, "follows", **{field: one_line(text) for field, text in case.items()})
            return bool(model.prefers([asked], "yes", "no")[0] > 0.5)
