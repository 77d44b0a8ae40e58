import json
import sys
from datetime import datetime, timedelta

import pytest

from seenit.errors import InputError, SetupError
from seenit.evaluate.benchmark import Missing, Moment, Part
from seenit.evaluate.datasets import load
from seenit.evaluate.datasets.fields import UNDATED
from tests.filming import recording


def written(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def m3(path, *questions, video="data/videos/robot/den.mp4"):
    asked = [{"question": "Who came?", "answer": "Nora.", "question_id": "Q1", **each} for each in questions or [{}]]
    entry = {"video_path": video, "mem_path": "data/memory_graphs/robot/den.pkl", "qa_list": asked}
    return written(path, {"den": entry})


@pytest.mark.parametrize(("name", "videos", "questions"), [("robot", 100, 1276), ("web", 920, 3214)])
def test_m3_bench_loads_whole_with_or_without_its_videos(data, tmp_path, name, videos, questions):
    file = data / f"questions/m3-bench-{name}.json"
    missing = load(file).missing
    assert (len(missing), sum(each.questions for each in missing)) == (videos, questions)
    for each in missing:
        (tmp_path / f"{each.subject}.mp4").touch()
    asked = [question for subject in load(file, videos=tmp_path).subjects for question in subject.questions]
    assert len(asked) == questions
    assert {kind for question in asked for kind in question.types} == {
        *(f"{kind} Reasoning" for kind in ("Multi-Evidence", "Multi-Hop", "Cross-Modal")),
        "Person Understanding",
        "General Knowledge Extraction",
    }


def test_the_clip_named_by_before_clip_may_still_be_used(tmp_path):
    video = written(tmp_path / "data/videos/robot/den.mp4")
    file = m3(tmp_path / "data/annotations/robot.json", {"before_clip": 0}, {"before_clip": 31}, {"answer": 4})
    (subject,) = load(file).subjects
    assert subject.parts == (Part(video, UNDATED),)
    assert [(each.id, each.answer, each.before and (each.before - UNDATED).seconds) for each in subject.questions] == [
        ("Q1", "Nora.", 30),
        ("Q1#2", "Nora.", 960),
        ("Q1#3", "4", None),
    ]


def test_a_graph_stands_in_for_an_absent_video_or_is_preferred(tmp_path):
    file, folder = m3(tmp_path / "robot.json"), tmp_path / "downloads"
    assert load(file).missing == (Missing("den", "data/videos/robot/den.mp4", 1),)
    graph = Part(written(folder / "graphs/den.pkl"), UNDATED)
    assert load(file, videos=folder).subjects[0].graph == graph
    video = Part(written(folder / "any/den.webm"), UNDATED)
    (watched,), (imported,) = (load(file, videos=folder, graphs=graphs).subjects for graphs in (False, True))
    assert (watched.parts, watched.graph, imported.parts, imported.graph) == ((video,), None, (), graph)


def test_two_videos_of_one_name_are_told_apart_by_their_folder_or_refused(tmp_path):
    file, folder = m3(tmp_path / "robot.json"), tmp_path / "downloads"
    written(folder / "a/den.mp4"), written(folder / "b/den.mp4")
    with pytest.raises(InputError, match="could be"):
        load(file, videos=folder)
    video = written(folder / "robot/den.mp4")
    assert load(file, videos=folder).subjects[0].parts[0].path == video


def test_a_link_to_a_file_without_a_suffix_keeps_its_name(tmp_path):
    (link := tmp_path / "den.mp4").symlink_to(written(tmp_path / "blobs/9f2c"))
    assert load(m3(tmp_path / "robot.json", video="den.mp4")).subjects[0].parts[0].path == link


def test_several_recordings_are_counted_end_to_end(tmp_path):
    days = [datetime.fromisoformat(f"2026-03-0{day}T09:00+01:00") for day in (2, 3, 4)]
    paths = [recording(tmp_path / f"{n}.wav", 0, seconds=seconds) for n, seconds in enumerate((29.9, 40, 5))]
    videos = [{"path": path.name, "at": at.isoformat()} for path, at in zip(paths, days, strict=True)]
    cited = {"evidence": [{"video": 1, "start": 3, "end": 8}]}
    file = m3(tmp_path / "week.json", {"before_clip": 0}, {"before_clip": 1} | cited, {"before_clip": 2}, video=videos)
    questions = load(file).subjects[0].questions
    assert [each.before for each in questions] == [
        day + timedelta(seconds=seconds) for day, seconds in zip(days, (30, 30.1, 20.1), strict=True)
    ]
    assert questions[1].evidence == (Moment(str(paths[1]), 3, 8),)


@pytest.mark.parametrize(
    ("question", "video", "cause"),
    [
        ({"before_clip": -1}, "a.mp4", "den: qa_list.0.before_clip"),
        ({"evidence": [{"video": 1, "start": 0, "end": 1}]}, "a.mp4", "in no listed video"),
        ({}, [{"path": "a.mp4"}, {"path": "b.mp4"}], "needs an `at` later"),
    ],
)
def test_a_faulty_entry_is_named(tmp_path, question, video, cause):
    with pytest.raises(InputError, match=cause):
        load(m3(tmp_path / "robot.json", question, video=video))


ASKED = {"question_id": "601-1", "task_type": "Counting Problem", "question": "How many?", "answer": "B"}
OPTIONS = ["A. One.", "B. Two.", "C. A few.", "D. None."]
ROWS = [
    {"video_id": number, "duration": duration, "videoID": name, "options": OPTIONS, **ASKED}
    for number, duration, name in (("001", "short", "s"), ("601", "long", "x-y"), ("602", "long", "gone"))
]


def as_parquet(folder):
    import pyarrow.parquet

    (file := folder / "videomme/test-00000-of-00001.parquet").parent.mkdir()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), file)
    return file


