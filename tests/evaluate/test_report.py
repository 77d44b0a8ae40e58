import json

import pytest
from bs4 import BeautifulSoup

from seenit.evaluate import report
from seenit.evaluate.benchmark import Missing, Question
from seenit.evaluate.outcomes import Evaluation, Outcome, Response, Round, Trial
from seenit.evaluate.report.tables import Table
from seenit.evaluate.scores import score
from tests.evaluate.trials import evaluation, passage, trial


@pytest.fixture
def write(tmp_path):
    def both(run):
        data, page = report.write(run, score(run), tmp_path)
        return json.loads(data.read_bytes()), BeautifulSoup(page.read_bytes(), "html.parser")

    return both


def test_the_reports_name_models_missing_videos_and_what_went_wrong(write, tmp_path):
    data, page = write(evaluation(trial("a", "++-J"), trial("b", "SSSS"), missing=[Missing("hall", "hall.mp4", 3)]))
    assert [each["right"] for each in data["outcomes"]["a"]] == [True, True, False, None]
    assert (data["systems"][0]["accuracy"]["wrong"], data["missing"][0]["path"]) == (1, "hall.mp4")
    for words in ("model of a", "the judge's model", "hall.mp4", "66.7 (21–94)", "1 wrong answer, 1 failure"):
        assert words in page.text
    assert [" ".join(each.text.split()) for each in page.select(".traces details summary")][:3] == [
        "Judge failed Who came?",
        "Who came?",
        "System failed Who came?",
    ]
    assert page.select_one(".intervals circle")["cx"] == "66.7%"
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 2


def test_text_stays_text(write):
    text = '"></title></style><marquee>{{ 7 * 7 }}\ud800'
    found = [passage(source=text, ref=text, text=text)]
    question = Question(text, text, text, (text,), (text, text), evidence=(text,))
    outcome = Outcome(text, question, Response(text, found, [Round(text, text, found)]), False, text, 1, 1)
    data, page = write(Evaluation(text, text, [Trial(text, {text: text}, [outcome], 1)], [Missing(text, text, 1)]))
    assert (data["benchmark"], page.h1.text) == (text, text.replace("\ud800", "?"))
    assert not page.select("marquee, script, [src], [href]")


def test_a_long_run_is_grouped_and_shows_less_of_each_search(write, monkeypatch):
    monkeypatch.setattr("seenit.evaluate.report.page._PASSAGES_ON_A_PAGE", 500)
    response = Response("Ben", rounds=[Round("search", "who", [passage()] * 5)])
    outcomes = [Outcome("den", Question(str(n), "Who?", "Nora"), response, False) for n in range(120)]
    _, page = write(evaluation(Trial("a", {}, outcomes)))
    assert [len(group.select("details")) for group in page.select(".traces > details")] == [100, 20]
    assert page.select_one(".passages").text.strip().splitlines() == ["[den.mp4] Hello."] * 2 + ["… and 3 more"]


def test_a_wide_table_is_split_and_repeats_its_first_column():
    table = Table("", ["name", "one", "two", "three"], [["a", "1", "2", "3"]])
    assert [*table.within(16, gap=2)] == [[["name", "one", "two"], ["a", "1", "2"]], [["name", "three"], ["a", "3"]]]
