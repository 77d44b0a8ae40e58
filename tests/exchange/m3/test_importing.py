from datetime import UTC, datetime, timedelta

import pytest

from seenit import Memory
from seenit.exchange.m3 import storing
from seenit.media.encode import to_jpeg
from tests import scripted
from tests.filming import photo, portrait, recording
from tests.pickling import VideoGraph

BEGAN = datetime(2026, 3, 2, 9, tzinfo=UTC)


def crop(colour):
    return to_jpeg(portrait(colour, 0)[30:170, 90:230])


def after_clip(number):
    return BEGAN + timedelta(seconds=30 * (number + 1))


def texts(hits):
    return [hit.text for hit in hits]


def cast(memory):
    return sorted((person.name or "", person.faces, person.voices) for person in memory.people())


@pytest.fixture
def file(tmp_path):
    """Nora has a face and two voices. Ben's face looks just like hers, and the graph keeps them apart."""
    graph = VideoGraph()
    nora, ben, voice = graph.face(crop("red"), crop("red")), graph.face(crop("red")), graph.voice("Good morning.")
    graph.clip(0, [f"{nora} opens the door.", f"{voice} greets {ben}.", "A kettle boils."], [f"{ben} is named Ben."])
    heard = graph.voice(recording(tmp_path / "said.wav", scripted.NORA_BEES).read_bytes())
    graph.clip(
        1,
        [f"{heard} waters the plants."],
        [f"Equivalence: {nora}, {voice}", f"Equivalence: {voice}, {heard}", (f"{voice} keeps bees.", 5.0)],
    )
    graph.clip(3, ["<character_0> leaves."], [f"{heard}'s name is Nora.", f"{ben} repairs clocks."])
    return graph.characters([nora, voice, heard], [ben]).save(tmp_path / "kitchen.pkl")


@pytest.fixture
def imported(memory, file):
    memory.load(file, at=BEGAN)
    return memory


def test_a_graph_becomes_events_facts_and_named_people(memory, file):
    (report,) = memory.load(file, at=BEGAN)

    assert (report.status, report.seconds, report.clips, report.memories) == ("watched", 120, 3, 9)
    assert report.notes == ["left out 1 undated transcript in a voice's node"]
    assert [(hit.start, hit.end, hit.text) for hit in memory.timeline()] == [
        (0, 30, "Nora opens the door."),
        (0, 30, "Nora greets Ben."),
        (0, 30, "A kettle boils."),
        (30, 60, "Nora waters the plants."),
        (90, 120, "Nora leaves."),
    ]
    assert cast(memory) == [("Ben", 1, 0), ("Nora", 1, 2)]
    assert not any("Equivalence" in text for text in texts(memory.search("equivalence", k=20)))
    assert scripted.calls["judged"] == 0


def test_a_fact_has_its_weight_and_answers_questions(imported):
    fact = imported.search("bees", person="Nora")[0]
    answer = imported.ask("What does Nora keep?")

    assert (fact.kind, fact.text) == ("semantic", "Nora keeps bees.")
    assert imported.graph(node=f"fact_{fact.id}").nodes[0].weight == 5
    assert "bees" in answer.answer.lower()
    assert texts(answer.evidence) == ["Nora keeps bees."]


def test_nothing_of_a_later_clip_passes_a_cutoff(imported):
    first, second = (imported.timeline(before=after_clip(number)) for number in (0, 1))

    assert len(first) == 3
    assert first[0].people[0] != first[1].people[0]
    assert second[0].people[0] == second[1].people[0] == second[3].people[0]
    assert not any("Nora" in text for text in texts([*second, *imported.search("name", before=after_clip(2))]))


def test_corrections_and_forgetting_reach_the_text(imported):
    imported.name("Ben", "Tom")
    assert imported.timeline()[1].text == "Nora greets Tom."
    imported.split("Nora", voice=True)
    assert len(imported.people()) == 3
    imported.undo()
    imported.forget(person="Nora")
    assert texts(imported.timeline()) == ["A kettle boils."]
    assert imported.search("clocks")[0].text == "Tom repairs clocks."
    assert cast(imported) == [("Tom", 1, 0)]


def test_a_forgotten_clip_leaves_nothing_that_its_facts_rest_on(imported):
    erasure = imported.forget(after=after_clip(0), before=after_clip(1))

    assert (erasure.events, erasure.facts, len(imported.timeline())) == (1, 1, 4)
    assert not any("drawn from" in note for note in erasure.notes)


