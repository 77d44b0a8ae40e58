import json
import os
from datetime import datetime, timedelta

import pytest

from seenit.errors import InputError
from seenit.evaluate.benchmark import Missing, Moment, Part
from seenit.evaluate.datasets import formats, load

BEGAN = datetime(2026, 3, 2, 8).astimezone()


@pytest.fixture
def read(tmp_path):
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nNora: I drink tea.\n")

    def saved(text, name="questions.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load(tmp_path / name)

    return saved


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ('question,answer\nWhat does Zoë drink?,"Tea, hot"\nWho left?,\n', "q.csv", "utf-8"),
        (
            "Quiz\r\n\r\nQuestion;Expected answer;\r\nWhat does Zoë drink?;Tea, hot;\r\n;;\r\nWho left?",
            "q.CSV",
            "utf-8-sig",
        ),
        ("answer\tnotes\tquestion\nTea,\xa0hot\tx\tWhat does Zoë drink?\n\t\tWho left?\n", "q.txt", "utf-16"),
        ('{"Question": "What does Zoë drink?", "answer": "Tea, hot"}\n\n{"question": "Who left?"}', "q.jsonl", "utf-8"),
        ('[{"question":"What does Zoë drink?","answer":"Tea, hot"},{"question":"Who left?"}]', "q.json", "utf-8"),
    ],
)
def test_questions_without_a_source_are_about_a_memory_that_exists(read, text, name, encoding):
    (subject,) = read(text, name, encoding).subjects
    assert (subject.parts, subject.turns, subject.graph) == ((), (), None)
    assert [(each.text, each.answer) for each in subject.questions] == [
        ("What does Zoë drink?", "Tea, hot"),
        ("Who left?", None),
    ]


def test_questions_are_grouped_by_their_source(read, tmp_path):
    benchmark = read(
        "question;answer;source;at;type;before;evidence\n"
        "Who?;Nora;talk.srt;2026-03-02 08:00;People|Voices;1:30;0:01-0:03|talk.srt 0:07|t17\n"
        "What?;Tea;gone.mp4;;;;\n"
        "When?;Noon;talk.srt;;people.;4,5;\n"
    )
    (subject,), talk = benchmark.subjects, tmp_path / "talk.srt"
    who, when = subject.questions
    assert (subject.parts, benchmark.missing) == ((Part(talk, BEGAN),), (Missing("gone.mp4", "gone.mp4", 1),))
    assert (who.types, when.types) == (("People", "Voices"), ("People",))
    assert (who.before - BEGAN, when.before - BEGAN) == (timedelta(seconds=90), timedelta(seconds=4.5))
    assert who.evidence == (Moment(str(talk), 1, 3), Moment(str(talk), 7, 7), "t17")


def test_a_folder_gives_its_files_oldest_first(read, tmp_path):
    (folder := tmp_path / "my\u202fweek").mkdir()
    for name, days in (("a.srt", 1), ("b.srt", 0)):
        (folder / name).touch()
        os.utime(folder / name, ((BEGAN + timedelta(days)).timestamp(),) * 2)
    parts = read(f"question,answer,source\nWho?,Nora,{folder.name}").subjects[0].parts
    assert parts == (Part(folder / "b.srt", BEGAN), Part(folder / "a.srt", BEGAN + timedelta(1)))


@pytest.mark.parametrize(
    ("choices", "answer", "expected"),
    [
        ("tea | coffee", "b", (("tea", "coffee"), "coffee")),
        (["(A) tea", "(B) coffee"], "Tea", (("tea", "coffee"), "tea")),
        ('["A. B", "B. A"]', "B", (("B", "A"), "A")),
        ("B; A", "B", (("B", "A"), "B")),
        (["A. Smith", "J. Doe"], "J. Doe", (("A. Smith", "J. Doe"), "J. Doe")),
        ([True, False], False, (("Yes", "No"), "No")),
    ],
)
def test_the_right_choice_is_given_by_its_text_or_its_letter(read, choices, answer, expected):
    line = json.dumps({"question": "Which?", "answer": answer, "choices": choices})
    (question,) = read(line, "q.jsonl").subjects[0].questions
    assert (question.choices, question.answer) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("question,reply\nWho?,Nora", "no header row"),
        ("question,answer\n", "holds no questions"),
        ("question,answer,answer\nWho?,Nora,Ben", "row 1 has two columns"),
        ("question,answer\nWho?,Nora\nWhat?,Tea, hot", "row 3 has more cells"),
        ('question,answer\nWho?,"Nora\nWhat?,Tea', "row 2: a quotation mark"),
        ("question,answer\n,Nora", "row 2: question"),
        ("question,answer\nWho?,Nora\nTotal", "row 3: needs a `question` and an `answer`"),
        ("question,answer,sourse\nWho?,Nora,talk.srt", "did you mean 'source'"),
        ("question,answer,source\nWho?,Nora,talk.srt\nWhat?,Tea,", "row 3 names no source"),
        ("question,answer,choices\nWho?,Ida,Nora|Ben", "row 2: the answer 'Ida' is neither"),
        ("question,answer,before\nWho?,Nora,01/02/2026", "row 2: before: .* day or the month first"),
        ("question,answer,before\nWho?,Nora,1:30", "row 2: unless one recording"),
        ('question,answer,source,before\nWho?,Nora,talk.srt,"1,200"', "row 2: before: the comma"),
        ("question,answer,source,before\nWho?,Nora,talk.srt,2001-03-02", "row 2: `before` is earlier than its source"),
        ("question,answer,source,at\nA?,a,talk.srt,2026-03-02\nB?,b,talk.srt,2026-03-03", "row 2 and row 3 differ"),
        ("question,answer,evidence\nWho?,Nora,0:01-0:03", "row 2: the evidence must name"),
        ("question,answer,source,evidence\nWho?,Nora,talk.srt,0:09-0:03", "row 2: the evidence ends before"),
        (f"question,answer\n{'w' * 2001},Nora", "row 2: question: .* at most 2000"),
    ],
)
def test_a_fault_is_named_with_its_row(read, text, cause):
    with pytest.raises(InputError, match=f"questions.csv: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ('{"question": "Who?"}\n{"question"', "q.jsonl", "line 2 is not JSON"),
        ("[" * 100_000, "q.json", "is not JSON"),
        ("[4]", "q.json", "entry 1: expected an object"),
        ("", "q.xlsx", "save a spreadsheet as CSV"),
    ],
    ids=range(4),
)
def test_a_file_that_holds_no_records_is_refused(read, text, name, cause):
    with pytest.raises(InputError, match=cause):
        read(text, name)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_RECORDS"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(formats, limit, 2)
    with pytest.raises(InputError, match="over the limit"):
        read("question,answer\n" + "Who?,Nora\n" * 3)
