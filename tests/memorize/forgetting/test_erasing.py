import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seenit import Memory
from seenit.errors import UsageError
from seenit.paths import clips_folder, uploads_folder
from seenit.store import retention
from seenit.times import local_time
from tests.filming import film, photo
from tests.scripted import BEN_CLOCKS, NORA_BEES, NORA_HELLO


def traces(memory, *needles):
    """Those that any of the memory's files holds, in any case."""
    files = [file for file in memory.path.parent.glob(f"{memory.path.name}*") if file.is_file()]
    held = b"".join(file.read_bytes() for file in files).lower()
    return [each for each in needles if (each.encode() if isinstance(each, str) else each).lower() in held]


def rows(memory, sql, *values):
    return memory._store.database.column(sql, *values)


def texts(memory):
    return [hit.text for hit in memory.timeline()]


def facts(memory):
    return {hit.text: hit for hit in memory.search("anything", k=100) if hit.kind == "semantic"}


def say(memory, *lines, source="talk"):
    items = [line.split(": ") for line in lines]
    start = len(memory.timeline())
    memory.remember(
        [
            {"speaker": who, "text": text, "source": source, "at": f"2026-03-{day:02}T08:00"}
            for day, (who, text) in enumerate(items, start + 1)
        ]
    )


def test_a_person_leaves_no_byte_behind_while_another_instance_is_open(memory, configure, chat):
    memory.watch(chat)
    memory.name("Nora", "Nora Quillfeather")
    ben, nora = memory.profile("Ben").person, memory.profile("Nora").person
    theirs = list(memory._today().entities_of([nora.id]))
    among = f"({','.join(map(str, theirs))})"
    blobs = rows(memory, f"SELECT mean FROM entities WHERE id IN {among}")
    blobs += rows(memory, f"SELECT data FROM samples JOIN assignments USING (sighting_id) WHERE entity_id IN {among}")
    scenes = [hit.id for hit in memory.timeline(person="Nora") if hit.sense == "scene"]
    pictures = [memory._store.memories.frame(scene) for scene in scenes]
    secrets = [
        "nora",
        "quillfeather",
        "bees",
        "red coat",
        *(blob[-400:-300] for blob in blobs + pictures if blob[400:]),
    ]
    assert traces(memory, *secrets) == secrets
    with Memory(config=configure()) as other:
        assert "bees" in other.search("bees")[0].text
        erasure = memory.forget(person="Nora")
        assert traces(memory, *secrets) == []
        assert not any("bees" in hit.text for hit in other.search("bees"))
        assert other.people() == [ben]
    assert (erasure.erased, erasure.people, erasure.faces, erasure.voices) == (True, [nora], 2, 2)
    assert "I repair old clocks." in texts(memory)
    assert rows(memory, f"SELECT id FROM entities WHERE id IN {among}") == []
    assert chat.exists()


def test_a_preview_writes_nothing_loads_no_model_and_agrees_with_the_erasure(memory, chat):
    memory.watch(chat)
    before, version = memory.timeline(), memory._store.database.version
    with Memory() as fresh:
        preview = fresh.forget(person="Ben", preview=True)
        assert "_models" not in vars(fresh)
    assert memory._store.database.version == version
    assert memory.forget(person="Ben") == replace(preview, erased=True)
    assert len(before) - len(memory.timeline()) == preview.events > 0
    assert traces(memory, "okri", "clocks") == []


@pytest.mark.parametrize(
    ("selectors", "message"),
    [
        ({}, "say what to forget"),
        ({"source": ""}, "is empty"),
        ({"id": []}, "takes the number"),
        ({"id": "1"}, "takes the number"),
        ({"id": [1, 999]}, "id 999"),
        ({"person": "Tom"}, "could be any of"),
        ({"person": "Zed"}, "nobody is known"),
        ({"source": "log"}, "could be any of"),
        ({"after": "2026-03-02", "before": "2026-03-01"}, "must be earlier"),
    ],
)
def test_a_doubtful_call_erases_nothing(memory, selectors, message):
    say(memory, "Tom Baker: Hello.", source="home/log")
    say(memory, "Tom Waits: Hello.", source="work/log")
    with pytest.raises(UsageError, match=message):
        memory.forget(**selectors)
    assert len(memory.timeline()) == 2


def test_selectors_combine(memory):
    say(memory, "Nora: One.", "Ben: Two.", "Nora: Three.", "Nora: Four.")
    erasure = memory.forget(person="Nora", after="2026-03-02", before="2026-03-04")
    assert (texts(memory), erasure.people) == (["One.", "Two.", "Four."], [])


