"""Real video files that the scripted models can perceive."""

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE
from seenit.media.encode import write_video

COLOURS = {"red": 0, "green": 1, "blue": 2}
RATE = 10


def film(path, *shots, seconds=3, sound=True):
    """Each shot is (line or None, "red" or "red silent" or "red captioned" or None)."""
    pictures, sounds = [], []
    for line, face in shots:
        time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
        tone = 0 * time if line is None else 0.3 * np.sin(2 * np.pi * (400 + 200 * line) * time)
        sounds.append(tone * ((time > 0.3) & (time < seconds - 0.3)))
        pictures += [portrait(face, number) for number in range(seconds * RATE)]
    write_video(path, pictures, RATE, np.concatenate(sounds).astype(np.float32) if sound else None)
    return path


def portrait(face, number):
    picture = np.zeros((240, 320, 3), np.uint8)
    if face:
        colour, *manner = face.split()
        channel = COLOURS[colour]
        picture[:] = 30 + 25 * channel
        skin = np.random.default_rng(0).integers(130, 255, (15, 15), np.uint8).repeat(8, 0).repeat(8, 1)
        if "silent" not in manner:
            skin[72:] = np.roll(skin[72:], 4 * (number // 2 % 2), axis=0)
        picture[40:160, 100:220] = 0
        picture[40:160, 100:220, channel] = skin
        if "captioned" in manner:
            cv2.putText(picture, "BEN OKRI", (60, 210), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 1)
    return picture
