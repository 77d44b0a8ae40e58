import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

import av
import cv2
import numpy as np
import skimage.data

from benchmarks.common import table
from seenit.arrays import SAMPLE_RATE
from seenit.media.clips import FRAMES_PER_SECOND
from seenit.media.encode import write_video
from seenit.media.recording import Recording
from seenit.perceive.shots import shots

RATE, SIZE = 25, (1280, 720)
PHOTO_SECONDS, PUSHED_SECONDS, HEARD_SECONDS = 24, 30, 3
SHUTTER_SECONDS = 1 / 50


def run(bench):
    """the same footage from a still and from a moving camera, and the time of a robot's calls while it streams"""
    films = filmed(bench)
    rows = {}
    for name, path in films.items():
        with bench.fresh("stand-ins") as memory:
            memory.watch(path, senses="speech,voices,faces,scenes,screen")
            rows[name] = _counts(memory, path)
    table(("", *rows), *((what, *(counts[what] for counts in rows.values())) for what in rows["talk, still"]))
    _time_calls(bench, films["talk, moving"])


def filmed(bench):
    talks = sorted(bench.data.glob("video/conclave/[01].mp4"))
    photos = [cv2.resize(photo, SIZE) for photo in (skimage.data.coffee(), skimage.data.stereo_motorcycle()[0])]
    footage = {
        "talk": (lambda: chain(*map(_frames, talks)), np.concatenate([_sound(path) for path in talks]), RATE),
        "things": (
            lambda: chain(*(repeat(photo, PHOTO_SECONDS * FRAMES_PER_SECOND) for photo in photos)),
            None,
            FRAMES_PER_SECOND,
        ),
    }
    films = {}
    for name, (frames, sound, rate) in footage.items():
        for camera, pictures in (("still", frames()), ("moving", _moved(frames(), rate))):
            films[f"{name}, {camera}"] = path = bench.scratch / f"{name}-{camera}.mp4"
            write_video(path, pictures, rate, sound)
    return films


def _frames(path):
    with av.open(path) as container:
        yield from (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))


def _sound(path):
    """As long as its picture, so that lips stay in step where files are joined."""
    sound = np.concatenate([clip.sound for clip in Recording(path).clips(with_frames=False)])
    with av.open(path) as container:
        length = sum(packet.size > 0 for packet in container.demux(video=0)) * SAMPLE_RATE // RATE
    return np.pad(sound, (0, length))[:length]


def _moved(frames, rate):
    for number, frame in enumerate(frames):
        now, then = (_camera(number / rate + delay) for delay in (0, SHUTTER_SECONDS))
        seen = cv2.warpAffine(frame, now, SIZE, borderMode=cv2.BORDER_REPLICATE)
        yield cv2.blur(seen, (np.abs((then - now) @ (SIZE[0] / 2, SIZE[1] / 2, 1)).astype(int) | 1).tolist())


def _camera(seconds):
    """A head that zooms, rolls, sways with its steps, and every five seconds turns quickly to the other side."""

    def wave(period):
        return np.sin(2 * np.pi * seconds / period)

    view = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 4 * wave(6.1) + 0.7 * wave(0.9), 1.3 + 0.12 * wave(13))
    view[:, 2] += 130 * np.tanh(8 * wave(10)) + 9 * wave(1.1) + 3 * wave(0.23), 25 * wave(8.3) + 8 * wave(0.55)
    return view


def _counts(memory, path):
    people = memory.people()
    entities = Counter(memory._store.graph.kinds().values())
    events = memory._store.memories.get(hit.id for hit in memory.timeline())
    senses = Counter("thing" if "thing" in event.extra else event.sense for event in events)
    return {
        "cuts": sum(len(shots(clip.frames)) - 1 for clip in Recording(path).clips(with_frames=True)),
        "people": sum(not person.passing and person.seconds > 0 for person in people),
        "with a name": sum(bool(person.name and person.seconds) for person in people),
        "with face and voice": sum(bool(person.faces and person.voices) for person in people),
        "passers-by": sum(person.passing for person in people),
        "captions": senses["scene"],
        "events of screen text": senses["screen"],
        "events of objects": senses["thing"],
        "objects": entities["object"],
        "places": entities["place"],
    }


def _time_calls(bench, path):
    """The sensors keep their own pace in a thread, as a robot's do."""
    sound, step = _sound(path), SAMPLE_RATE // RATE
    times, latest = {"push, 720p": [], "identify, a frame": [], f"identify, {HEARD_SECONDS} s of sound": []}, []
    pushes, looks, listens = times.values()

    def timed(spent, call, **arguments):
        began = time.perf_counter()
        call(**arguments)
        spent.append(1000 * (time.perf_counter() - began))

    def sense():
        began = time.monotonic()
        for number, frame in zip(range(PUSHED_SECONDS * RATE), _frames(path), strict=False):
            time.sleep(max(0, began + number / RATE - time.monotonic()))
            end = (number + 1) * step
            timed(pushes, head.push, frame=frame, audio=sound[end - step : end], at=number / RATE, place="hall")
            latest[:] = frame, sound[max(0, end - HEARD_SECONDS * SAMPLE_RATE) : end]

    memory = bench.fresh("stand-ins")
    head = memory.stream("head")
    memory.identify(image=next(_frames(path)), audio=sound[: 10 * SAMPLE_RATE])
    with ThreadPoolExecutor(1) as sensors:
        sensing = sensors.submit(sense)
        time.sleep(HEARD_SECONDS)
        while not sensing.done():
            timed(looks, memory.identify, image=latest[0])
            timed(listens, memory.identify, audio=latest[1])
            time.sleep(1)
        sensing.result()
    lag = memory.live()[0].lag
    memory.close(wait=False)
    figures = ((name, len(spent), *np.percentile(spent, (50, 99, 100)).tolist()) for name, spent in times.items())
    table(("ms", "calls", "median", "99%", "most"), *figures)
    print(f"after {PUSHED_SECONDS} s: {head.dropped} pushes dropped, {lag:.1f} s behind")
