"""Text as the keyword index sees it, and colour words."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

# Scripts written without spaces: Thai, kana and Han.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
# People and captioners name one colour differently, but stay within one of these.
COLOUR_FAMILIES = (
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
COLOURS = frozenset(word for family in COLOUR_FAMILIES for word in family) - {"dark"}


def terms(text: str) -> list[str]:
    """Lower-case words. An unspaced run gives its characters and their pairs, since any pair may be a word."""
    found: list[str] = []
    for run, word in _RUN.findall(folded(text)):
        found += [word] if word else [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
    return found


def folded(text: str) -> str:
    """Without differences of letter case, width and kind of Chinese character."""
    return simplified(unicodedata.normalize("NFKC", text).casefold())


def simplified(text: str) -> str:
    return text if text.isascii() else _UNSPACED_RUN.sub(lambda run: _simplifier()(run[0]), text)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED_RUN.fullmatch(text))


def spaced_words(text: str) -> list[str]:
    """As they are written, and without whatever is in a script that has no spaces."""
    return [word for _, word in _RUN.findall(text) if word]


def whole(phrases: Iterable[str]) -> str:
    """A pattern for any of these, the longest first, and not as a part of a word where words have spaces."""
    spaced = rf"[^\W{_UNSPACED}]"
    return "|".join(
        rf"(?<!{spaced})" * (not is_unspaced(each[0]))
        + re.escape(each)
        + rf"(?!{spaced})" * (not is_unspaced(each[-1]))
        for each in sorted(phrases, key=len, reverse=True)
    )


def colours_agree(described: str, caption: str) -> bool:
    """The reranker matches "blue blazer" to any blazer, so each colour asked for must be in the caption."""
    shown = set(terms(caption))
    kin = ([family for family in COLOUR_FAMILIES if word in family] for word in terms(described))
    return all(any(family & shown for family in families) for families in kin if families)


@cache
def _simplifier() -> Callable[[str], str]:
    """Whisper writes Mandarin in Traditional or Simplified characters as it pleases, so both are folded to one."""
    from opencc import OpenCC

    return OpenCC("t2s").convert
