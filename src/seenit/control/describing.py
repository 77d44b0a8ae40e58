"""Finding the words in a question that pick out a person without naming them: "the woman in the red jacket"."""

import re

from seenit.models.protocols import LanguageModel
from seenit.prompting import prompt
from seenit.words import terms

_ARTICLE = re.compile(r"\b(?:the|that) ", re.IGNORECASE)


def description(model: LanguageModel, question: str) -> str | None:
    articles = [match.start() for match in _ARTICLE.finditer(question)]
    if not articles:
        return None
    # The model knows which word the description ends on, but seldom copies all of it.
    (subject,) = model.complete([prompt(__file__, "subject", question=question)])
    last_word = re.escape("".join(terms(subject)[-1:]))
    end = re.compile(rf"\b({last_word})\b(?:['’]s \w+)?", re.IGNORECASE).search(question, articles[0])
    if not (last_word and end):
        return None
    stops = dict.fromkeys([end.end(1), end.end()])
    phrases = [question[start:stop] for start in reversed(articles) if start < end.start() for stop in stops]
    # A bare "the woman" or "the speaker" could be anyone.
    phrases = [phrase for phrase in phrases if len(phrase.split()) > 2]
    chances = model.prefers([prompt(__file__, "person", phrase=phrase) for phrase in phrases], "person", "thing")
    return next((phrase for phrase, chance in zip(phrases, chances, strict=True) if chance > 0.5), None)
