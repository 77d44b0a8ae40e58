"""Multiple choice: which option an answer means."""

import re

from seenit.evaluate.benchmark import LETTERS, Question
from seenit.evaluate.outcomes import Response
from seenit.meaning.judge import within_reach
from seenit.models.protocols import LanguageModel
from seenit.prompting import one_line, prompt
from seenit.words import terms

# "A man" names no option, while "A", "A." and "the answer is (A)" do.
_LETTER = re.compile(r"^\W*([A-Z])(?:\W*$|[.):*])|(?i:\b(?:answer|option|choice)(?: is)?)[:\s(*]+([A-Z])\b(?! [a-z])")


def chosen(question: Question, answer: str) -> str | None:
    """The option that it gives by letter, or by its words if it has those of just one."""
    if (found := _LETTER.search(answer)) and (place := LETTERS.index(found[1] or found[2])) < len(question.choices):
        return question.choices[place]
    said = _words(answer)
    given = [choice for choice in question.choices if _words(choice) in said]
    # "Red" is within "dark red".
    given = [one for one in given if not any(other != one and _words(one) in _words(other) for other in given)]
    return given[0] if len(given) == 1 else None


def choose(model: LanguageModel, question: Question, response: Response) -> str:
    """For a reader that answers in its own words: the option that its answer, and what it found, bear out."""
    if response.answer and chosen(question, response.answer):
        return response.answer
    found = [*response.evidence, *(passage for each in response.rounds for passage in each.found)]
    context = within_reach(" ".join(dict.fromkeys(passage.text for passage in found)))
    return model.complete([prompt(__file__, "choose", context=one_line(context), question=question.in_full)])[0]


def _words(text: str) -> str:
    return f" {' '.join(terms(text))} "
