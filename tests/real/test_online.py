from datetime import UTC, datetime

import pytest

from seenit.errors import InputError
from seenit.evaluate.benchmark import Benchmark, Part, Question, Subject
from seenit.evaluate.systems.online import FlashVStream, MaLmm, MovieChat
from seenit.evaluate.workshop import Workshop
from seenit.media.encode import write_video

pytestmark = pytest.mark.models


@pytest.fixture
def models(real):
    return real._models


@pytest.mark.parametrize(("picture", "word"), [("chelsea", "cat"), ("coffee", "coffee")])
def test_compressed_tokens_carry_the_picture(models, tmp_path, picture, word):
    from skimage import data

    # Longer than any method's buffer for new frames, so that each has merged some.
    write_video(video := tmp_path / "still.mp4", [getattr(data, picture)()[:300, :450]] * 27, 1, None)
    question = Question("1", "What is shown?", word)
    subject = Subject("still", (question,), (Part(video, datetime(2026, 3, 2, tzinfo=UTC)),))
    workshop = Workshop(tmp_path, models, Benchmark("still", (subject,)), tmp_path / "own.db")
    for method in (MovieChat, MaLmm, FlashVStream):
        before = models.tokens()
        with method(workshop).memorize(subject) as recall:
            assert word in recall.answer(question).answer.lower()
        assert models.tokens() - before > 10 * 64


def test_a_question_stays_text_and_has_a_limit(models):
    answer, read = models["scenes"].read([]), []
    for question in ("Is it red?", "Is it red?" + "<image>" * 40):
        before = models.tokens()
        answer(question)
        read.append(models.tokens() - before)
    assert read[1] - read[0] > 1.5 * 40
    with pytest.raises(InputError, match="limit of 8,192 tokens"):
        answer("Why? " * 9000)
