import re
from base64 import b64decode

import numpy as np
import pytest

from seenit import Memory, UsageError
from seenit.observations import slot
from tests.filming import film
from tests.scripted import BEN_CLOCKS, NORA_BEES, NORA_HELLO


def saying(graph, words, type="event"):
    return next(node for node in graph.nodes if node.type == type and words in node.content)


def own(graph, name, type):
    return next(node for node in graph.nodes if node.type == type and node.extra["text"] == name)


def said(memory, *texts):
    memory.remember({"text": text, "speaker": "Nora", "at": f"2026-03-{day:02}"} for day, text in enumerate(texts, 1))


def test_text_is_raw_and_todays_names_are_beside_it(memory, chat):
    memory.watch(chat)
    graph = memory.graph()
    voice, face = own(graph, "Nora", "voice"), own(graph, "Nora", "face")
    fact = saying(graph, "bees", "fact")
    assert (fact.content, fact.extra["text"]) == (
        f"<{voice.id}> keeps bees on the roof.",
        "Nora keeps bees on the roof.",
    )
    assert saying(graph, "bees").content == f'<{voice.id}> said: "I keep bees on the roof."'
    assert saying(graph, "red coat").content == f"<{face.id}> in view: A woman in a red coat."
    memory.name("Nora", "Eleanor")
    renamed = memory.graph(node=fact.id).nodes[0]
    assert (renamed.content, renamed.extra["text"]) == (fact.content, "Eleanor keeps bees on the roof.")


def test_every_node_has_the_six_fields_and_every_edge_two_nodes(memory, chat):
    memory.watch(chat)
    graph = memory.graph()
    ids = [node.id for node in graph.nodes]
    assert len(set(ids)) == len(ids)
    assert {end for edge in graph.edges for end in (edge.from_id, edge.to_id)} <= set(ids)
    assert {edge.kind for edge in graph.edges} == {"equivalence", "speaker", "seen", "place", "next", "supports"}
    for node in graph.nodes:
        assert list(vars(node)) == ["id", "type", "content", "embedding", "weight", "extra"]
        assert node.extra["model"].startswith("tests.scripted:")
        assert np.linalg.norm(node.embedding) == pytest.approx(1, abs=0.05)
    assert b64decode(own(graph, "Nora", "face").content.removeprefix("data:image/jpeg;base64,"))[:2] == b"\xff\xd8"
    assert b64decode(own(graph, "Nora", "voice").content.removeprefix("data:audio/ogg;base64,"))[:4] == b"OggS"
    assert (own(graph, "Nora", "voice").weight, own(graph, "Ben Okri", "voice").weight) == (2, 1)


def test_whatever_is_printed_leads_to_its_node(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NORA_HELLO, "red cup-left")))
    memory.remember([{"text": "I met Tom today.", "speaker": "Ida"}])
    graph = memory.graph()
    assert {node.type for node in graph.nodes} == {"event", "fact", "face", "voice", "name", "place", "object"}
    for node in graph.nodes:
        around = memory.graph(node=node.id)
        assert (around.focus, around.nodes[0]) == (node.id, node)
        assert around == memory.graph(node=f"<{node.id}>")
        assert around.edges == [edge for edge in around.edges if node.id in (edge.from_id, edge.to_id)] != []
    for character in graph.characters:
        assert memory.graph(node=f"<{character.id}>").characters == [character]
        assert memory.graph(node=character.id) == memory.graph(person=character.person)
        assert memory.graph(person=character.id) == memory.graph(person=character.name)
    (hit,) = memory.search("met", k=1)
    assert memory.graph(node=hit.id).nodes[0].extra["text"] == hit.text


def test_a_hit_that_is_only_a_sighting_leads_to_its_face(memory, tmp_path):
    memory.watch(video := film(tmp_path / "a.mp4", (None, "red silent")), senses="faces")
    (hit,) = memory.search(image=video)
    assert memory.graph(node=hit.id).focus == f"face_{hit.people[0]}"
    assert [clip.source for clip in memory.graph().clips] == [str(video)]


def test_an_id_that_was_merged_away_leads_to_its_heir(memory, chat):
    memory.watch(chat)
    first, second = (node.id for node in memory.graph().nodes if node.type == "face")
    with memory._store.writing():
        memory._store.entities.fold(int(second[5:]), int(first[5:]))
    assert memory.graph(node=second).focus == first


@pytest.mark.parametrize(
    ("selectors", "message"),
    [
        ({"clip": 1, "person": "Nora"}, "only one of"),
        ({"clip": 9}, "no clip 9"),
        ({"clip": 10**30}, "not a clip's number"),
        ({"person": "Zed"}, "nobody is known"),
        ({"node": "character_9"}, "nobody is known"),
        ({"node": 99}, "no node 99"),
        ({"node": "face_99"}, "no node face_99"),
        ({"node": "face_1"}, "belongs to voice_1"),
        ({"node": "fact_1"}, "belongs to event_1"),
        ({"node": "bees"}, "not a node's id"),
        ({"node": ""}, "not a node's id"),
        ({"node": 1, "before": "2020-01-01"}, "lies outside"),
        ({"latest": -1}, "negative"),
    ],
)
def test_a_wrong_selector_says_what_is_wrong(memory, selectors, message):
    said(memory, "I keep bees.")
    with pytest.raises(UsageError, match=message):
        memory.graph(**selectors)