def test_lines_that_name_a_person_go_but_not_a_namesakes_or_an_everyday_word(memory):
    say(
        memory,
        "Will Baker: Hello.",
        "Ben: I saw Will at noon.",
        "Ben: ask baker about it",
        "Ben: I will come. Will you?",
        "Ben: Tom Baker is away.",
    )
    memory.forget(person="Will Baker")
    assert texts(memory) == ["I will come. Will you?", "Tom Baker is away."]


def test_a_fact_goes_with_its_event_and_the_one_it_superseded_is_current_again(memory):
    say(memory, "Nora: The key is in the drawer.", "Nora: The key moved to the pantry.")
    assert not facts(memory)["The key is in the drawer."].current
    assert memory.forget(id=memory.timeline()[1].id).facts == 1
    assert {text: hit.current for text, hit in facts(memory).items()} == {"The key is in the drawer.": True}
    assert traces(memory, "pantry") == []


def test_a_fact_stays_outdated_by_a_later_change_that_is_not_forgotten(memory):
    for line in ("is in the drawer", "moved to the pantry", "moved to the attic"):
        say(memory, f"Nora: The key {line}.")
    memory.forget(id=memory.timeline()[1].id)
    assert [text for text, hit in facts(memory).items() if hit.current] == ["The key moved to the attic."]


def test_a_forgotten_line_takes_the_sound_and_leaves_the_speaker(memory, chat):
    memory.watch(chat)
    people, samples = memory.people(), len(rows(memory, "SELECT 1 FROM samples"))
    memory.forget(id=next(hit.id for hit in memory.timeline() if "bees" in hit.text))
    assert (memory.people(), len(rows(memory, "SELECT 1 FROM samples"))) == (people, samples - 1)


def test_others_keep_a_name_that_only_the_forgotten_had_said(memory, tmp_path):
    (tmp_path / "talk.jsonl").write_text(
        '{"speaker": "Speaker 1", "text": "The roof is mended."}\n{"speaker": "Nora", "text": "Thanks, Ben."}\n'
    )
    memory.watch(tmp_path / "talk.jsonl")
    ben = memory.profile("Ben").person.id
    memory.forget(person="Nora")
    assert [(person.id, person.name) for person in memory.people()] == [(ben, "Ben")]


def test_others_keep_their_ids_and_given_names_when_their_first_source_goes(memory, tmp_path):
    memory.watch(first := photo(tmp_path / "first.jpg", "green"))
    memory.name(memory.people()[0].id, "Benedict")
    memory.watch(film(tmp_path / "second.mp4", (BEN_CLOCKS, "green"), (BEN_CLOCKS, "green")))
    memory.watch(film(tmp_path / "third.mp4", (BEN_CLOCKS, None)))
    ben = memory.profile("Benedict").person.id
    memory.forget(source=first)
    assert [(person.id, person.name) for person in memory.people()] == [(ben, "Benedict")]
    memory.forget(source="second.mp4")
    assert [(person.id, person.faces, person.voices) for person in memory.people()] == [(ben, 0, 1)]


def test_an_enrolment_and_the_corrections_about_a_person_go_with_them(memory, chat, tmp_path):
    memory.watch(chat)
    memory.add("Nora", photo(tmp_path / "passport.jpg", "red"))
    memory.name("Nora", "Granny")
    memory.merge("Granny", "Ben")
    memory.undo()
    memory.name("Ben", "Benedict")
    memory.forget(person="Granny")
    assert traces(memory, "nora", "granny", "passport") == []
    assert "Benedict" in memory.undo().summary


def test_an_upload_goes_with_its_source_and_otherwise_is_noted(memory, chat):
    uploads = [uploads_folder(memory.path) / folder / "holiday.mp4" for folder in "ab"]
    for upload in uploads:
        upload.parent.mkdir(parents=True)
        upload.write_bytes(chat.read_bytes())
    memory.watch(uploads)
    reports = f'[{{"source": "{uploads[0]}"}}, {{"source": "/other", "notes": []}}]'
    for source in (uploads[0], "/folder"):
        memory._store.database.insert("jobs", source=str(source), options="{}", at=0, status="done", reports=reports)
    assert str(uploads[0]) in memory.forget(person="Nora").notes[0]
    assert memory.forget(source=uploads[0]).uploads == 2
    assert (list(uploads_folder(memory.path).iterdir()), memory.sources(), traces(memory, "holiday")) == ([], [], [])
    assert rows(memory, "SELECT reports FROM jobs") == ['[{"source":"/other","notes":[]}]']


