import random

import pytest

from benchmarks.judge import agrees, verdicts
from seenit.evaluate.judge import AnswerJudge

pytestmark = pytest.mark.models


def test_the_local_judge_agrees_with_nine_in_ten_labelled_verdicts(real):
    judge, cases = AnswerJudge(real._models), random.Random(0).sample(verdicts("test"), 30)
    missed = [case for case in cases if not agrees(judge.is_right, case)]
    assert len(missed) <= 3, missed
