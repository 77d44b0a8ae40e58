import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from seenit.config import Config
from seenit.errors import InputError, ModelError, SetupError, UsageError
from seenit.evaluate.benchmark import Benchmark, Part, Question, Subject
from seenit.evaluate.systems.online import FlashVStream, MaLmm, MovieChat
from seenit.evaluate.workshop import Workshop
from seenit.models.roles import Models
from seenit.progress import Progress
from tests.filming import COLOURS, film, photo, recording

NOON = datetime(2026, 3, 2, 12, 0, 0, 100_000, tzinfo=UTC)
METHODS = [MovieChat, MaLmm, FlashVStream]


class ColourReader:
    """A frame's tokens are its main colour, and the answer is every colour of which there is any trace."""

    encoded = readings = 0
    fails_on = None

    def encode(self, pictures):
        (colour,) = [picture.mean((0, 1)).argmax() for picture in pictures]
        if colour == COLOURS.get(self.fails_on):
            raise RuntimeError("out of memory")
        self.encoded += 1
        return np.tile(np.eye(3, dtype=np.float32)[colour], (1, 4, 1))

    def read(self, frames):
        self.readings += 1
        seen = [name for name, channel in COLOURS.items() if any(grid[:, channel].any() for _, grid in frames)]
        return lambda question: " ".join(seen) or "a guess"


def workshop_in(folder, guess=False, **scenes):
    config = Config(models={"scenes": scenes or {"model": f"{__name__}:ColourReader"}})
    benchmark = Benchmark("colours", (Subject("any", (replace(asked(), answer="red" if guess else None),)),))
    return Workshop(folder, Models(config, Progress()), benchmark, folder / "own.db")


def asked(seconds=None):
    before = None if seconds is None else NOON + timedelta(seconds=seconds)
    return Question(str(seconds), "Which colours?", None, before=before)


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    """Red at noon and green two seconds later, then a voice, and a blue photo at one o'clock."""
    folder = tmp_path_factory.mktemp("day")
    video = film(folder / "noon.mp4", (None, "red silent"), (None, "green silent"), seconds=2)
    voice, still = recording(folder / "voice.wav", 0), photo(folder / "one.jpg", "blue")
    parts = Part(video, NOON), Part(voice, NOON + timedelta(minutes=5)), Part(still, NOON + timedelta(hours=1))
    return Subject("day", (asked(), asked(2), asked(3600), asked(0), asked(2.1), asked(1.5)), parts)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_from_the_cutoff_on_is_used_whatever_the_order_of_questions(method, day, tmp_path):
    with method(workshop_in(tmp_path)).memorize(day) as recall:
        answers = [recall.answer(question).answer for question in (*day.questions, asked(0.5))]
    assert answers == ["red green blue", "red", "red green", None, "red green", "red", "red"]


def test_parts_that_overlap_are_cut_off_by_the_clock(day, tmp_path):
    both = replace(day, parts=(day.parts[0], replace(day.parts[2], at=NOON + timedelta(seconds=1))))
    with MaLmm(workshop_in(tmp_path)).memorize(both) as recall:
        assert recall.answer(asked(2)).answer == "red blue"


def test_with_nothing_seen_yet_it_guesses_if_it_must(day, tmp_path):
    with MaLmm(workshop_in(tmp_path, guess=True)).memorize(day) as recall:
        assert recall.answer(asked(0)).answer == "a guess"


def test_each_distinct_picture_is_encoded_once_for_all_methods_and_each_cutoff_read_once(day, tmp_path):
    workshop = workshop_in(tmp_path)
    for method in METHODS:
        with method(workshop).memorize(day) as recall:
            assert recall.answer(asked(2)) == recall.answer(asked(1.5))
    assert (workshop.models["scenes"].encoded, workshop.models["scenes"].readings) == (3, len(METHODS))
    if os.name == "posix":
        assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("memories/*/[0-9]*")} == {0o600}


def test_an_interrupted_build_goes_on_from_the_part_that_failed(day, tmp_path):
    failing, later = workshop_in(tmp_path), workshop_in(tmp_path)
    failing.models["scenes"].fails_on = "blue"
    with pytest.raises(ModelError, match="out of memory"), MaLmm(failing).memorize(day):
        pass
    with MaLmm(later).memorize(day) as recall:
        assert recall.answer(asked()).answer == "red green blue"
    assert later.models["scenes"].encoded == 1


def test_a_subject_without_pictures_is_refused(day, tmp_path):
    (transcript := tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    heard = Subject("heard", (), (day.parts[1], Part(transcript, NOON)))
    for subject in (heard, Subject("typed", (), turns=({"text": "Hello."},))):
        with pytest.raises(UsageError, match="only pictures"), MovieChat(workshop_in(tmp_path)).memorize(subject):
            pass


def test_a_file_that_cannot_be_read_is_named(day, tmp_path):
    (broken := tmp_path / "broken.mp4").write_text("no video")
    subject = replace(day, parts=(day.parts[2], Part(broken, NOON)))
    with pytest.raises(InputError, match=r"broken\.mp4: not a"), MovieChat(workshop_in(tmp_path)).memorize(subject):
        pass


def test_a_captioner_that_gives_no_tokens_is_refused(day, tmp_path):
    workshop = workshop_in(tmp_path, model="tests.scripted:ColourCaptions")
    with pytest.raises(SetupError, match="no visual tokens"), MovieChat(workshop).memorize(day):
        pass


@pytest.mark.models
def test_the_built_in_model_stands_in_for_a_server_and_is_named(server, tmp_path):
    assert "SmolVLM2" in MovieChat(workshop_in(tmp_path, model="tiny", url=server.url)).models()["scenes"]
    assert not server.requests
