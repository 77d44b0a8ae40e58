"""What was said, as WebVTT with speakers."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from seenit.recall.view import View
from seenit.results import Hit
from seenit.store.sources import StoredSource
from seenit.times import local_time

# A line with no offsets is shown for as long as it takes to read.
CHARACTERS_A_SECOND, LEAST_SECONDS = 15, 1
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# Subtitle readers take these for a change of speaker, and for the start of a style.
_MARKS = re.compile(r"^-|\{(?=\\)")


def write(view: View, file: TextIO) -> dict[str, int]:
    """Within one read. Several sources are laid end to end, each after a note that says where it starts."""
    chosen = (each for each in view.store.sources.all() if view.scope.sources is None or each.id in view.scope.sources)
    counts, zero = {"sources": 0, "cues": 0}, 0.0
    file.write("WEBVTT\n")
    for source in sorted(chosen, key=lambda source: source.began_at):
        if not (cues := list(_cues(view, source))):
            continue
        began = local_time(source.began_at).isoformat(timespec="seconds")
        file.write(f"\nNOTE {_escaped(source.name)} began at {began}, and starts here at {_time(zero)}\n")
        for start, end, line in cues:
            voice = "" if line.speaker is None else f"<v {_escaped(view.roster.label(line.speaker))}>"
            file.write(f"\n{_time(zero + start)} --> {_time(zero + end)}\n{voice}{_escaped(line.text)}\n")
        zero += max(source.seconds, *(end for _, end, _ in cues))
        counts["sources"] += 1
        counts["cues"] += len(cues)
    return counts


def _cues(view: View, source: StoredSource) -> Iterator[tuple[float, float, Hit]]:
    events = view.store.memories.events(replace(view.scope, sources=frozenset([source.id])))
    lines = view.hits([each for each in events if each.sense in ("speech", "note") and _escaped(each.text)])
    for line in sorted((line for line in lines if line.end), key=lambda line: line.start):
        yield line.start, line.end, line
    end = max((line.end for line in lines), default=0)
    for line in (line for line in lines if not line.end):
        start, end = end, end + max(LEAST_SECONDS, len(line.text) / CHARACTERS_A_SECOND)
        yield start, end, line


def _escaped(text: str) -> str:
    return _MARKS.sub(lambda mark: f"&#{ord(mark[0])};", html.escape(_BLANK.sub(" ", text).strip(), quote=False))


def _time(seconds: float) -> str:
    minutes, milliseconds = divmod(max(0, round(seconds * 1000)), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
