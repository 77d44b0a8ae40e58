import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import validate

from seenit import InputError, Memory, UsageError
from seenit.config import load_config
from seenit.media.encode import to_jpeg, to_picture
from seenit.memorize.large.brief import Brief
from seenit.models.roles import Models
from seenit.progress import Progress
from seenit.train import make_data
from seenit.train.data import by_recording
from seenit.train.demonstration import Demonstration
from seenit.train.folder import read_rows
from seenit.train.quiz import Quiz
from tests.scripted import Sensible
from tests.teaching import TEACHER, Teacher


@pytest.fixture(autouse=True)
def teacher(monkeypatch):
    monkeypatch.setattr(Teacher, "calls", [])
    monkeypatch.setattr(Teacher, "down", None)


def clips_in(folder):
    return read_rows(folder / "clips.jsonl", Demonstration)


def test_with_no_teacher_the_reply_is_what_the_memory_holds_with_ids_for_people(demonstrated):
    first, second = clips_in(demonstrated)
    (face,), (voice,) = (json.loads(first.record)[kind] for kind in ("faces", "voices"))
    assert face in first.reply["events"][0]["text"] and "Nora" not in json.dumps(first.reply["conclusions"])
    assert any(each["text"].startswith(f"{voice} keeps bees") for each in first.reply["conclusions"])
    assert first.reply["equivalences"] == [{"face": face, "voice": voice}]
    assert first.reply["names"] == [{"id": voice, "name": "Nora"}]
    assert face not in json.dumps(second.reply["equivalences"])  # There she only listens to the narrator.
    assert {first.split, second.split} == {"train", "test"}
    for clip in (first, second):
        validate(clip.reply, clip.form)


def test_a_demonstration_has_exactly_what_watch_sends(films, configure, tmp_path):
    with Memory(config=configure(TEACHER)) as memory:
        memory.watch(films[0])
        memory.watch(films[1])
    instructions, text, footage, schema = Teacher.calls[0]
    make_data(out=tmp_path / "data", config=configure())
    clip = clips_in(tmp_path / "data")[0]
    kept = clip.footage(tmp_path / "data")
    assert (Brief.instructions, clip.record, clip.form, kept.seconds) == (instructions, text, schema, footage.seconds)
    np.testing.assert_array_equal(kept.sound, footage.sound)
    for (offset, picture), (at, sent) in zip(kept.frames, footage.frames, strict=True):
        assert offset == at and (picture == to_picture(to_jpeg(sent))).all()


def test_a_teacher_drafts_then_corrects_and_does_not_decide_who_is_who(memory, films, configure, tmp_path):
    memory.watch(films)
    make_data(out=tmp_path / "data", config=configure(TEACHER))
    first, second = clips_in(tmp_path / "data")
    draft, correction = Teacher.calls[:2]
    assert "wears blue" in correction[1] and len(correction[2].frames) == len(draft[2].frames) > 1
    assert [each["text"].partition(" ")[2] for each in first.reply["events"]] == ["wears red."]
    assert first.reply["conclusions"] == []
    record = json.loads(second.record)
    assert {"face": record["faces"][-1], "voice": record["voices"][-1]} not in second.reply["equivalences"]


def test_the_users_corrections_are_truth_and_their_memory_is_only_read(memory, films, configure, tmp_path):
    memory.watch(films)
    memory.merge("Nora", memory.search("valley floods", k=1)[0].speaker)
    memory.close()
    before = memory.path.read_bytes()
    make_data(out=tmp_path / "data", config=configure())
    second = clips_in(tmp_path / "data")[1]
    record = json.loads(second.record)
    assert {"face": record["faces"][-1], "voice": record["voices"][-1]} in second.reply["equivalences"]
    assert memory.path.read_bytes() == before
    assert (tmp_path / "data").stat().st_mode & 0o077 == (tmp_path / "data/memory.db").stat().st_mode & 0o077 == 0


def test_what_was_forgotten_or_moved_is_not_shown_again(memory, films, configure, tmp_path):
    memory.watch(films)
    memory.forget(id=memory.search("I repair old clocks", k=1)[0].id)
    films[0].unlink()
    result = make_data(out=tmp_path / "data", config=configure())
    assert not clips_in(tmp_path / "data") and not list((tmp_path / "data").rglob("*.jpg"))
    assert sorted(result.notes) == [
        "left out 1 clip: its recording is gone or has changed",
        "left out 1 clip: part of it was forgotten",
    ]


def test_a_second_run_asks_the_teacher_only_for_what_failed(memory, films, configure, tmp_path):
    memory.watch(films)
    Teacher.down = "clocks"
    assert make_data(out=tmp_path / "data", config=configure(TEACHER)).notes == ["left out 1 clip: the teacher is down"]
    Teacher.down, Teacher.calls = None, []
    assert make_data(out=tmp_path / "data", config=configure(TEACHER)).clips == {"train": 1, "test": 1}
    assert ["clocks" in text for _, text, *_ in Teacher.calls] == [True, True]


def test_wrong_calls_leave_nothing_behind(films, configure, tmp_path):
    with pytest.raises(UsageError, match="there is no memory"):
        make_data(out=tmp_path / "data", config=configure())
    with pytest.raises(UsageError, match="holds other files"):
        make_data(films, out=tmp_path, config=configure())
    assert not (tmp_path / "data").exists()
    with pytest.raises(InputError, match="two recordings"):
        make_data(films[0], out=tmp_path / "data", config=configure())


@given(st.sets(st.text(max_size=5), min_size=2, max_size=30), st.integers(0, 9))
def test_each_recording_is_on_one_side_and_both_sides_have_some(names, seed):
    splits = by_recording(sorted(names), seed)
    assert splits.keys() == names and set(splits.values()) == {"train", "test"}
    assert splits == by_recording(sorted(names, reverse=True), seed)


def test_questions_come_with_their_answers_and_a_way_to_them(memory, configure, monkeypatch):
    said = {"Nora": ["I keep bees on the roof.", "I play the cello."], "Ben": ["I repair old clocks."]}
    memory.remember([{"speaker": who, "text": text} for who, texts in said.items() for text in texts])

    def reply(self, prompt):
        if "Write a question" in prompt:
            return "Where does Nora keep bees?" if "bees" in prompt else "What is said?"
        return "on the roof" if "Nora keeps bees" in prompt else "unanswerable"

    monkeypatch.setattr(Sensible, "_reply", reply)
    monkeypatch.setattr("seenit.train.quiz.UNKNOWN_SHARE", 1)
    made = Quiz(memory._toolbox(None), Models(load_config(configure()), Progress()), "train", 0).questions(20)
    assert {each.question: (each.answer, [search.query for search in each.searches]) for each in made} == {
        "Where does Nora keep bees?": ("on the roof", ["Where does Nora keep bees?"]),
        "Where does the person who plays the cello keep bees?": (
            "on the roof",
            ["Who plays the cello?", "Where does Nora keep bees?"],
        ),
        "Where does Ben keep bees?": (None, ["Where does Ben keep bees?"]),
    }
