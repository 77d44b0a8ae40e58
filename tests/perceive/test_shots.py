import cv2
import numpy as np

from seenit.media.clips import Frame
from seenit.perceive.shots import shots


def test_a_camera_that_jerks_makes_no_cut_and_another_view_or_light_does():
    noise = np.random.default_rng(0).integers(0, 256, (2, 18, 48, 3), np.uint8)
    room, other = (cv2.resize(each, (960, 360), interpolation=cv2.INTER_CUBIC) for each in noise)
    views = [room[:, :640], room[:, 70:710], room[:, 190:830], other[:, :640], other[:, :640] // 3]
    pictures = [view for view in views for _ in range(3)]
    frames = [Frame(number / 5, lambda _, shown=picture: shown) for number, picture in enumerate(pictures)]
    assert [len(shot) for shot in shots(frames)] == [9, 3, 3]
