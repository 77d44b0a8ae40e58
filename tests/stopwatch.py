"""Recordings that tell their own time: each frame shows its number in binary, and each second starts with a beep."""

import io
from fractions import Fraction

import av
import numpy as np

RATE, SOUND_RATE, BITS = 25, 48_000, 12
BEEP_SECONDS = 0.2


def stopwatch(path, seconds, *, since=0, video="libx264", audio="aac", first_timestamp=0, size=(192, 64), **settings):
    """It shows the times from `since` on. Settings: `keep` (by a frame's number), `sound_from`, `layout`, `muxer`."""
    with av.open(str(path), "w", options=settings.get("muxer")) as container:
        options = {"g": "50", "sc_threshold": "1000000000"} | ({"preset": "veryfast"} if video == "libx264" else {})
        shown = video and container.add_stream(video, RATE, options, width=size[0], height=size[1], bit_rate=400_000)
        heard = audio and container.add_stream(audio, SOUND_RATE, layout=settings.get("layout", "mono"))
        for second in range(seconds):
            for number in range(second * RATE, (second + 1) * RATE) if shown else ():
                if settings.get("keep", lambda number: True)(number):
                    frame = av.VideoFrame.from_ndarray(_face(since * RATE + number), "gray").reformat(*size, "yuv420p")
                    frame.pts, frame.time_base = first_timestamp * RATE + number, Fraction(1, RATE)
                    container.mux(shown.encode(frame))
            if heard and second >= settings.get("sound_from", 0):
                frame = av.AudioFrame.from_ndarray(_beep(since + second)[None], format="flt", layout="mono")
                frame.sample_rate, frame.pts = SOUND_RATE, (first_timestamp + second) * SOUND_RATE
                container.mux(heard.encode(frame))
        for stream in filter(None, (shown, heard)):
            container.mux(stream.encode(None))
    return path


def time_shown(picture):
    """None for a black picture."""
    row = picture[len(picture) // 2, :, 1]
    lit = row[((np.arange(BITS + 1) + 0.5) * len(row) / (BITS + 1)).astype(int)] > 128
    return int(lit[:BITS] @ (1 << np.arange(BITS))) / RATE if lit[BITS] else None


def beeps(sound, rate):
    """When each whole beep starts in this sound, by the second that it tells."""
    loud = np.flatnonzero(np.abs(sound) > 0.1)
    found = {}
    for beep in np.split(loud, np.flatnonzero(np.diff(loud) > rate // 10) + 1):
        if len(beep) and beep[-1] - beep[0] > 0.97 * BEEP_SECONDS * rate:
            pitch = np.abs(np.fft.rfft(sound[beep[0] : beep[-1]], rate)).argmax()
            found[round((pitch - 400) / 40)] = beep[0] / rate
    return found


def played(media):
    """What a player shows and sounds, at the source's offsets: (offset, time shown) for each frame, and the beeps."""
    with av.open(io.BytesIO(media.data)) as container:
        decoded = list(container.decode())
    frames = [
        (media.start + frame.time, time_shown(frame.to_ndarray(format="rgb24")))
        for frame in decoded
        if isinstance(frame, av.VideoFrame)
    ]
    if not (sounds := [frame for frame in decoded if isinstance(frame, av.AudioFrame)]):
        return frames, {}
    heard = beeps(np.concatenate([frame.to_ndarray()[0] for frame in sounds]), sounds[0].sample_rate)
    return frames, {second: media.start + sounds[0].time + time for second, time in heard.items()}


def _face(number):
    bits = np.array([*((number >> bit) & 1 for bit in range(BITS)), 1], np.uint8)
    return np.tile(np.repeat(bits * 255, 16), (16, 1))


def _beep(second):
    time = np.arange(SOUND_RATE) / SOUND_RATE
    return (0.5 * np.sin(2 * np.pi * (400 + 40 * second) * time) * (time < BEEP_SECONDS)).astype(np.float32)