def as_nested(folder):
    videos = [
        {"video_id": row["video_id"], "duration": row["duration"], "url": f"https://v.test/watch?v={row['videoID']}"}
        for row in ROWS
    ]
    return written(folder / "all.json", [video | {"questions": [ASKED | {"options": OPTIONS}]} for video in videos])


@pytest.mark.parametrize("publish", [as_parquet, as_nested, lambda folder: written(folder / "rows.json", ROWS)])
def test_video_mme_keeps_its_long_videos_and_drops_the_letters(tmp_path, publish):
    video = written(tmp_path / "data/x-y.mp4")
    benchmark = load(publish(tmp_path))
    (subject,) = benchmark.subjects
    (question,) = subject.questions
    assert (benchmark.name, benchmark.missing) == ("VideoMME-Long", (Missing("602", "gone.mp4", 1),))
    assert (subject.id, subject.parts[0].path, question.types) == ("601", video, ("Counting Problem",))
    assert (question.choices, question.answer) == (("One.", "Two.", "A few.", "None."), "Two.")


def test_video_mme_as_first_released_names_its_videos_by_number(tmp_path):
    written(tmp_path / "601.mp4")
    entry = {"video_id": "601", "duration_category": "long", "questions": [ASKED | {"choices": OPTIONS}]}
    assert load(written(tmp_path / "first.json", [entry])).subjects[0].questions[0].answer == "Two."


def test_parquet_that_is_cut_off_or_has_no_reader_says_so(tmp_path, monkeypatch):
    file = as_parquet(tmp_path)
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(InputError, match="not a whole Parquet file"):
        load(file)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SetupError, match="pip install pyarrow"):
        load(file)


def test_locomo_gives_dated_turns_and_mends_its_evidence(tmp_path):
    turns = [{"speaker": "Ana", "dia_id": f"D1:{n}", "text": "Look!", "blip_caption": "a dog"} for n in (1, 2, 3)]
    qa = [
        {"question": "When?", "answer": 2022, "category": 2, "evidence": ["D1:1; D:1:2", "D1:03", "D", "D9:9"]},
        {"question": "Why?", "adversarial_answer": "For fun", "category": 5, "evidence": []},
    ]
    conversation = {"speaker_a": "Ana", "session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": turns}
    file = written(tmp_path / "locomo.json", [{"sample_id": "c", "conversation": conversation, "qa": qa}])
    (subject,) = load(file).subjects
    at = datetime(2023, 5, 8, 13, 56, 10).astimezone()
    assert subject.turns[1] == {"text": "Look! a dog", "speaker": "Ana", "at": at, "source": "session_1", "ref": "D1:2"}
    assert [(each.answer, each.types, each.evidence) for each in subject.questions] == [
        ("2022", ("Temporal",), ("D1:1", "D1:2", "D1:3")),
        (None, ("Adversarial",), ()),
    ]


def test_locomo_loads_whole(data):
    subjects = load(data / "questions/locomo5.json").subjects
    assert (len(subjects), sum(len(subject.questions) for subject in subjects)) == (5, 999)
