import numpy as np
import pytest

from seenit import InputError, Memory, UsageError
from seenit.media.encode import to_sound
from seenit.recall.captions import place_in, with_names
from tests.filming import film, photo, portrait, recording
from tests.scripted import BEN_CLOCKS, BEN_MORNING, NARRATOR, NORA_BEES, YellowCups


@pytest.mark.parametrize(
    ("caption", "names", "named"),
    [
        ("A woman puts a key in the vase.", ["Nora"], "Nora puts a key in the vase."),
        ("A young man in a dark suit is waving.", ["Ben"], "Ben, in a dark suit, is waving."),
        ("A woman wearing a hat standing in a field.", ["Nora"], "Nora, wearing a hat, standing in a field."),
        ("A man in a suit, wearing a cap, is waving.", ["Ben"], "Ben, in a suit, wearing a cap, is waving."),
        ("In a kitchen, a woman pours tea.", ["Nora"], "In a kitchen, Nora pours tea."),
        ("A man and a woman are talking.", ["Nora", "Ben"], "Nora and Ben are talking."),
        ("A man hands a woman a cup.", ["Nora"], None),
        ("A man in red and a woman in blue.", ["Nora", "Ben"], None),
        ("Two men are talking.", ["Ben", None], None),
        ("A woman is talking.", ["Nora", "Ben"], None),
        ("A woman's hand holds a key.", ["Nora"], None),
        ("A group of people at a fair.", ["Nora"], None),
    ],
)
def test_a_caption_gets_names_only_where_it_is_plain_who_is_meant(caption, names, named):
    assert with_names(caption, names) == (named or caption)


def test_the_kind_of_place_is_read_from_a_caption():
    captions = ("A man cooks in a small kitchen.", "A talk in a conference room.", "A woman in a room.", "A carpet.")
    assert list(map(place_in, captions)) == ["kitchen", "conference room", None, None]


def test_a_photo_or_a_voice_finds_the_person_and_what_is_known_of_them(memory, chat, tmp_path):
    memory.watch(chat)
    face, voice = photo(tmp_path / "a.jpg", "green"), recording(tmp_path / "a.wav", BEN_MORNING)
    assert [person.name for person in memory.identify(image=face)] == ["Ben Okri"]
    assert memory.search(image=face) == memory.search(audio=voice)
    assert memory.search(audio=voice)[0].text == "Ben Okri repairs old clocks."
    assert "bees" not in " ".join(hit.text for hit in memory.search("bees", image=face))
    assert len(memory.identify(image=photo(tmp_path / "b.jpg", "red, green"))) == 2


def test_a_stranger_matches_nobody(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NORA_BEES, "red")))
    assert memory.search(image=photo(tmp_path / "a.jpg", "green")) == []
    assert memory.search("bees", audio=recording(tmp_path / "a.wav", NARRATOR)) == []
    with pytest.raises(InputError, match="no sound"):
        memory.search(audio=tmp_path / "a.jpg")
    with pytest.raises(InputError, match="no such file"):
        memory.identify(image=tmp_path / "b.jpg")


def test_a_face_is_found_in_photos_that_have_no_caption(memory, tmp_path):
    memory.watch(album := photo(tmp_path / "album.jpg", "red, green"), senses="faces")
    (hit,) = memory.search(image=photo(tmp_path / "who.jpg", "red"))
    assert (hit.source, hit.text) == (str(album), f"Person {hit.people[0]} is seen.")


@pytest.fixture
def rooms(configure, tmp_path):
    with Memory(config=configure(scenes='model = "tests.scripted:RoomCaptions"')) as memory:
        memory.watch(film(tmp_path / "monday.mp4", (NORA_BEES, "red cup-right")), at="2026-03-02T09:00")
        memory.watch(film(tmp_path / "tuesday.mp4", (BEN_CLOCKS, "green cup-left")), at="2026-03-03T09:00")
        memory.watch(film(tmp_path / "friday.mp4", (BEN_MORNING, "red silent")), at="2026-03-06T09:00")
        yield memory


def test_where_a_thing_was_last_seen(rooms):
    answer = rooms.ask("Where did I last see the yellow mug?")
    assert (answer.answer, answer.evidence[0].source[-11:]) == ("On the table in the garage.", "tuesday.mp4")
    assert rooms.ask("where is my cup", before="2026-03-03").answer == "In the kitchen."
    assert rooms.ask("When was the cup last seen?").answer == "Tuesday 3 March 2026, 09:00"
    assert rooms.ask("Where did I last see the blue cup?").answer is None


