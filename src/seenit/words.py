"""Text as the keyword index sees it, and colour words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Scripts written without spaces: Thai, kana and Han.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
# People and captioners name one colour differently, but stay within one of these.
_COLOUR_FAMILIES = (
    {"red", "pink", "orange", "coral", "maroon", "burgundy"},
    {"orange", "yellow", "gold"},
    {"green", "teal", "olive", "turquoise"},
    {"blue", "navy", "teal", "turquoise"},
    {"purple", "violet", "pink", "maroon"},
    {"brown", "tan", "beige", "khaki"},
    {"black", "dark", "navy"},
    {"grey", "gray", "silver"},
    {"white", "cream", "beige"},
)


def terms(text: str) -> list[str]:
    """Lower-case words. An unspaced run gives its characters and their pairs, since any pair may be a word."""
    found: list[str] = []
    for run, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            found.append(word)
        else:
            run = _simplifier()(run)
            found += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
    return found


def colours_agree(described: str, caption: str) -> bool:
    """The reranker matches "blue blazer" to any blazer, so each colour asked for must be in the caption."""
    shown = set(terms(caption))
    kin = ([family for family in _COLOUR_FAMILIES if word in family] for word in terms(described))
    return all(any(family & shown for family in families) for families in kin if families)


@cache
def _simplifier() -> Callable[[str], str]:
    """Whisper writes Mandarin in Traditional or Simplified characters as it pleases, so both are folded to one."""
    from opencc import OpenCC

    return OpenCC("t2s").convert
