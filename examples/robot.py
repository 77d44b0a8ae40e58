"""A robot's loop, with a video standing in for its camera and microphone.

    python examples/robot.py walk.mp4 robo.wav "Where did I leave my keys?"

robo.wav is ten seconds or so of the robot's own voice. Run it twice, and it knows from the start whom it has met.
"""

import argparse
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import av

from seenit import Memory

NAME, RATE = "Robo", 16_000


def sensors(video):
    """Yield the time with an RGB frame or a piece of sound, each when it would have been taken."""
    began, to_mono = time.time(), av.AudioResampler("s16", "mono", RATE)
    with av.open(video) as file:
        first = (file.start_time or 0) / av.time_base
        for piece in file.decode(*file.streams.video[:1], *file.streams.audio[:1]):
            at = began + piece.time - first
            time.sleep(max(0, at - time.time()))
            if isinstance(piece, av.VideoFrame):
                yield at, piece.to_ndarray(format="rgb24"), None
            else:
                yield from ((at, None, sound.to_ndarray()[0]) for sound in to_mono.resample(piece))


def where_am_i():
    """Ask your navigation stack."""
    return "kitchen"


def say(words):
    """Call your speech synthesizer."""
    print(f"{NAME}: {words}", flush=True)


def sense(video, head, latest, stopping):
    """In a thread of its own, so that thinking never costs a frame. `push` only copies, and returns."""
    for at, frame, sound in sensors(video):
        if stopping.is_set():
            return
        head.push(frame=frame, audio=sound, rate=RATE, at=at, place=where_am_i())
        if frame is not None:
            latest.append(frame)


def main(video, voice, question):
    with Memory("robot.db") as memory, ThreadPoolExecutor(1) as thread:
        # The microphone hears the robot too, and it must not take its own answers for news.
        if not any(person.voice == "own" for person in memory.people()):
            robot = memory.add(NAME, voice).people[0]
            memory.mark_voice(robot.id, "own")

        head, latest, stopping = memory.stream("head"), deque(maxlen=1), Event()
        sensing = thread.submit(sense, video, head, latest, stopping)
        greeted, company = set(), None
        try:
            while wait([sensing], timeout=0.5).not_done:
                in_view = memory.identify(image=latest.pop()) if latest else []
                company = in_view[0] if in_view else company
                for person in in_view:
                    if person.name and person.id not in greeted:
                        greeted.add(person.id)
                        say(f"Hello, {person.name}.")
        finally:
            stopping.set()
        sensing.result()

        head.flush()  # Only since the question may be about the last few seconds. A robot asks at any time.
        answer = memory.ask(question, asker=company)  # "I" is whoever it last saw, and "you" is the robot.
        say(answer.answer or "I don't know.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for argument in ("video", "voice", "question"):
        parser.add_argument(argument)
    main(**vars(parser.parse_args()))
