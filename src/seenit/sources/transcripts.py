"""SRT, WebVTT, ASS and JSON Lines, and the subtitles inside a video, as speech events."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from seenit.errors import InputError
from seenit.media.subtitles import Cue, embedded_cues
from seenit.observations import Event
from seenit.paths import read_text
from seenit.sources.items import Item
from seenit.words import is_unspaced, simplified

MAX_BYTES = 256 << 20
LONGEST_CHINESE_NAME = 3
# What the first line of a memory's export calls itself.
EXPORT = "seenit-export"

_TIME = r"(?:\d{1,5}:)?\d{1,3}:\d{1,3}(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-+>\s*({_TIME})(?![\d:])")
_BROKEN_TIMING = re.compile(r"\s*-?\d.*-->")
_VTT_BLOCK = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s>]{1,80})?\s+([^>]{1,200})>", re.IGNORECASE)
_MARKUP = re.compile(r"</?(?:[bicuv]|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]{1,16}>|\{\\[^{}]{0,200}\}", re.I)
# Subtitles mark a change of speaker within a cue by a dash or chevrons at the start of a line.
_DIALOGUE_DASH = re.compile(r"^(?:- |-(?=[A-Z])|>> ?)", re.MULTILINE)
_NAME_PREFIX = re.compile(
    r"[【\[]?([^\W\d][\w.'’·-]{0,30}(?: [\w.'’-]{1,30}){0,3})[】\]]?(?: ?[(（][^()（）]{1,30}[)）])?"
    r"(?:: | ?： ?|:(?=[^\x00-\u2fff]))(.+)"
)
# "He said:", "The time is:" and "The first point:".
_LEADS_IN = re.compile("[说是问道]$|^第|^[我你他她]")
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff01-\uff1f]{2}")
# Such as "(V.O.)" or "(she/her)" after a name.
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*[./][^()]*\)$")


def read_transcript(path: Path) -> list[Event]:
    if _is_export(path):
        raise InputError("this is the export of a memory; `seenit import` reads it")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"over the limit of {MAX_BYTES >> 20} MiB for a transcript")
    suffix = path.suffix.lower()
    if suffix in (".ass", ".ssa"):
        events = read_embedded(path)
    else:
        lines = re.split(r"\r*\n|\r", read_text(path))
        events = _spoken(list(_cues(lines))) if suffix in (".srt", ".vtt") else list(_json_lines(lines))
    if not events:
        raise InputError("holds no cues or lines of text")
    return events


def read_embedded(path: Path) -> list[Event]:
    return _spoken(embedded_cues(path))


def _is_export(path: Path) -> bool:
    with path.open("rb") as file:
        beginning = file.read(4096)
    text = beginning.decode(json.detect_encoding(beginning), errors="replace")
    return bool(re.match(rf'\s*{{(?!.*"text"\s*:).*"record"\s*:\s*"{EXPORT}"', text))


def _json_lines(lines: list[str]) -> Iterator[Event]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line.strip())
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {number} is not JSON; each line must be one whole object") from error
        if not (isinstance(item, dict) and item.get("text") in ("", " ")):
            yield Item.read(item, f"line {number}").event(spoken=True)


def _cues(lines: list[str]) -> Iterator[Cue]:
    """SRT and WebVTT share a grammar: a timing line, then text up to the next cue's number or name."""
    timings = {number: timing for number, line in enumerate(lines) if (timing := _TIMING.match(line))}
    for number, line in enumerate(lines):
        if number not in timings and _BROKEN_TIMING.match(line):
            raise InputError(f"line {number + 1}: cannot read the times in {line.strip()[:60]!r}")
    starts = [*timings, len(lines)]
    webvtt = next((line for line in lines if line.strip()), "").strip().upper().startswith("WEBVTT")
    for (number, timing), following in zip(timings.items(), starts[1:], strict=True):
        body = [line.strip() for line in lines[number + 1 : following]]
        if following in timings and len(body) > 1:
            label = max((i for i, line in enumerate(body) if line), default=0)
            named = webvtt and label == len(body) - 1 and not body[-2]
            if label and (body[label].isdigit() or named):
                body = body[:label]
        blocks = re.split(r"\n\n+", "\n".join(body).strip())
        text = "\n".join(block for i, block in enumerate(blocks) if not (webvtt and i and _VTT_BLOCK.match(block)))
        item = Item.read({"text": text or "-", "start": timing[1], "end": timing[2]}, f"line {number + 1}")
        yield Cue(item.start, item.end, text)


def _spoken(cues: list[Cue]) -> list[Event]:
    parts = []
    for cue in sorted(cues, key=lambda cue: cue.start):
        pieces = [cue.speaker, *_VOICE.split(cue.text)]
        voices = zip(pieces[::2], pieces[1::2], strict=True)
        for speaker, text in ((who, turn) for who, words in voices for turn in _DIALOGUE_DASH.split(words)):
            if plain := _in_one_line(html.unescape(_MARKUP.sub("", text))):
                parts.append(cue._replace(text=plain, speaker=_ASIDE.sub("", html.unescape(speaker).strip())))
    # "Nora: hello" names a speaker where the file makes a habit of it. A lone "Remember: ..." is just speech.
    prefixes = [None if part.speaker else _NAME_PREFIX.fullmatch(part.text) for part in parts]
    uses = Counter(prefix[1] for prefix in prefixes if prefix)
    prefixes = [prefix if prefix and _may_be_a_name(prefix[1], uses[prefix[1]]) else None for prefix in prefixes]
    habit = sum(map(bool, prefixes)) >= max(2, len(parts) / 3)
    events = []
    for part, prefix in zip(parts, prefixes, strict=True):
        speaker, text = (prefix[1], prefix[2]) if prefix and habit else (part.speaker, part.text)
        events.append(Event("speech", text, part.start, max(part.start, part.end), tag=speaker or None))
    return events


def _may_be_a_name(words: str, uses: int) -> bool:
    if not is_unspaced(words := simplified(words)):
        return not words.split()[-1].islower()
    return not _LEADS_IN.search(words) and (uses > 1 or len(words) <= LONGEST_CHINESE_NAME)


def _in_one_line(text: str) -> str:
    """A line break in a script with no spaces is not one."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    gaps = ("" if _WIDE.fullmatch(one[-1] + other[0]) else " " for one, other in pairwise(lines))
    return "".join(line + gap for line, gap in zip(lines, [*gaps, ""], strict=False))
