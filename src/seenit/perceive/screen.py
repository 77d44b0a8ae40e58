"""Text on screen, recorded once for as long as it stays."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import SequenceMatcher

from seenit.media.clips import Clip, Frame
from seenit.models.protocols import Line, ScreenReader
from seenit.observations import Event
from seenit.perceive.shots import with_ends
from seenit.perceive.strokes import Change, Strokes
from seenit.words import terms

# A shorter shot is a transition or a blur.
LEAST_FRAMES = 4
SLIDE_IN_SECONDS = 2.5
# A line seen again within this time has been there all along.
REPEAT_SECONDS = 20
# Two readings this alike are of one line.
SAME_LINE = 0.85

_CLOCK = re.compile(r"\d{1,2}:\d\d:\d\d")


class Screen:
    """Follows one source from clip to clip."""

    def __init__(self) -> None:
        self._strokes = Strokes()
        self._last_lines: set[str] = set()
        self._seen_at: dict[str, float] = {}

    def read(self, model: Callable[[], ScreenReader], clip: Clip, shots: list[list[Frame]]) -> list[Event]:
        events: list[Event] = []
        for shot, end in with_ends(shots, clip.end):
            in_shot: list[Event] = []
            for change in self._strokes.changes(shot) if len(shot) >= LEAST_FRAMES or len(shots) == 1 else ():
                lines = {line.text: line for line in model().read(change.frame.picture()) if _legible(line)}
                if new := self._news(list(lines.values()), change):
                    in_shot = _after(in_shot, list(lines.values()), new, change, end)
            events += in_shot
        return events

    def _news(self, lines: list[Line], change: Change) -> list[Line]:
        """The lines to record: none if nothing is new, and only the new ones where they are the smaller part."""
        time = change.frame.time
        keys = {line: _key(_CLOCK.sub("", line.text)) for line in lines}
        recent = {key: at for key, at in self._seen_at.items() if time - at < REPEAT_SECONDS or key in self._last_lines}
        self._seen_at, self._last_lines = recent | dict.fromkeys(keys.values(), time), set(keys.values())
        new = [line for line, key in keys.items() if key and not _among(key, recent, exactly=change.alone)]
        if change.restless and not any(character.isalpha() for line in new for character in line.text):
            return []  # Bare figures that change as often as we look are a timer.
        return new if 2 * len(new) < len(lines) else lines


def _after(events: list[Event], shown: list[Line], new: list[Line], change: Change, end: float) -> list[Event]:
    """A shot's events once these lines have appeared: what has gone ends now, and what was sliding in is replaced."""
    time, keys = change.frame.time, [_key(line.text) for line in shown]
    kept, start = [], time
    for event in events:
        old = [_key(text) for text, *_ in event.extra["lines"]]
        stays = event.end == end and all(_among(key, keys, exactly=change.alone) for key in old)
        if stays and time - event.start <= SLIDE_IN_SECONDS:
            start = event.start
            new = [line for line in shown if line in new or any(_among(key, [_key(line.text)]) for key in old)]
        else:
            kept.append(event if stays else replace(event, end=min(time, event.end)))
    extra = {
        "frame_time": time,
        "lines": [[line.text, round(line.top, 2), line.centre and round(line.centre, 2)] for line in new],
    }
    return [*kept, Event("screen", " · ".join(line.text for line in new), start, end, extra=extra)]


def _among(key: str, known: Iterable[str], *, exactly: bool = False) -> bool:
    """Whether a line is part of a known one or, unless `exactly`, a misreading of it. Another number never is."""
    digits = re.findall(r"\d+", key)
    return any(
        key in other
        or (
            not exactly
            and digits == re.findall(r"\d+", other)
            and SequenceMatcher(None, key, other).ratio() >= SAME_LINE
        )
        for other in known
    )


def _legible(line: Line) -> bool:
    return sum(map(len, terms(line.text))) >= 3


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
