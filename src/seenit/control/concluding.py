"""From a chat model's last words to an answer with its evidence."""

import re
from collections.abc import Collection

from seenit.control.actions import with_names
from seenit.control.tools import Tools
from seenit.prompting import prompt
from seenit.results import Hit

_UNKNOWN = re.compile(
    r"\W*(unknown|i do(n.t| not) know|(there is )?(not enough|insufficient) information[^.,;]*"
    r"|我?不知道|未知|无法确定|(抱歉，)?(记忆中?里?)?没有(找到)?(相关|足够)?的?(信息|记录|答案))?\W*",
    re.IGNORECASE,
)


def fallback(guess: bool) -> str:
    """What to do when the memory does not hold the answer."""
    return prompt(__file__, "chat_guess" if guess else "chat_unknown")


def stated(text: str, tools: Tools) -> str | None:
    """The answer with names for ids, or None if it says that there is none."""
    answer = with_names(text, tools.view.roster).strip()
    return None if _UNKNOWN.fullmatch(answer) or "UNKNOWN" in answer else answer


def has_words(text: str, answer: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z]){re.escape(answer.rstrip('.。'))}(?![A-Za-z])", text, re.IGNORECASE))


def by_fit(question: str, answer: str, hits: Collection[Hit], tools: Tools) -> list[tuple[Hit, float]]:
    """Each hit with the reranker's log-odds that it bears the answer out, the best first."""
    view, searcher = tools.view, tools.searcher
    languages = {searcher.language(view, question), *map(view.language_of, hits)}
    odds = searcher.relevance(f"{question} {answer}", list(map(view.passage, hits)), languages)
    return sorted(zip(hits, odds, strict=True), key=lambda pair: -pair[1])
