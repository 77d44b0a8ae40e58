import json
import os
import subprocess
import sys
from datetime import datetime

import pytest

from seenit import LikelyMerge, Person
from seenit.interfaces import show_people
from seenit.interfaces.terminal import pace
from tests.conftest import ROOT
from tests.filming import photo, recording
from tests.providers import serving
from tests.scripted import NARRATOR

HIT = ["id", "kind", "sense", "text", "source", "start", "end", "at", "speaker", "people", "ref", "score", "current"]


@pytest.fixture
def seenit(configure, monkeypatch):
    monkeypatch.setenv("SEENIT_CONFIG", str(configure()))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src"), prepend=os.pathsep)  # This checkout, whichever is installed.

    def run(*arguments, status=0):
        result = subprocess.run([sys.executable, "-m", "seenit", *arguments], capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


def test_json_has_exactly_the_documented_fields(seenit, chat):
    report = json.loads(seenit("watch", chat, "--json").stdout)
    assert list(report) == ["source", "status", "seconds", "clips", "memories", "notes", "error"]
    assert list(json.loads(seenit("people", "--json").stdout)[0]) == [
        "id",
        "name",
        "faces",
        "voices",
        "seen_in",
        "heard_in",
        "mentioned_in",
        "seconds",
        "voice",
    ]
    for command in (["timeline"], ["search", "bees", "-k", "1"], ["search", "bees", "--clips"]):
        hit = json.loads(seenit(*command, "--json").stdout)[0]
        assert list(hit) == HIT
        assert datetime.fromisoformat(hit["at"]).tzinfo
    answer = json.loads(seenit("ask", "Where does Nora keep bees?", "--json").stdout)
    assert (list(answer), answer["answer"], list(answer["evidence"][0])) == (
        ["answer", "evidence", "steps"],
        "roof",
        HIT,
    )
    assert json.loads(seenit("sources", "--json").stdout)[0]["languages"] == ["en"]
    assert json.loads(seenit("reindex", "--json").stdout)["memories"] == 0


def test_people_read_who_said_what_and_when(seenit, chat):
    assert "0:09, 8 memories" in seenit("watch", chat, "--at", "2026-03-02 08:00").stdout
    assert "0:06 Nora I keep bees on the roof." in " ".join(seenit("timeline").stdout.split())
    assert "chat.mp4 0:06–0:09, Mon 2 Mar 2026 08:00" in seenit("ask", "Where does Nora keep bees?").stdout
    assert "does not hold" in seenit("ask", "When is high tide?").stdout
    assert "Ben Okri" in seenit("people").stdout
    assert "chat.mp4 Mon 2 Mar 2026 08:00 0:09 8 memories" in " ".join(seenit("sources").stdout.split())


def test_a_bad_source_gets_one_line_and_status_1_and_the_rest_go_on(seenit, chat, tmp_path):
    result = seenit("watch", tmp_path / "gone.mp4", chat, "--json", status=1)
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["failed", "watched"]
    assert result.stderr.splitlines() == [f"✗ {tmp_path / 'gone.mp4'}: no such file or folder"]


@pytest.mark.parametrize(
    "call", [["watch"], ["watch", "a", "--senses", "smell"], ["timeline", "--after", "banana"], ["dance"]]
)
def test_a_wrong_call_has_status_2(seenit, call):
    assert seenit(*call, status=2).stdout == ""


def test_stored_text_cannot_drive_the_terminal(seenit, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "\x1b[2J[red]hello[/bold]", "speaker": "\x1b]0;x\x07[b]"}))
    seenit("watch", tmp_path / "a.jsonl")
    shown = seenit("timeline").stdout + seenit("people").stdout + seenit("search", "hello").stdout
    assert "[red]hello[/bold]" in shown
    assert "\x1b" not in shown and "\x07" not in shown


def test_doctor_names_what_is_wrong_and_the_fix(seenit, chat, configure):
    seenit("watch", chat)
    configure(voices='model = "missing.onnx"', text='model = "tests.scripted:WiderBagOfWords"')
    checks = {check["subject"]: check for check in json.loads(seenit("doctor", "--json", status=1).stdout)}
    assert (checks["speech"]["status"], checks["speech"]["detail"]) == ("ok", "tests.scripted:Tones")
    assert checks["voices"]["status"] == "problem" and "missing.onnx does not exist" in checks["voices"]["detail"]
    assert "seenit reindex" in checks["vectors"]["fix"]


