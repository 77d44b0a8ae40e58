"""Real video files that the scripted models can perceive."""

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE
from seenit.media.encode import to_jpeg, to_wav, write_video

COLOURS = {"red": 0, "green": 1, "blue": 2}
RATE = 10


def film(path, *shots, seconds=3, sound=True, rate=RATE, sound_late_by=0):
    """Each shot is (line or None, faces or None), with faces such as "red" or "red, green silent", left to right.

    A face speaks the line, unless it is "silent" or "mouthing" other words. It may be "captioned" or "nodding" too,
    and have a "cup-left" or "cup-right" of it.
    """
    pictures, sounds = [], []
    for line, faces in shots:
        time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
        loudness = 0.15 + 0.45 * syllables(time - sound_late_by)
        tone = 0 * time if line is None else loudness * np.sin(2 * np.pi * (400 + 200 * line) * time)
        sounds.append(tone * ((time > 0.3) & (time < seconds - 0.3)))
        pictures += [portrait(faces, number / rate) for number in range(seconds * rate)]
    # A video has one size, so shots with fewer faces are widened.
    width = max(picture.shape[1] for picture in pictures)
    pictures = [cv2.copyMakeBorder(p, 0, 0, 0, width - p.shape[1], cv2.BORDER_REPLICATE) for p in pictures]
    write_video(path, pictures, rate, np.concatenate(sounds).astype(np.float32) if sound else None)
    return path


def photo(path, faces):
    path.write_bytes(to_jpeg(portrait(faces, 0)))
    return path


def recording(path, *lines, seconds=3):
    time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    tones = [0.3 * np.sin(2 * np.pi * (400 + 200 * line) * time) * (time > 0.3) for line in lines]
    path.write_bytes(to_wav(np.concatenate(tones).astype(np.float32)))
    return path


def syllables(time, words=0):
    """From 0 to 1 and back about three times a second, in an uneven rhythm of the words' own."""
    turns = np.cumsum(np.random.default_rng(words).uniform(0.1, 0.25, 600)) - 1
    return np.interp(time, turns, np.arange(len(turns)) % 2)


def portrait(faces, time):
    if not faces:
        return np.zeros((240, 320, 3), np.uint8)
    return np.hstack([_panel(time, *face.split()) for face in faces.split(",")])


def _panel(time, colour, *manner):
    channel = COLOURS[colour]
    picture = np.full((240, 320, 3), 30 + 25 * channel, np.uint8)
    skin = np.random.default_rng(0).integers(130, 255, (15, 15), np.uint8).repeat(8, 0).repeat(8, 1)
    if "silent" not in manner:
        drop = round(8 * syllables(time, words=int("mouthing" in manner)))
        skin[88:] = np.roll(skin[88:], drop, axis=0)
        skin[88 : 88 + drop, 40:80] = 0
    top = 40 + round(8 * syllables(time)) if "nodding" in manner else 40
    picture[top : top + 120, 100:220] = 0
    picture[top : top + 120, 100:220, channel] = skin
    for side, left in (("cup-left", 20), ("cup-right", 260)):
        if side in manner:
            picture[170:200, left : left + 30] = 230, 230, 150
    if "captioned" in manner:
        cv2.putText(picture, "BEN OKRI", (60, 210), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 1)
    return picture
