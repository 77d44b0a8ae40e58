"""Text on screen, read from the frames where new sharp detail has come to rest."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

import cv2
import numpy as np

from seenit.media.clips import Clip, Frame
from seenit.models.protocols import Line, ScreenReader
from seenit.observations import Event
from seenit.perceive.shots import VISIBLE_STEP, is_blank
from seenit.words import terms

EDGE_SIDE = 480
# The step in brightness, out of 255, across the stroke of a legible letter.
STROKE_CONTRAST = 70
# New resting strokes, as a share of the frame, that call for a reading: about one short word of a caption.
NEW_STROKES = 0.0006
LEAST_GAP_SECONDS = 1.0
# A shorter shot is a transition or a blur.
LEAST_FRAMES = 4
# Text that never rests, such as signs before a moving camera, is read this often.
MOVING_GAP_SECONDS = 4.0
# A line seen again within this time has been there all along.
REPEAT_SECONDS = 20
SAME_LINE = 0.85


class Screen:
    """Follows one source, so that text is recorded once however many clips it stays for."""

    def __init__(self) -> None:
        self._read: np.ndarray | None = None
        self._read_at = 0.0
        self._last_lines: set[str] = set()
        self._seen_at: dict[str, float] = {}

    def read(self, model: Callable[[], ScreenReader], clip: Clip, shots: list[list[Frame]]) -> list[Event]:
        events: list[Event] = []
        for shot, end in zip(shots, [*(shot[0].time for shot in shots[1:]), clip.end], strict=True):
            first = len(events)
            for frame in self._worth_reading(shot) if len(shot) >= LEAST_FRAMES or len(shots) == 1 else ():
                lines = list({line.text: line for line in model().read(frame.picture()) if _legible(line)}.values())
                if not self._has_news(lines, frame.time):
                    continue
                text = " · ".join(line.text for line in lines)
                extra = {"frame_time": frame.time, "lines": [[line.text, round(line.top, 2)] for line in lines]}
                start = frame.time
                if len(events) > first:
                    # Text that slides in or builds up is one event, in its fullest form.
                    earlier = events.pop()
                    if all(_among(_key(old), (_key(line.text) for line in lines)) for old, _ in earlier.extra["lines"]):
                        start = earlier.start
                    else:
                        events.append(replace(earlier, end=frame.time))
                events.append(Event("screen", text, start, end, extra=extra))
        return events

    def _worth_reading(self, shot: list[Frame]) -> Iterator[Frame]:
        before: np.ndarray | None = None
        opening = True
        for frame in shot:
            if is_blank(frame):
                continue
            grey = cv2.cvtColor(frame.render(EDGE_SIDE), cv2.COLOR_RGB2GRAY)
            waited = frame.time - self._read_at
            if self._read is None or ((opening or waited >= LEAST_GAP_SECONDS) and self._is_new(grey, before, waited)):
                self._read, self._read_at, opening = grey, frame.time, False
                yield frame
            before = grey

    def _is_new(self, grey: np.ndarray, before: np.ndarray | None, waited: float) -> bool:
        new = _differs(grey, self._read)
        if waited < MOVING_GAP_SECONDS:
            new &= ~_differs(grey, before)
        return bool(new.mean() >= NEW_STROKES and (new & _strokes(grey)).mean() >= NEW_STROKES)

    def _has_news(self, lines: list[Line], time: float) -> bool:
        keys = {_key(line.text) for line in lines}
        recent = {key: at for key, at in self._seen_at.items() if time - at < REPEAT_SECONDS or key in self._last_lines}
        self._seen_at, self._last_lines = recent | dict.fromkeys(keys, time), keys
        return any(not _among(key, recent) for key in keys)


def _among(key: str, known: Iterable[str]) -> bool:
    """Whether a line is part of a known one, or a misreading of it. Another number is never a misreading."""
    digits = re.findall(r"\d+", key)
    return any(
        key in other or (digits == re.findall(r"\d+", other) and SequenceMatcher(None, key, other).ratio() >= SAME_LINE)
        for other in known
    )


def _differs(grey: np.ndarray, other: np.ndarray | None) -> np.ndarray:
    if other is None or other.shape != grey.shape:
        return np.ones(grey.shape, bool)
    return cv2.absdiff(grey, other) > VISIBLE_STEP


def _strokes(grey: np.ndarray) -> np.ndarray:
    """Thin marks, lighter or darker than their surroundings, that stand close together as letters do."""
    across = np.ones((1, 7), np.uint8)
    thin = cv2.max(cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, across), cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, across))
    marks = (thin > STROKE_CONTRAST).astype(np.float32)
    return (marks > 0) & (cv2.blur(marks, (21, 3)) > 0.3)


def _legible(line: Line) -> bool:
    return sum(map(len, terms(line.text))) >= 3


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