def test_what_happened_in_a_place_spans_recordings(rooms):
    def said(question):
        return [hit.text for hit in rooms.ask(question).evidence if hit.sense == "speech"]

    assert said("What happened in this room?") == ["I keep bees on the roof.", "Good morning to you."]
    assert said("What happened in the garage?") == ["I repair old clocks."]
    assert rooms.profile(rooms.timeline(source="tuesday.mp4")[-1].people[0]).last_seen.place == "garage"


def test_a_thing_that_stays_is_told_of_once_and_one_that_moves_again(memory, tmp_path):
    shots = [(None, "red silent cup-left")] * 2 + [(None, "red silent cup-right")]
    memory.watch(film(tmp_path / "a.mp4", *shots, seconds=6))
    cups = [(round(hit.start), hit.text) for hit in memory.timeline() if "cup" in hit.text]
    assert cups == [(0, "A yellow cup is on the table."), (12, "A yellow cup is in view.")]


def test_where_and_when_a_person_was_last_seen(rooms):
    rooms.name(rooms.timeline(source="tuesday.mp4")[-1].people[0], "Ben")
    assert rooms.ask("Where did I last see Ben?").answer == "In the garage."
    assert rooms.ask("When was Ben last seen?").answer == "Tuesday 3 March 2026, 09:00"


def test_a_search_by_another_model_says_what_is_needed(memory, configure, tmp_path, caplog):
    memory.add("Nora", face := photo(tmp_path / "a.jpg", "red"))
    with Memory(config=configure(faces='model = "tests.scripted:SameColours"')) as changed:
        assert changed.identify(image=face) == []
        assert "seenit reindex" in caplog.text
        changed.reindex()
        assert [person.name for person in changed.identify(image=face)] == ["Nora"]


def test_a_thing_that_stays_was_last_seen_when_it_went(memory, tmp_path):
    shots = [(None, "red silent cup-left")] * 2 + [(None, "red silent")]
    memory.watch(film(tmp_path / "a.mp4", *shots, seconds=36, rate=2), at="2026-03-02T09:00", senses="scenes")
    answer = memory.ask("When did I last see the cup?")
    assert (answer.answer, answer.evidence[0].end) == ("Monday 2 March 2026, 09:01", pytest.approx(72, abs=3))
    assert memory.ask("When did I last see the cup?", before="2026-03-02T09:00:40").answer.endswith("09:00")


def test_arrays_are_recognized_as_files_are_and_a_reused_buffer_is_read_anew(memory, chat, tmp_path):
    memory.watch(chat)
    frame = portrait("green", 0)
    assert [person.name for person in memory.identify(image=frame)] == ["Ben Okri"]
    assert memory.search(image=frame) == memory.search(image=photo(tmp_path / "a.jpg", "green"))
    frame[:] = portrait("red", 0)
    assert [person.name for person in memory.identify(image=frame)] == ["Nora"]
    voice = to_sound(recording(tmp_path / "a.wav", BEN_MORNING).read_bytes())
    stereo = (np.repeat(voice, 3)[:, None] * [32767, 32767]).astype(np.int16)
    assert memory.identify(audio=stereo, rate=48_000) == memory.identify(audio=tmp_path / "a.wav") != []
    assert memory.identify(audio=b"", rate=48_000) == memory.identify(audio=0 * voice) == []
    with pytest.raises(UsageError, match="rate"):
        memory.identify(audio=voice, rate=16)
    with pytest.raises(InputError, match="a frame must be"):
        memory.identify(image=voice)


def test_of_a_long_buffer_the_latest_speaker_counts_and_of_a_file_all_do(memory, chat, tmp_path):
    memory.watch(chat)
    talk = recording(tmp_path / "a.wav", *[NORA_BEES] * 5, *[BEN_MORNING] * 3)
    buffer = np.pad(to_sound(talk.read_bytes()), (0, 20 * 16_000))
    assert [person.name for person in memory.identify(audio=buffer)] == ["Ben Okri"]
    assert [person.name for person in memory.identify(audio=talk)] == ["Nora", "Ben Okri"]


def test_an_empty_frame_is_not_searched_for_places_to_identify_someone(rooms, monkeypatch):
    monkeypatch.setattr(YellowCups, "find", lambda *_: pytest.fail("it looked for objects"))
    assert rooms.identify(image=portrait(None, 0)) == []
