"""Captions for the frames that show something new."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from seenit.media.clips import Clip, Frame
from seenit.media.encode import to_jpeg
from seenit.models.protocols import Captioner
from seenit.observations import Event, Sighting
from seenit.perceive.shots import View, changed_share, is_blank, views

# A caption is the costliest thing that `watch` makes, so a clip gets at most one for this many seconds.
SECONDS_PER_CAPTION = 8
# A view is new when this share of it differs from each of the last few described. A talking head moves less.
NEW_SHARE = 0.08
NEW_SHARE_AFTER_CUT = 0.3
VIEWS_REMEMBERED = 4
KEPT_FRAME_SIDE = 640


class Scenes:
    """Follows one source, so that a view is described once however many clips it lasts."""

    def __init__(self) -> None:
        self._described: deque[Frame] = deque(maxlen=VIEWS_REMEMBERED)
        self._last_caption = ""

    def describe(
        self, model: Callable[[], Captioner], clip: Clip, shots: list[list[Frame]], faces: Sequence[Sighting]
    ) -> list[Event]:
        budget = max(1, math.ceil((clip.end - clip.start) / SECONDS_PER_CAPTION))
        chosen: list[tuple[Frame, View]] = []
        for view in sorted(views(clip, shots, SECONDS_PER_CAPTION), key=lambda view: -_worth(view, faces)):
            known = [*self._described, *(frame for frame, _ in chosen)]
            if len(chosen) < budget and (frame := _new_frame(view, known)):
                chosen.append((frame, view))
        if not chosen:
            return []
        chosen.sort(key=lambda pair: pair[0].time)
        self._described.extend(frame for frame, _ in chosen)
        pictures = [frame.picture() for frame, _ in chosen]
        events = []
        for (frame, view), caption in zip(chosen, model().describe(pictures), strict=True):
            if caption and caption != self._last_caption:
                extra = {"frame_time": frame.time}
                events.append(Event("scene", caption, *_span(frame, view, clip), frame=kept(frame), extra=extra))
            self._last_caption = caption
        return events


def kept(frame: Frame) -> bytes:
    return to_jpeg(frame.render(KEPT_FRAME_SIDE))


def _span(frame: Frame, view: View, clip: Clip) -> tuple[float, float]:
    """The view, and as much around it as looks the same."""
    other = [each.time for each in clip.frames if changed_share(frame, each) >= NEW_SHARE]
    changed_at = max((time for time in other if time < view.frames[0].time), default=-1)
    start = next(each.time for each in clip.frames if each.time > changed_at)
    return start, min((time for time in other if time >= view.end), default=clip.end)


def _worth(view: View, faces: Sequence[Sighting]) -> float:
    """Long views come first, and above all those that show someone up close."""
    middle = view.frames[len(view.frames) // 2].time
    sizes = [face.extra["poses"][0].size for face in faces if face.clear and face.start <= middle <= face.end]
    return (view.end - view.frames[0].time) * (1 + 8 * max(sizes, default=0))


def _new_frame(view: View, known: list[Frame]) -> Frame | None:
    def novelty(frame: Frame) -> float:
        return min((changed_share(frame, other) for other in known), default=1)

    frames = [frame for frame in view.frames if not is_blank(frame)]
    if not frames:
        return None
    middle = frames[len(frames) // 2]
    if novelty(middle) >= (NEW_SHARE_AFTER_CUT if view.opens_shot else NEW_SHARE):
        return middle
    # Something may have come and gone, such as a person crossing a still room.
    rarest = max(frames, key=novelty)
    return rarest if not view.opens_shot and novelty(rarest) >= NEW_SHARE else None
