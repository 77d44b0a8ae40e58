"""Real models on real recordings."""

from pathlib import Path

import numpy as np
import pytest
import skimage.data

from seenit import Memory
from seenit.arrays import SAMPLE_RATE
from seenit.media.encode import to_jpeg, write_video

pytestmark = pytest.mark.models

SPEAKERS = {
    "Kelly Power",
    "Katie Wilson",
    "Dan Taylor",
    "Holly Ransom",
    "Jamie Bonic",
    "Melinda Di Vita",
    "Tracey Hayward",
}


@pytest.fixture(scope="module")
def conclave(real, data):
    folder = data / "video/conclave"
    assert [report.status for report in real.watch(folder)] == ["watched"] * 4
    return folder


def test_the_speakers_of_a_talk_have_a_face_a_voice_and_a_name(real, conclave):
    speakers = [person for person in real.people() if any("conclave" in source for source in person.heard_in)]
    assert {(person.name, person.faces, person.voices) for person in speakers} == {(name, 1, 1) for name in SPEAKERS}


def test_the_timeline_follows_the_talk_and_facts_are_drawn(real, conclave):
    events = real.timeline(source=conclave)
    assert [hit.source for hit in events] == sorted(hit.source for hit in events)
    assert {hit.sense for hit in events} == {"speech", "scene", "screen"}
    fact = next(hit for hit in real.search("leading conference", source=conclave) if hit.kind == "semantic")
    assert "is the leading conference" in fact.text and fact.source.endswith("0.mp4") and fact.speaker


@pytest.mark.parametrize(
    ("question", "words", "file", "second"),
    [
        ("What is Dan Taylor's job?", "general manager", "1.mp4", 7),
        ("Who thinks the conference is well run?", "jamie bonic", "1.mp4", 29),
        ("What did the woman in the grey blazer say about learning?", "learn", "1.mp4", 16),
        ("In which city will the 2023 conference be held?", "brisbane", "3.mp4", 10),
    ],
)
def test_a_question_gets_its_answer_and_its_moment(real, conclave, question, words, file, second):
    answer = real.ask(question, source=conclave)
    assert words in answer.answer.lower()
    assert Path(answer.evidence[0].source).name == file
    assert answer.evidence[0].start <= second <= answer.evidence[0].end


def test_a_question_that_the_talk_does_not_answer_gets_null(real, conclave):
    assert real.ask("How much does a ticket cost?", source=conclave).answer is None


def test_one_face_and_voice_are_known_again_across_recordings(real, data):
    clips = sorted(data.glob("video/grid/s1_*.mpg"))
    real.watch(clips, data / "video/grid/lwbsza.mpg", senses="faces,voices")
    people = [
        person for person in real.people() if any("grid" in source for source in person.seen_in + person.heard_in)
    ]
    assert [(p.faces, p.voices, len(p.seen_in), len(p.heard_in)) for p in people] == [(1, 1, 5, 5), (1, 1, 1, 1)]


def test_mandarin_is_detected_and_found_by_a_word(real, data, conclave):
    (report,) = real.watch(data / "voices/chinese")
    assert [source.languages for source in real.sources() if source.source == report.source] == [["zh"]]
    assert [real.search(word)[0].source for word in ("交易", "情况")] == [report.source] * 2


def test_silence_noise_and_music_make_nothing(real, tmp_path):
    time = np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE
    notes = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 4, 5, 9])[(time * 2).astype(int) % 8] / 12)
    music = sum(np.sin(2 * np.pi * notes * k * time) / k for k in range(1, 6)) * np.exp(-3 * (time % 0.5)) / 4
    sound = np.concatenate([0 * time, np.random.default_rng(0).normal(0, 0.1, len(time)), music]).astype(np.float32)
    write_video(tmp_path / "nothing.mp4", [np.zeros((240, 320, 3), np.uint8)] * 120, 5, sound)
    people = real.people()
    assert real.watch(tmp_path / "nothing.mp4")[0].memories == 0
    assert real.people() == people


@pytest.mark.parametrize(
    ("question", "opening", "ref"),
    [
        ("Should I make Ida a coffee?", "No.", 0),
        ("Does Ida like sushi?", "No.", 2),
        ("Is Max allergic to peanuts?", "Yes.", 3),
    ],
)
def test_yes_or_no_rests_on_the_turn_that_decides_it(real, question, opening, ref):
    turns = ["I never drink coffee.", "Do you like sushi?", "No, I can't stand it.", "I'm allergic to peanuts."]
    if "lunch" not in [source.source for source in real.sources()]:
        real.remember(
            {"text": text, "speaker": ("Ida", "Max")[i % 2], "at": f"2026-03-02T12:0{i}", "source": "lunch", "ref": i}
            for i, text in enumerate(turns)
        )
    answer = real.ask(question, source="lunch")
    assert (answer.answer.split()[0], answer.evidence[0].ref) == (opening, ref)
    assert real.ask("Does Max drink coffee?", source="lunch").answer is None


def test_two_callers_are_told_apart_and_named(real, data):
    real.watch(call := data / "voices/pyannote-sample/sample.wav", senses="voices,speech")
    names = {person.id: person.name for person in real.people() if str(call.resolve()) in person.heard_in}
    said = {
        word: {names.get(hit.speaker) for hit in real.timeline(source=call) if word.lower() in hit.text.lower()}
        for word in ("Yankee", "also")
    }
    assert (sorted(names.values()), said) == (["Diane", "Sheila"], {"Yankee": {"Sheila"}, "also": {"Diane"}})


def test_without_the_model_for_turns_two_callers_are_still_two(stand_ins, data, tmp_path):
    config = tmp_path / "seenit.toml"
    config.write_text(stand_ins.read_text() + '[models.turns]\nmodel = "faster_whisper"\n')
    with Memory(config=config) as memory:
        memory.watch(data / "voices/pyannote-sample/sample.wav", senses="voices")
        assert len(memory.people()) == 2


def test_someone_enrolled_is_recognized_in_other_files_and_a_stranger_is_not(real, data):
    photos, sounds = (sorted(data.glob(files)) for files in ("faces/lfw/Tom_Hanks/*", "voices/librispeech/1998/*.flac"))
    real.add("Pat", photos[0])
    (pat,) = real.add("Pat", sounds[0]).people
    assert real.identify(image=photos[3]) == real.identify(audio=sounds[3]) == [pat]
    assert real.search(image=next(data.glob("faces/lfw/Michelle_Kwan/*"))) == []
    assert real.search(audio=next(data.glob("voices/librispeech/2414/*.flac"))) == []


def test_objects_and_places_are_found_again(real, tmp_path):
    room, other_eye, _ = skimage.data.stereo_motorcycle()
    pictures = {"red": skimage.data.coffee(), "blue": skimage.data.coffee()[..., ::-1], "garage": room}
    for hour, (name, picture) in enumerate(pictures.items(), 9):
        (tmp_path / f"{name}.jpg").write_bytes(to_jpeg(picture))
        real.watch(tmp_path / f"{name}.jpg", at=f"2026-03-02T{hour:02}:00", senses="scenes")
    answer = real.ask("Where did I last see the red mug?", source=tmp_path)
    assert (answer.answer, Path(answer.evidence[0].source).stem) == ("On the table.", "red")
    assert "motorcycle" in real.ask("What happened in this room?", source=tmp_path).answer
    (tmp_path / "here.jpg").write_bytes(to_jpeg(other_eye[30:, 60:]))
    assert {Path(hit.source).stem for hit in real.search(image=tmp_path / "here.jpg")} == {"garage"}
