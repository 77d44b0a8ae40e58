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
# Under this share of changed pixels a frame is still, and this many strongly changed ones are a character.
STILL_SHARE, FIGURE_PIXELS = 0.01, 6
# The wait after each reading grows while text keeps changing, as a ticker or a clock does.
GAPS_SECONDS = (1.0, 1.0, 2.0, 4.0, 8.0)
SLIDE_IN_SECONDS = 2.5
# A shorter shot is a transition or a blur.
LEAST_FRAMES = 4
# Text that never rests, such as signs before a moving camera, is read this often.
MOVING_GAP_SECONDS = 4.0
# A line seen again within this time has been there all along.
REPEAT_SECONDS = 20
SAME_LINE = 0.85

_CLOCK = re.compile(r"\d{1,2}:\d\d:\d\d")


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
            showing: list[Event] = []
            for frame, restless in self._worth_reading(shot) if len(shot) >= LEAST_FRAMES or len(shots) == 1 else ():
                lines = list({line.text: line for line in model().read(frame.picture()) if _legible(line)}.values())
                new = self._news(lines, frame.time)
                # Bare figures that change as often as we look are a timer.
                if not new or (restless and not any(map(str.isalpha, "".join(line.text for line in new)))):
                    continue
                keys, start = [_key(line.text) for line in lines], frame.time
                for earlier in list(showing):
                    old = [_key(text) for text, _ in earlier.extra["lines"]]
                    stayed = [key for key in old if _among(key, keys)]
                    if stayed == old and frame.time - earlier.start <= SLIDE_IN_SECONDS:
                        # Text that slides in is one event, in its fullest form.
                        showing.remove(earlier)
                        new = [
                            line for line in lines if line in new or any(_among(key, [_key(line.text)]) for key in old)
                        ]
                        start = earlier.start
                    elif stayed != old:
                        showing.remove(earlier)
                        events.append(replace(earlier, end=frame.time))
                extra = {"frame_time": frame.time, "lines": [[line.text, round(line.top, 2)] for line in new]}
                showing.append(Event("screen", " · ".join(line.text for line in new), start, end, extra=extra))
            events += showing
        return events

    def _worth_reading(self, shot: list[Frame]) -> Iterator[tuple[Frame, bool]]:
        """Each frame to read, and whether its text had changed again as soon as we could look."""
        before: np.ndarray | None = None
        gaps = iter(GAPS_SECONDS)
        gap = 0.0
        for frame in shot:
            if is_blank(frame):
                continue
            grey = cv2.cvtColor(frame.render(EDGE_SIDE), cv2.COLOR_RGB2GRAY)
            waited = frame.time - self._read_at
            if self._read is None or (waited >= gap and self._is_new(grey, before, waited)):
                restless = gap > 0 and waited <= gap + GAPS_SECONDS[0]
                gaps = gaps if restless else iter(GAPS_SECONDS)
                self._read, self._read_at, gap = grey, frame.time, next(gaps, GAPS_SECONDS[-1])
                yield frame, restless
            before = grey

    def _is_new(self, grey: np.ndarray, before: np.ndarray | None, waited: float) -> bool:
        changed = _differs(grey, self._read)
        new = changed & ~_differs(grey, before) if waited < MOVING_GAP_SECONDS else changed
        if changed.mean() < STILL_SHARE:  # Nothing else moves, as on a slide, so one changed figure is a change.
            return bool(np.count_nonzero(new & (_differs(grey, self._read, STROKE_CONTRAST))) >= FIGURE_PIXELS)
        return bool((new & _strokes(grey)).mean() >= NEW_STROKES)

    def _news(self, lines: list[Line], time: float) -> list[Line]:
        """The lines to record: none if nothing is new, and only the new ones where they are the smaller part."""
        keys = {line: _key(_CLOCK.sub("", line.text)) for line in lines}
        recent = {key: at for key, at in self._seen_at.items() if time - at < REPEAT_SECONDS or key in self._last_lines}
        self._seen_at, self._last_lines = recent | dict.fromkeys(keys.values(), time), set(keys.values())
        new = [line for line, key in keys.items() if key and not _among(key, recent)]
        return new if 2 * len(new) < len(lines) else lines


def _among(key: str, known: Iterable[str]) -> bool:
    """Whether a line is part of a known one, or a misreading of it. Another number is never a misreading."""
    digits = re.findall(r"\d+", key)
    return any(
        key in other or (digits == re.findall(r"\d+", other) and SequenceMatcher(None, key, other).ratio() >= SAME_LINE)
        for other in known
    )


def _differs(grey: np.ndarray, other: np.ndarray | None, step: int = VISIBLE_STEP) -> np.ndarray:
    if other is None or other.shape != grey.shape:
        return np.ones(grey.shape, bool)
    return cv2.absdiff(grey, other) > step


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