@pytest.mark.parametrize("command", ["--help", "people"])
def test_short_commands_load_no_model_or_codec(command):
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "seenit", command], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "av", "cv2", "torch", "ctranslate2", "onnxruntime"}


def test_progress_gives_speed_and_time_left():
    assert pace(50e6, 200e6, "bytes", 5) == "50 MB of 200 MB, 10.0 MB/s, 0:15 left"
    assert pace(60, 600, "seconds", 20) == "1:00 of 10:00, 3.0× real time, 3:00 left"


def test_reading_a_memory_that_is_not_there_makes_no_file(seenit, tmp_path):
    result = seenit("search", "bees", "--json", "--memory", tmp_path / "typo/memory.db")
    assert (result.stdout, "no memory at" in result.stderr) == ("[]\n", True)
    assert not (tmp_path / "typo").exists()


def test_people_are_corrected_shown_and_found_from_the_command_line(seenit, chat, tmp_path):
    seenit("watch", chat)
    assert "Named Nora" in seenit("people", "name", "nora", "Nora Li").stdout
    assert json.loads(seenit("people", "--json", "merge", "Nora", "Ben").stdout)["people"][0]["faces"] == 2
    assert len(json.loads(seenit("people", "split", "Nora", "--json").stdout)["people"]) == 2
    assert "Undone: Split" in seenit("people", "undo").stdout
    shown = seenit("people", "show", "Nora").stdout
    assert all(words in shown for words in ("named by you", "last seen", "Nora Li keeps bees"))
    assert "nobody is known as 'Zed'" in seenit("people", "show", "Zed", status=2).stderr
    assert seenit("search", "--image", photo(tmp_path / "red.jpg", "red")).stdout.startswith("Nora Li (")
    stranger = seenit("search", "--audio", recording(tmp_path / "who.wav", NARRATOR))
    assert (stranger.stdout, stranger.stderr) == ("", "No match.\n")
    seenit("search", status=2)
    elsewhere = tmp_path / "other.db"
    seenit("people", "--memory", elsewhere, "add", "Tom", tmp_path / "who.wav")
    assert [p["name"] for p in json.loads(seenit("people", "--json", "--memory", elsewhere).stdout)] == ["Tom"]


def test_the_list_folds_passers_by_and_proposes_merges(capsys):
    everyone = [Person(1, "Nora", 1, 1, ["a"], ["a"], [], 60), Person(2, "Norah", 0, 1, [], ["b"], [], 30)]
    everyone += [Person(number, None, 1, 0, ["a"], [], [], 2) for number in range(3, 23)]
    show_people.listing(everyone)
    show_people.proposals([LikelyMerge((1, 2), "the names match")], everyone)
    shown = capsys.readouterr().out
    assert shown.count("Person ") == 3
    assert "17 passers-by" in shown
    assert "seenit people merge 1 2" in shown


def test_summary_is_shown_in_chapters(seenit, chat):
    assert json.loads(seenit("summary", "--json").stdout) == {"text": None, "chapters": []}
    seenit("watch", chat)
    (chapter,) = json.loads(seenit("summary", "--json").stdout)["chapters"]
    assert list(chapter) == ["title", "at", "until", "sources", "people", "events", "highlights"]
    assert list(chapter["highlights"][0]) == HIT
    shown = seenit("summary", "--person", "Nora").stdout
    assert "Nora keeps bees on the roof.  [chat.mp4 0:" in shown and "clocks" not in shown


def test_a_preset_says_what_is_sent_and_what_was_used(seenit, configure, chat, monkeypatch):
    configure(facts="", answers="")
    with serving("qwen", monkeypatch) as provider:
        provider.reply = lambda request: {"events": ["Someone waves."]} if request.role == "clips" else "Nora [6]"
        sending, used = seenit("watch", chat, "--preset", "qwen").stderr.splitlines()
        assert f"at {provider.host}, on this machine: each clip's frames with faces, sound" in sending
        assert used.endswith("1 call, {:,} tokens in, {:,} out.".format(*provider.tokens))
        assert seenit("--preset", "Qwen", "ask", "Who keeps bees?").stdout.startswith("Nora\n")
    assert "choose from" in seenit("ask", "Who?", "--preset", "other", status=2).stderr


def test_no_answer_is_said_in_the_language_of_the_question(seenit):
    assert seenit("ask", "钥匙在哪里？").stdout == "记忆中没有答案。\n"
    assert "not a language" in seenit("ask", "Who?", "--language", "xx", status=2).stderr
