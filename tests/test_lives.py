import json
from collections import Counter
from pathlib import Path

import pytest

from benchmarks import lives
from benchmarks.lives.filming import Line

LINES = {"1.1": Line(0, 0, 20, 0), "2.1": Line(1, 0, 15, 50), "2.2": Line(1, 15, 20, 50)}


def scripts(split):
    return [json.loads(path.read_bytes()) for path in Path(lives.__file__).with_name(split).glob("*.json")]


def questions(split):
    return [question for script in scripts(split) for question in script["questions"]]


def test_a_cutoff_is_the_last_end_of_a_clip_ahead_of_its_line():
    assert lives.placed({"evidence": ["1.1"], "before": "2.2"}, LINES) == {"evidence": [(0, 0, 20)], "before_clip": 1}


def test_a_cutoff_that_would_hide_the_evidence_is_refused():
    with pytest.raises(ValueError, match="No clip ends between"):
        lives.placed({"question": "Where?", "evidence": ["2.1"], "before": "2.2"}, LINES)


def test_the_splits_share_no_question_and_no_recording():
    def contents(split):
        videos = {video["path"] for script in scripts(split) for video in script.get("videos", [])}
        return videos | {question["question"] for question in questions(split)}

    assert not contents("dev") & contents("test")


def test_each_of_the_five_types_has_enough_questions_to_report():
    counts = Counter(kind for question in questions("test") for kind in question["type"])
    assert len(counts) == 5
    assert min(counts.values()) >= 20
