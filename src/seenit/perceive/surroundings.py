"""Where each view was taken, and the objects in it."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from seenit.arrays import Floats, Picture, unit
from seenit.media.clips import Clip, Frame
from seenit.media.encode import to_jpeg
from seenit.models.protocols import VIEW_SIDE, ThingFinder, ViewEmbedder
from seenit.observations import Event, Sighting
from seenit.perceive.scenes import kept
from seenit.perceive.shots import changed_share, is_blank, views
from seenit.perceive.things import colour_shares, placed

SECONDS_PER_LOOK = 6
# A briefer shot is a cut-away, and says little of where the camera is.
LEAST_SECONDS = 2.5
# A mug put down in a still room changes about this share of the picture.
NOTICED_SHARE = 0.002
# A model sees a red mug and a blue one as much alike, so colour makes up this share of an object's vector.
COLOUR_SHARE = 0.35


class Surroundings:
    """Follows one source, so that a still room is looked at once and an object that stays is told of once."""

    def __init__(self) -> None:
        self._last: tuple[Frame, Sighting] | None = None
        self._in_view: set[str] = set()

    def look(
        self,
        model: Callable[[], ViewEmbedder],
        finder: Callable[[], ThingFinder] | None,
        clip: Clip,
        shots: list[list[Frame]],
    ) -> tuple[list[Event], list[Sighting]]:
        events: list[Event] = []
        places: list[Sighting] = []
        objects: list[Sighting] = []
        shot = 0
        for view in views(clip, shots, SECONDS_PER_LOOK):
            shot += view.opens_shot
            frame, start = view.frames[len(view.frames) // 2], view.frames[0].time
            if is_blank(frame) or (len(shots) > 1 and view.end - start < LEAST_SECONDS):
                continue
            if self._last and not view.opens_shot and changed_share(self._last[0], frame) < NOTICED_SHARE:
                if places and places[-1].extra["speaker"] == shot:
                    start = places.pop().start
                places.append(
                    replace(self._last[1], start=start, end=view.end, extra=self._last[1].extra | {"speaker": shot})
                )
                continue
            picture = frame.picture()
            things = placed(picture, finder().find(picture)) if finder else []
            seen = {"speaker": shot, "things": [thing.name for thing in things]}
            places.append(replace(sighting(model(), "place", picture, start), end=view.end, extra=seen))
            self._last = frame, places[-1]
            for thing in things:
                if view.opens_shot or thing.sentence not in self._in_view:
                    extra = {"frame_time": frame.time, "thing": thing.name, "where": thing.where}
                    events.append(Event("scene", thing.sentence, start, view.end, frame=kept(frame), extra=extra))
                    objects.append(
                        replace(sighting(model(), "object", thing.crop, frame.time), extra={"thing": thing.name})
                    )
            self._in_view = {thing.sentence for thing in things}
        return events, places + objects


def sighting(model: ViewEmbedder, kind: str, picture: Picture, time: float) -> Sighting:
    square = np.asarray(cv2.resize(picture, (VIEW_SIDE, VIEW_SIDE), interpolation=cv2.INTER_AREA), np.uint8)
    return Sighting(kind, time, time, embed(model, kind, square), clear=True, sample=to_jpeg(square))


def embed(model: ViewEmbedder, kind: str, square: Picture) -> Floats:
    vector = unit(model.embed(square))
    if kind == "place":
        return vector
    return np.r_[vector * (1 - COLOUR_SHARE) ** 0.5, (colour_shares(square) * COLOUR_SHARE) ** 0.5].astype(np.float32)
