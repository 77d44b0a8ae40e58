import pytest

from seenit.evaluate.benchmark import Moment, Question
from seenit.evaluate.outcomes import Outcome, Response, Round, Trial
from seenit.evaluate.scores import Comparison, evidence_found, score
from tests.evaluate.trials import evaluation, passage, trial


# From Newcombe's table (Statistics in Medicine, 1998).
@pytest.mark.parametrize(("right", "count", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)])
def test_the_interval_is_wilsons(right, count, low, high):
    accuracy = score(evaluation(trial("a", "+" * right + "-" * (count - right)))).systems[0].accuracy
    assert (accuracy.share, accuracy.low, accuracy.high) == pytest.approx((right / count, low, high), abs=1e-4)


def test_a_failure_is_not_a_wrong_answer():
    scores = score(evaluation(trial("a", "++-SJS"), trial("b", "SSSSSS")))
    some, none = scores.systems
    assert (some.accuracy.right, some.accuracy.wrong, some.system_failures, some.judge_failures) == (2, 1, 2, 1)
    assert (some.by_type["odd"].share, some.tokens, some.seconds, some.rounds) == (1, 100, 2, None)
    assert (none.accuracy, none.seconds, scores.comparisons, scores.failures) == (None, None, [], 9)


def test_systems_are_compared_with_the_best_where_both_have_a_verdict():
    scores = score(evaluation(trial("worse", "-------+-S+"), trial("best", "+++++++--+J")))
    assert scores.comparisons == [Comparison("worse", "best", 9, 8, 2, 1, 7, 2 * (1 + 8) / 2**8)]


@pytest.mark.parametrize(
    ("found", "label", "holds"),
    [
        (passage(5, 12), Moment("/videos/den.mp4", 10, 20), True),
        (passage(5, 12), Moment("den.mp4", 12, 12), True),
        (passage(0, 10), Moment("/videos/den.mp4", 10, 20), False),
        (passage(5, 12), Moment("/other/den.mp4", 10, 20), False),
        (passage(ref=17), "17", True),
        (passage(), "None", False),
    ],
)
def test_evidence_is_found_by_overlap_or_by_ref(found, label, holds):
    assert evidence_found([label], Response("", [found])) == [holds]


def test_evidence_recall_is_over_labelled_questions_and_blank_for_a_system_that_does_not_search():
    searched = Response("", [passage(ref="a")], [Round("search", "who", [passage(ref="b")])])
    asked = [Question("1", "?", "", evidence=labels) for labels in (tuple("abcd"), ("a",), ())]
    trials = [
        Trial("", {}, [Outcome("den", *pair, True) for pair in zip(asked, responses, strict=True)])
        for responses in ([searched, Response(None), searched], [Response("")] * 3)
    ]
    assert [each.evidence_recall for each in score(evaluation(*trials)).systems] == [0.25, None]
