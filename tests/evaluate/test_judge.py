import json

import pytest

from seenit.config import load_config
from seenit.errors import ModelError
from seenit.evaluate.judge import AnswerJudge
from seenit.evaluate.judge.local import MOST_READ, follows
from seenit.models.roles import Models
from seenit.progress import Progress
from tests.providers import PRESETS, serving

CASE = "Where is the key?", "In the shed.", "Ben put it in the shed."


class Agreeable:
    """Finds everything entailed, so that a no can come only from the rules."""

    chance = 1.0

    def __init__(self):
        self.asked = []

    def reads(self, text):
        return text.isascii()

    def prefers(self, prompts, first, second):
        self.asked += prompts
        return [self.chance] * len(prompts)


class Contrary(Agreeable):
    chance = 0.0


@pytest.fixture
def judge_with(tmp_path):
    def make(setting):
        (file := tmp_path / "seenit.toml").write_text(f"[models.judge]\n{setting}", encoding="utf-8")
        return AnswerJudge(Models(load_config(file), Progress()))

    return make


@pytest.fixture
def provider(monkeypatch):
    with serving("openai", monkeypatch) as provider:
        yield provider


@pytest.fixture
def served(provider, judge_with):
    return judge_with('provider = "openai"\nmodel = "gpt-4.1"')


@pytest.mark.parametrize("name", PRESETS)
def test_each_provider_judges_and_gets_the_texts_as_data(name, monkeypatch, judge_with, caplog):
    answer = 'The "old" shed,\nby the gate {left}.'
    with serving(name, monkeypatch) as provider:
        provider.reply = lambda request: "Yes"
        assert judge_with(f'provider = "{name}"').is_right(*CASE[:2], answer)
    (request,) = provider.requests
    assert json.loads(request.text) == {"question": CASE[0], "reference": CASE[1], "answer": answer}
    assert "its reference answer" in caplog.text


def test_a_verdict_is_read_through_its_dressing(provider, served):
    replies = {"Yes.": True, "**No**": False, "Verdict: yes": True, "No, it differs.": False}
    for reply, right in (replies | {"<think>No.</think>\nYES": True}).items():
        provider.reply = lambda request, reply=reply: reply
        assert served.is_right(*CASE) is right


@pytest.mark.parametrize("reply", ["Not sure", "I don't know", "No idea", "Yes and no", "Yes/No", ""])
def test_a_reply_that_is_no_verdict_is_retried_and_then_an_error(provider, served, reply):
    provider.reply = lambda request: reply
    with pytest.raises(ModelError, match="neither yes nor no"):
        served.is_right(*CASE)
    assert len(provider.requests) == 3


def test_a_failed_call_is_retried_and_then_an_error(provider, judge_with):
    judge = judge_with('provider = "openai"\nretries = 1')
    provider.reply, provider.faults = lambda request: "Yes", ["overloaded", None, "overloaded", "overloaded"]
    assert judge.is_right(*CASE)
    with pytest.raises(ModelError, match="503"):
        judge.is_right(*CASE)


def test_a_preset_leaves_the_judge_local():
    assert "judge" not in load_config(preset="openai").models


def test_the_identity_changes_with_the_model_and_its_settings(served, judge_with):
    others = ['model = "gpt-4o"', 'model = "gpt-4.1"\nrequest = { temperature = 0 }']
    identities = {judge_with(f'provider = "openai"\n{other}').identity for other in others}
    assert served.name == "gpt-4.1"
    assert len({served.identity, *identities}) == 3


def test_a_script_that_the_local_model_cannot_read_gets_no_verdict(judge_with):
    judge = judge_with(f'model = "{__name__}:Agreeable"')
    assert judge.is_right(*CASE)
    with pytest.raises(ModelError, match="cannot read"):
        judge.is_right("钥匙在哪里", "棚子里", "厨房")


@pytest.mark.parametrize(
    ("question", "reference", "answer"),
    [
        ("Where is the key?", "In the shed.", "in the shed"),
        ("Where is the key?", "Not mentioned.", "I don't know."),
        ("Is Ben in?", "No, he left.", "Probably not."),
        ("Is Ben in?", "Yes", "The answer is yes."),
        ("When did Ben go?", "14:30", "2:30 pm."),
        ("When did Ben go?", "March 2023", "2023-03-14"),
        ("When did Ben go?", "The Friday before 14 June 2023", "On Friday 9 June 2023."),
        ("When did Ben go?", "The week before 14 June 2023.", "In the week of 5 June 2023."),
    ],
)
def test_what_is_plainly_right_needs_no_model(question, reference, answer):
    assert follows(Contrary(), question, reference, answer)


@pytest.mark.parametrize(
    ("question", "reference", "answer"),
    [
        ("Where is the key?", "In the shed.", ""),
        ("Where is the key?", "In the shed.", "Where is the key"),
        ("Where is the key?", "In the shed.", "I cannot tell whether it is in the shed."),
        ("Where is the key?", "In the shed.", "In the car, the shed or the hall."),
        ("Where is the key?", "In the shed.", "Maybe in the shed, maybe in the car."),
        ("Is Ben in?", "No.", "Yes, he is."),
        ("Is Ben in?", "No.", "No idea."),
        ("Is Ben in?", "No.", "A kitchen with a table."),
        ("How many came?", "Forty-two", "43 came."),
        ("When did Ben go?", "The Friday before 14 June 2023", "14 June 2023"),
        ("When did Ben go?", "14 June 2023", "In June 2023."),
    ],
)
def test_what_is_plainly_wrong_is_wrong_whatever_the_model_says(question, reference, answer):
    assert not follows(Agreeable(), question, reference, answer)


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("Gluten.", "He can't eat gluten or dairy."),
        ("Tea.", "I'm not sure, but he asked for tea."),
        ("1,500 eggs", "One thousand five hundred eggs."),
        ("2 eggs ; 3 rolls", "Three rolls."),
    ],
)
def test_the_rules_leave_a_fair_answer_to_the_model(reference, answer):
    assert follows(Agreeable(), "What of Ben's meals?", reference, answer)
    assert not follows(Contrary(), "What of Ben's meals?", reference, answer)


def test_a_long_answer_is_read_to_its_end_in_pieces():
    model, rambling = Contrary(), " ".join(f"Shelf {number} is bare." for number in range(300))
    follows(model, *CASE[:2], f"{rambling} {CASE[2]}")
    assert CASE[2] in model.asked[-1]
    assert max(map(len, model.asked)) < MOST_READ + 200
