import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from seenit import InputError, Memory, UsageError
from tests.filming import film, photo, recording
from tests.scripted import BEN_CLOCKS, BEN_MORNING, NARRATOR, NORA_BEES, NORA_HELLO

OBSERVATIONS = ("memories", "sightings", "samples", "sighting_vectors", "frames", "mentions", "votes", "name_votes")

someone = st.integers(0, 7)
CORRECTIONS = st.one_of(
    st.tuples(st.just("name"), someone, st.sampled_from(["Nora", "Tom", "Zoë Ng"])),
    st.tuples(st.just("merge"), someone, someone),
    st.tuples(st.just("split"), someone, st.sampled_from([None, "chat.mp4", "later.mp4", "diary"]), st.booleans()),
    st.tuples(st.just("add"), st.sampled_from(["Nora", "Tom", "Yan"]), st.sampled_from(["red.jpg", "new.wav"])),
)


def summary(memory):
    return sorted((p.name or "", p.faces, p.voices, len(p.seen_in), len(p.heard_in)) for p in memory.people())


def observations(path):
    with closing(sqlite3.connect(path)) as connection:
        return {table: set(connection.execute(f"SELECT * FROM {table}")) for table in OBSERVATIONS}


@pytest.fixture
def later(tmp_path):
    return film(tmp_path / "later.mp4", (NORA_BEES, "red"), (BEN_MORNING, None))


@pytest.fixture
def household(configure, tmp_path, chat, later):
    photo(tmp_path / "red.jpg", "red"), recording(tmp_path / "new.wav", NARRATOR)
    with Memory(tmp_path / "household.db", config=configure()) as memory:
        memory.watch(chat, later, photo(tmp_path / "both.jpg", "red, green"))
        memory.remember({"text": "My brother Tom is late.", "speaker": "Ida", "source": s} for s in ("diary", "list"))
    return tmp_path / "household.db"


def correct(memory, folder, action, *arguments):
    ids = [person.id for person in memory.people()] * 8
    if action == "add":
        return memory.add(arguments[0], folder / arguments[1])
    if action == "split":
        return memory.split(ids[arguments[0]], source=arguments[1], voice=arguments[2])
    return getattr(memory, action)(ids[arguments[0]], ids[arguments[1]] if action == "merge" else arguments[1])


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CORRECTIONS, min_size=1, max_size=7))
def test_each_correction_holds_changes_no_observation_and_is_undone(household, configure, tmp_path, corrections):
    path = shutil.copy(household, tmp_path / "copy.db")
    observed, states = observations(path), []
    with Memory(path, config=configure()) as memory:
        for action, *arguments in corrections:
            before = memory.people(), memory.timeline()
            try:
                done = correct(memory, tmp_path, action, *arguments)
            except UsageError:
                assert (memory.people(), memory.timeline()) == before
                continue
            states.append(before)
            assert len(done.people) == (2 if action == "split" else 1)
            if action in ("name", "add"):
                assert done.people[0].name == arguments[action == "name"]
            now = observations(path)
            assert all(rows <= now[table] for table, rows in observed.items())
        for state in reversed(states):
            memory.undo()
            assert (memory.people(), memory.timeline()) == state
        with pytest.raises(UsageError, match="no correction"):
            memory.undo()
    assert observations(path) == observed


@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CORRECTIONS, min_size=3, max_size=6))
def test_corrections_survive_watching_again_and_other_models(household, configure, tmp_path, corrections):
    path = shutil.copy(household, tmp_path / "copy.db")
    with Memory(path, config=configure()) as memory:
        for correction in corrections:
            with suppress(UsageError):
                correct(memory, tmp_path, *correction)
        corrected = summary(memory)
        memory.watch(tmp_path / "chat.mp4", tmp_path / "later.mp4", redo=True, senses="faces,voices,speech")
        assert summary(memory) == corrected
    with Memory(path, config=configure(faces='model = "tests.scripted:SameColours"')) as memory:
        memory.reindex()
        assert summary(memory) == corrected


def test_a_name_outranks_every_vote_and_renames_the_past(memory, chat, tmp_path):
    memory.watch(chat, at="2026-03-02")
    memory.name("Nora", "  Eleanor   Li ")
    memory.watch(film(tmp_path / "again.mp4", (NORA_HELLO, "red"), (None, None), (NORA_HELLO, "red")))
    texts = {hit.text for hit in memory.search("bees coat", before="2026-03-03")}
    assert {"Eleanor Li keeps bees on the roof.", "Eleanor Li, in a red coat."} <= texts
    assert {person.name for person in memory.people()} == {"Eleanor Li", "Ben Okri"}


def test_two_people_may_share_a_name_and_are_then_told_apart_by_id(memory, chat):
    memory.watch(chat)
    memory.name("Ben", "Nora")
    assert [person.name for person in memory.people()] == ["Nora", "Nora"]
    with pytest.raises(UsageError, match="give the id"):
        memory.profile("Nora")


