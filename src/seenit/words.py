"""Text as the keyword index sees it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Scripts written without spaces: Thai, kana and Han.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")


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


@cache
def _simplifier() -> Callable[[str], str]:
    """Whisper writes Mandarin in Traditional or Simplified characters as it pleases, so both are folded to one."""
    from opencc import OpenCC

    return OpenCC("t2s").convert