def test_a_clip_and_a_person_are_parts_of_the_whole(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NORA_HELLO, "red")), at="2026-03-02T09:00")
    memory.watch(film(tmp_path / "b.mp4", (BEN_CLOCKS, "green"), (NORA_BEES, "red")), at="2026-03-03T09:00")
    first, second = memory.graph().clips
    assert (second.source, second.start, second.at.day) == (str(tmp_path / "b.mp4"), 0, 3)
    part = memory.graph(clip=first.number)
    assert {node.extra["clip"] for node in part.nodes if "clip" in node.extra} == {first.number}
    assert (part.clips, [each.name for each in part.characters]) == ([first], ["Nora"])
    assert part == memory.graph(source="a.mp4")
    assert memory.graph(after="2026-03-03").clips == [second]
    contents = " ".join(node.content for node in memory.graph(person="Nora").nodes)
    assert "bees" in contents
    assert "clocks" not in contents


def test_a_facts_weight_is_its_claims_as_it_then_stood(memory):
    said(memory, "I love cats.", "I love cats.", "I do not love cats.")
    graph = memory.graph()
    facts = [node for node in graph.nodes if node.type == "fact"]
    assert [(fact.weight, fact.extra["current"], fact.extra["polarity"]) for fact in facts] == [
        (2, True, 1),
        (2, True, 1),
        (1, False, -1),
    ]
    assert facts[1].extra["claim"] == facts[0].id
    assert {(edge.from_id, edge.holds) for edge in graph.edges if edge.kind == "contradicts"} == {(facts[2].id, True)}
    earlier = memory.graph(before="2026-03-02")
    assert [(node.type, node.weight) for node in earlier.nodes] == [("voice", 1), ("event", 1), ("fact", 1)]
    assert {edge.kind for edge in earlier.edges} == {"speaker", "supports"}


def test_changes_and_causes_are_edges(memory):
    said(memory, "The key is in the vase.", "I moved the key to the drawer.")
    memory.remember({"text": text, "speaker": "Ben"} for text in ("I walked in the rain.", "So I am wet."))
    assert {"supersedes", "causes"} <= {edge.kind for edge in memory.graph().edges}


def test_slots_are_filled_only_where_a_text_has_them(memory, chat):
    memory.watch(chat)
    memory.remember([{"text": "Type <speaker> or <other_1> here."}], facts=False)
    graph, database = memory.graph(), memory._store.database
    assert saying(graph, "Type").content == "Type <speaker> or <other_1> here."
    face, voice = own(graph, "Ben Okri", "face"), own(graph, "Nora", "voice")
    sighting = database.value("SELECT sighting_id FROM assignments WHERE entity_id = ?", int(face.id[5:]))

    def rewritten(node, number):
        memory_id = int(re.sub(r"\D", "", node.id))
        text = f"{slot(0)} greets {slot(1)} and {slot(2)}."
        sql = "UPDATE memories SET text = ?, extra = json_set(extra, '$.who', json('[]')) WHERE id = ?"
        database.run(sql, text, memory_id)
        memory._store.sightings.mention(memory_id, sighting, "subject", 1, number)
        return memory.graph(node=node.id).nodes[0].content

    assert rewritten(saying(graph, "bees", "fact"), 1) == f"<{voice.id}> greets <{face.id}> and someone."
    assert rewritten(saying(graph, "bees"), 0) == f"<{face.id}> greets someone and someone."


def test_a_text_in_another_language_has_its_own_vector(memory):
    said(memory, "Hello.")
    memory._store.database.run("INSERT INTO multilingual_vectors SELECT memory_id, 'other', vector FROM memory_vectors")
    english = memory.graph(node=1).nodes[0]
    memory._store.database.run("DELETE FROM memory_vectors")
    other = memory.graph(node=1).nodes[0]
    assert (other.embedding, other.extra["model"]) == (english.embedding, "other")
    assert english.extra["model"] != "other"


def test_latest_says_how_much_it_kept_back(memory):
    memory.remember(({"text": f"Note {number}."} for number in range(9)), facts=False)
    graph = memory.graph(latest=2)
    assert ([node.content for node in graph.nodes], graph.left_out) == (["Note 7.", "Note 8."], 7)
    assert memory.graph().left_out == 0


def test_it_loads_no_model_and_writes_nothing(memory, chat):
    assert memory.graph().nodes == []
    memory.watch(chat)
    with Memory() as reader:
        before = reader._store.database.version
        assert reader.graph() == memory.graph()
        assert (reader._store.database.version, "_models" in vars(reader)) == (before, False)


def test_with_latest_very_many_votes_are_cut_short_but_still_count(memory, chat, monkeypatch):
    def link(**options):
        return memory.graph(person="Nora", **options).characters[0].links[0]

    memory.watch(chat)
    whole = link()
    assert (link(latest=1), len(whole.votes)) == (whole, 2)
    monkeypatch.setattr("seenit.recall.characters.BRIEF_VOTES", 1)
    brief = link(latest=1)
    assert (brief.votes, brief.left_out, brief.total, link()) == (whole.votes[1:], 1, whole.total, whole)