@pytest.mark.parametrize("name", ["", " ", "42", "Person 3", "a\x1b[2Jb", "x" * 201])
def test_what_cannot_be_a_name_is_refused(memory, chat, name):
    memory.remember([{"text": "Hello.", "speaker": "Ida"}], facts=False)
    with pytest.raises(UsageError):
        memory.name("Ida", name)


def test_a_merge_keeps_the_first_name_and_both_ids_and_a_split_gives_each_theirs_back(memory, chat):
    memory.watch(chat)
    nora, ben = (memory.profile(name).person for name in ("Nora", "Ben"))
    (merged,) = memory.merge(ben.id, nora.id).people
    assert (merged.name, merged.faces, merged.voices) == ("Ben Okri", 2, 2)
    assert memory.timeline(person=nora.id) == memory.timeline(person=ben.id)
    memory.split(merged.id)
    assert {person.id: person for person in memory.people()} == {nora.id: nora, ben.id: ben}


def test_a_voice_that_was_split_from_a_face_stays_apart_however_it_votes(memory, chat, later):
    memory.watch(chat)
    memory.split("Nora", voice=True)
    memory.watch(later)
    assert sorted((person.faces, person.voices) for person in memory.people()) == [(0, 1), (1, 0), (1, 1)]
    assert memory.likely_merges() == []


def test_the_name_stays_with_whoever_is_not_split_off(configure, tmp_path):
    with Memory(config=configure()) as memory:
        files = [recording(tmp_path / f"{n}.wav", line, seconds=3 + n) for n, line in enumerate([NORA_BEES] * 2)]
        memory.watch(files, senses="voices")
        (person,) = memory.people()
        memory.name(person.id, "Nora")
        kept, other = memory.split("Nora", source=files[0]).people
        assert (kept.name, kept.heard_in, other.name, other.heard_in) == (
            "Nora",
            [str(files[1])],
            None,
            [str(files[0])],
        )


def test_a_speaker_who_was_split_by_source_stays_split_there(memory):
    memory.remember(({"text": "Hello.", "speaker": "Tom", "source": where} for where in "ab"), facts=False)
    with pytest.raises(UsageError, match="--source"):
        memory.split("Tom")
    _, other = memory.split("Tom", source="b").people
    memory.remember([{"text": "Again.", "speaker": "Tom", "source": "b"}], facts=False)
    assert [hit.text for hit in memory.timeline(person=other.id)] == ["Hello.", "Again."]


def test_someone_added_is_known_in_the_past_and_the_future_by_face_and_voice(memory, tmp_path):
    memory.watch(film(tmp_path / "past.mp4", (None, "green silent")))
    memory.add("Ben", photo(tmp_path / "ben.jpg", "green"))
    memory.add("ben", recording(tmp_path / "ben.wav", BEN_MORNING))
    memory.watch(recording(tmp_path / "future.wav", BEN_CLOCKS))
    (ben,) = memory.people()
    assert (ben.faces, ben.voices) == (1, 1)
    assert {tuple(hit.people) for hit in memory.timeline()} == {(ben.id,)}


def test_a_video_enrols_a_face_with_its_own_voice_only(memory, tmp_path):
    (nora,) = memory.add("Nora", film(tmp_path / "a.mp4", (NORA_BEES, "red"))).people
    (ben,) = memory.add("Ben", film(tmp_path / "b.mp4", (NARRATOR, "green silent"))).people
    assert [(p.faces, p.voices) for p in (nora, ben)] == [(1, 1), (1, 0)]


@pytest.mark.parametrize(("faces", "cause"), [(None, "no face or voice"), ("red, green", "shows 2 people")])
def test_a_photo_that_is_not_of_one_person_adds_nobody(memory, tmp_path, faces, cause):
    with pytest.raises(InputError, match=cause):
        memory.add("Nora", photo(tmp_path / "a.jpg", faces))
    assert memory.people() == memory.sources() == []


def test_both_halves_of_a_voice_stay_apart_from_the_face_that_it_was_split_from(memory, chat, later):
    memory.watch(chat, later)
    face, voice = memory.split("Nora", voice=True).people
    memory.split(voice.id, source=later)
    assert memory.profile(face.id).person.voices == 0
    with pytest.raises(UsageError, match="all that is known"):
        memory.split(voice.id, voice=True)


def test_a_look_alike_who_is_added_under_another_name_is_another_person(memory, tmp_path):
    memory.add("Nora Li", face := photo(tmp_path / "a.jpg", "red"))
    assert [person.name for person in memory.add("Nora", face).people] == ["Nora Li"]
    assert "other than Nora Li" in memory.add("Dora", face).summary
    assert {person.name for person in memory.people()} == {"Nora Li", "Dora"}