def test_kept_clips_of_a_period_go_even_before_they_are_perceived(memory):
    store = memory._store
    clips_folder(memory.path).mkdir()
    source = store.sources.add("door", "stream", began_at := time.time() - 90)
    for number in range(3):
        clip = store.sources.put_clip(source, number, 30 * number, 30 * number + 30)
        store.kept.add(clip, b"video", ["speech"], [], None)
    period = {"after": local_time(began_at + 40), "before": local_time(began_at + 50)}
    assert memory.forget(**period).clips == 1
    assert sorted(file.name for file in clips_folder(memory.path).iterdir()) == ["1.mp4", "3.mp4"]
    assert memory.forget(source="door").clips == 2
    assert list(clips_folder(memory.path).iterdir()) == []


def test_a_kept_clip_goes_if_its_hidden_frames_are_forgotten(memory, chat):
    with memory.stream("door") as door:
        door.add(film(chat, (NORA_BEES, "red"), (None, "red silent"), (None, "red silent"), seconds=4), at="2026-03-02")
    assert len(list(clips_folder(memory.path).iterdir())) == 2
    assert memory.forget(after="2026-03-02T00:00:01", before="2026-03-02T00:00:02").clips == 2


def test_a_reader_in_the_way_is_told_of(memory, monkeypatch):
    monkeypatch.setattr(retention, "CHECKPOINT_TRIES", 2)
    say(memory, "Nora: I keep bees.", "Ben: Hello.")
    with closing(sqlite3.connect(memory.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM memories").fetchall()
        assert "Another program is reading" in memory.forget(person="Nora").notes[-1]
    memory.close()
    assert traces(memory, "bees") == []


@pytest.fixture
def lived_in(memory, chat, tmp_path):
    shots = (NORA_BEES, "red cup-left, green silent"), (BEN_CLOCKS, "green"), (NORA_HELLO, "red")
    memory.watch(chat, at="2026-03-01T08:00")
    memory.watch(film(tmp_path / "more.mp4", *shots), at="2026-03-01T08:00:06")
    say(memory, "Nora: The key is in the drawer.", "Ida: The key moved to the pantry.", "Ida: I met Nora and Tom.")
    memory.add("Ben Okri", photo(tmp_path / "ben.jpg", "green"))
    memory.split("Nora", source="more.mp4")
    return memory


def test_any_erasures_leave_a_sound_memory(lived_in, configure, tmp_path):
    config, copy = configure(), tmp_path / "copy.db"

    @settings(max_examples=25)
    @given(st.data())
    def check(data):
        copy.unlink(missing_ok=True)
        lived_in._store.database.run("VACUUM INTO ?", str(copy))
        with Memory(copy, config=config) as memory:
            for _ in range(3):
                if not (hits := memory.timeline() + list(facts(memory).values())):
                    break
                choices = {
                    "person": st.sampled_from([person.id for person in memory.people()] or [None]),
                    "source": st.sampled_from([source.source for source in memory.sources()]),
                    "id": st.sampled_from([hit.id for hit in hits]),
                    data.draw(st.sampled_from(["after", "before"])): st.sampled_from([hit.at for hit in hits]),
                }
                keys = data.draw(st.lists(st.sampled_from(list(choices)), min_size=1, max_size=2, unique=True))
                selectors = {key: data.draw(choices[key]) for key in keys}
                if any(selectors.values()):
                    erases_as_previewed(memory, selectors)
            for person in memory.people():
                assert memory.profile(person.id).person == person
            memory.graph(), memory.summary(), memory.likely_merges(), memory.ask("Where is the key?")
            left = texts(memory)
            memory.reindex()
            assert len(texts(memory)) == len(left)

    check()


def erases_as_previewed(memory, selectors):
    def counts():
        tables = [f"memories WHERE kind = '{kind}'" for kind in ("episodic", "semantic")]
        tables += [f"sightings WHERE kind = '{kind}'" for kind in ("face", "voice")]
        return [rows(memory, f"SELECT count(*) FROM {table}")[0] for table in tables]

    before, people = counts(), {person.id for person in memory.people()}
    preview = memory.forget(**selectors, preview=True)
    assert memory.forget(**selectors) == replace(preview, erased=True)
    lost = [old - new for old, new in zip(before, counts(), strict=True)]
    assert lost == [preview.events, preview.facts, preview.faces, preview.voices]
    assert people - {person.id for person in preview.people} <= {person.id for person in memory.people()}
    assert memory._store.database.problems() == []
