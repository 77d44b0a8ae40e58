import cv2
import numpy as np
import pytest

from seenit.arrays import SAMPLE_RATE
from seenit.media.clips import Clip, Frame, shrink
from seenit.media.encode import to_jpeg
from seenit.models.protocols import Line, Word
from seenit.perceive import speech
from seenit.perceive.screen import Screen
from seenit.perceive.shots import shots
from tests import scripted
from tests.filming import film, portrait


class Says:
    def __init__(self, *words):
        self.words = [Word(f" {text}", start, end) for text, start, end in words]

    def transcribe(self, sound):
        self.seconds = len(sound) / SAMPLE_RATE
        return self.words


def test_silence_is_cut_out_and_word_times_are_put_back():
    model = Says(("Ask", 0.4, 0.8), ("Dr.", 0.8, 1), ("Li.", 1, 1.4), ("Later!", 2.2, 3.2))
    words = speech.transcribe(model, np.zeros(30 * SAMPLE_RATE, np.float32), [(5, 6), (20, 21)], offset=100)
    events = speech.as_events(words, [])
    assert model.seconds == pytest.approx(3.6)
    assert [(event.text, event.start, event.end) for event in events] == [
        ("Ask Dr. Li.", 105, 106),
        ("Later!", 120, 121),
    ]
    assert events[0].extra["words"][1] == [" Dr.", 105.4, 105.6]


def test_a_still_silent_room_costs_one_caption_and_no_transcription(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (None, "red silent"), seconds=70))
    assert scripted.calls == {"scenes": 1}
    assert [(hit.start, hit.end) for hit in memory.timeline()] == [(0, pytest.approx(30, abs=0.2))]


def test_a_black_screen_makes_nothing(memory, tmp_path):
    (report,) = memory.watch(film(tmp_path / "a.mp4", (None, None)))
    assert (report.status, report.memories, memory.people()) == ("watched", 0, [])


def test_two_faces_in_one_frame_are_two_people_however_alike(memory, tmp_path):
    face = portrait("red", 0)
    (tmp_path / "twins.jpg").write_bytes(to_jpeg(np.hstack([face, face])))
    memory.watch(tmp_path / "twins.jpg")
    assert len(memory.people()) == 2


@pytest.mark.parametrize(
    "changed", ["Revenue grew by 17 percent", "Revenue grows by 10 percent", "Costs fell everywhere"]
)
def test_slides_that_change_without_a_cut_are_each_read_once(changed):
    slides = ["Revenue grew by 10 percent", "Revenue grew by 10 percent", changed]

    def frame(number):
        picture = np.full((540, 960, 3), 255, np.uint8)
        cv2.putText(picture, slides[number // 15], (60, 200), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
        picture[0, 0] = number // 15
        return Frame(number / 5, lambda side: picture if side >= 960 else shrink(picture, side))

    class Reader:
        def read(self, picture):
            readings.append(picture)
            return [Line(slides[picture[0, 0, 0]], 0.3)]

    readings, frames = [], [frame(number) for number in range(45)]
    events = Screen().read(Reader, Clip(0, 0, 9, frames=frames), shots(frames))
    assert [(event.text, round(event.start), round(event.end)) for event in events] == [
        (slides[0], 0, 6),
        (slides[2], 6, 9),
    ]
    assert len(readings) == 2


def test_a_running_clock_is_read_less_and_less_and_recorded_once():
    def frame(number):
        picture = np.full((270, 480, 3), 255, np.uint8)
        cv2.putText(picture, f"Yard 08:00:{number // 5:02}", (20, 40), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
        return Frame(number / 5, lambda side: shrink(picture, side))

    class Reader:
        def read(self, picture):
            readings.append(picture)
            return [Line(f"Yard 08:00:{len(readings):02}", 0.1)]

    readings, frames = [], [frame(number) for number in range(150)]
    assert len(Screen().read(Reader, Clip(0, 0, 30, frames=frames), shots(frames))) == 1
    assert len(readings) <= 8
