import json

import pytest
from typer.testing import CliRunner

from seenit.errors import UsageError
from seenit.evaluate.systems import SYSTEMS
from seenit.interfaces.cli import app


@pytest.fixture
def run(tmp_path, configure, monkeypatch):
    monkeypatch.setattr("seenit.evaluate.evaluations_folder", lambda: tmp_path / "evaluations")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.jsonl").write_text('{"speaker": "Nora", "text": "I keep bees on the roof.", "ref": "t1"}')
    (tmp_path / "quiz.csv").write_text(
        "question,answer,source,type,choices,evidence\n"
        "What does Nora keep?,bees,talk.jsonl,Things,bees|goats,t1\n"
        "Where does Nora keep bees?,the roof,talk.jsonl,Places,the roof|a field,t1\n"
        "Who came?,Ben,gone.mp4,People,,\n"
    )
    return lambda *arguments: CliRunner().invoke(app, ["--config", str(configure()), "eval", *arguments])


def test_the_systems_are_listed(run):
    assert [each["name"] for each in json.loads(run("--list", "--json").stdout)] == [*SYSTEMS]
    assert [line.split()[0] for line in run("--list").stdout.splitlines()] == [*SYSTEMS]


def test_a_run_prints_its_tables_and_keeps_its_reports_under_the_benchmarks_name(run, tmp_path):
    result, folder = run("quiz.csv", "--system", "seenit,M3-Agent", "--system", "seenit"), tmp_path / "evaluations/quiz"
    assert result.exit_code == 0
    for words in ("m3-agent", "Places", "tests.scripted:BagOfWords", "1 video is missing, with 1 question: gone.mp4"):
        assert words in result.stdout
    report = json.loads((folder / "report.json").read_bytes())
    assert [(each["system"], each["questions"], each["evidence_recall"]) for each in report["systems"]] == [
        ("seenit", 2, 1),
        ("m3-agent", 2, 1),
    ]
    assert ((folder / "report.html").exists(), folder.stat().st_mode & 0o777) == (True, 0o700)


@pytest.mark.parametrize(
    ("options", "types", "missing"),
    [(["--type", "places"], ["Places"], 1), (["--limit", "1", "--only", "talk.jsonl"], ["Things"], 0)],
)
def test_a_run_can_be_narrowed(run, options, types, missing):
    scores = json.loads(run("quiz.csv", "--json", "--out", "run", *options).stdout)
    assert (scores["types"], scores["systems"][0]["questions"], len(scores["missing"])) == (types, 1, missing)


def test_it_fails_when_nothing_can_be_run_and_names_what_is_missing(run):
    result = run("quiz.csv", "--only", "gone.mp4", "--json")
    assert (result.exit_code, json.loads(result.stdout)["missing"][0]["path"]) == (1, "gone.mp4")


def test_it_fails_when_a_call_does(run, tmp_path):
    (tmp_path / "talk.jsonl").write_text("not a transcript")
    result = run("quiz.csv", "--json")
    (scores,) = json.loads(result.stdout)["systems"]
    assert (result.exit_code, scores["system_failures"], scores["accuracy"]) == (1, 2, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a file"),
        (["quiz.csv", "--system", "m3agent"], "did you mean 'm3-agent'"),
        (["quiz.csv", "--type", "xyz"], "there are: Places and Things"),
        (["quiz.csv", "--only", "xyz"], "unknown subject"),
        (["quiz.csv", "--limit", "0"], "at least 1"),
        (["quiz.csv", "--videos", "nowhere"], "not a folder"),
    ],
)
def test_a_wrong_call_leaves_nothing_behind(run, tmp_path, arguments, cause):
    error = run(*arguments).exception
    assert (type(error), cause in str(error), (tmp_path / "evaluations").exists()) == (UsageError, True, False)