def test_the_graphs_grouping_outlasts_reindexing_and_watching(imported, configure, tmp_path):
    before = imported.timeline(), cast(imported)
    with Memory(config=configure('links = "paper"', faces='model = "tests.scripted:SameColours"')) as memory:
        assert memory.reindex() == {"memories": 0, "faces": 3, "voices": 0, "views": 0, "facts": 0}
        assert (memory.timeline(), cast(memory)) == before
        assert memory.search("bees")[0].text == "Nora keeps bees."
        memory.watch(photo(tmp_path / "later.jpg", "red"), senses="faces")
        assert cast(memory) == before[1]
        assert sorted(len(person.seen_in) for person in memory.people()) == [1, 2]


def test_samples_are_kept_and_every_view_of_the_source_works(imported, tmp_path):
    samples = imported.samples("Nora")
    hit = imported.timeline()[0]

    assert [imported.sample(each.id).type for each in samples] == ["image/jpeg", "image/jpeg", "audio/mpeg"]
    assert imported.portrait("Ben").type == "image/jpeg"
    assert "Nora keeps bees." in texts(imported.search(audio=tmp_path / "said.wav"))
    assert imported.play(hit.id) is imported.thumbnail(hit.id) is None
    assert imported.summary().chapters
    assert len(imported.graph().characters) == 2


def test_a_file_is_imported_once_and_stays_forgotten(imported, file):
    assert imported.load(file)[0].status == "unchanged"
    imported.forget(source=file)
    assert imported.load(file)[0].notes == ["it was forgotten, and stays so"]
    assert imported.timeline() == []


def test_a_crash_leaves_nothing(memory, file, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(storing, "tie_clip", interrupted)
        memory.load(file)
    assert (memory.sources(), memory.people()) == ([], [])
    assert memory.load(file)[0].memories == 9


@pytest.mark.parametrize(("listed", "starts"), [(True, [60, 60, 150]), (False, [0, 0, 30])])
def test_an_older_file_is_dated_by_its_lists_or_its_order(memory, tmp_path, listed, starts):
    graph = VideoGraph()
    face, voice = graph.face(), graph.voice()
    graph.clip(2, ["One.", "Two."], [f"equivalence: {face} = {voice}"]).clip(5, ["Three."])
    for node in graph.nodes.values():
        node.metadata.pop("timestamp", None)
    if not listed:
        del graph.text_nodes_by_clip
    (report,) = memory.load(graph.save(tmp_path / "old.pkl"))

    assert [hit.start for hit in memory.timeline()] == starts
    assert cast(memory) == [("", 1, 1)]
    assert bool(report.notes) != listed


def test_the_mappings_have_the_last_word_and_no_earlier_one(memory, tmp_path):
    graph = VideoGraph()
    one, two, three = graph.face(), graph.voice(), graph.voice()
    graph.clip(0, [f"{one} and {two} and {three} meet."], [f"Equivalence: {one}, {two}"]).clip(1, ["Night falls."])
    (report,) = memory.load(graph.characters([one, three], [two]).save(tmp_path / "graph.pkl"), at=BEGAN)

    assert report.notes == ["left out 1 equivalence that is broken or overruled"]
    assert memory.timeline()[0].text == "Person 1 and Person 2 and Person 1 meet."
    assert len(memory.timeline(before=after_clip(0))[0].people) == 3


def test_what_is_wrong_is_counted_and_the_rest_is_kept(memory, tmp_path):
    graph = VideoGraph()
    face, voice = graph.face(b"no picture"), graph.voice(b"RIFF, and no sound")
    graph.face(to_jpeg(portrait(None, 0)))
    itself = []
    itself.append(itself)
    events = ["<Face 0> sees <face_99> and <face_1>.", "voice_1 types <speaker>.", "", None, itself, {"a": 1}]
    graph.clip(0, events, [f"Equivalence: {face}, <voice_7>", f"{voice} hums \ud800."])
    graph.add("hologram", "Odd.")
    graph.nodes["x"] = None
    graph.edges |= {(3, 50): 1.0, (50, 3): 1.0, (3, 0): float("nan")}
    (report,) = memory.load(graph.save(tmp_path / "graph.pkl"))

    assert texts(memory.timeline()) == ["Person 1 sees someone and someone.", "Person 2 types ‹speaker>."]
    assert cast(memory) == [("", 0, 1), ("", 1, 0), ("", 1, 0)]
    assert memory.portrait(3).type == "image/jpeg"
    assert sorted(note.split(" that ")[0].removeprefix("left out ") for note in report.notes) == [
        "1 equivalence",
        "2 edges",
        "2 nodes",
        "2 samples",
        "3 references to faces or voices",
        "4 entries",
    ]
