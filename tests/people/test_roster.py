from hypothesis import given
from hypothesis import strategies as st

from seenit import Memory
from seenit.people.linking import RULES, links
from seenit.people.unions import Unions
from tests.filming import film
from tests.scripted import BEN_CLOCKS, NARRATOR, NORA_BEES, NORA_HELLO


def linked(*tallies, seconds=60, method="lips"):
    return set(links(tallies, RULES[method], {1: seconds, 2: seconds}))


def test_a_link_needs_more_than_a_glance_and_a_clear_lead():
    assert linked((1, 10, 0.3)) == set()
    assert linked((1, 10, 3), (1, 11, 2)) == set()
    assert linked((1, 10, 9), (1, 11, 2)) == {(1, 10)}


def test_a_face_keeps_its_own_voice_against_a_narrator_but_may_have_two_of_its_own():
    assert linked((1, 10, 9), (2, 10, 3)) == {(1, 10)}
    assert linked((1, 10, 4), (2, 10, 3), seconds=5) == {(1, 10), (2, 10)}


def test_a_tag_may_have_several_voices():
    assert linked((1, 20, 3), (2, 20, 3), seconds=0, method="tag") == {(1, 20), (2, 20)}


def test_the_papers_rule_drops_single_votes_and_needs_a_majority():
    assert linked((1, 10, 1), method="paper") == set()
    assert linked((1, 10, 2), (2, 10, 1), (2, 11, 1), method="paper") == {(1, 10)}
    assert linked((1, 10, 4), (2, 10, 3), method="paper") == set()


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_sets_are_the_connected_components_under_their_least_member(pairs):
    expected = {member: member for member in range(10)}
    for one, other in pairs * 10:
        expected[one] = expected[other] = min(expected[one], expected[other])
    unions = Unions()
    for pair in pairs:
        unions.unite(*pair)
    assert {member: unions.root(member) for member in range(10)} == expected


def test_people_get_a_face_a_voice_and_a_name(memory, chat):
    memory.watch(chat)
    assert [(p.name, p.faces, p.voices, p.seen_in, p.heard_in) for p in memory.people()] == [
        ("Nora", 1, 1, [str(chat)], [str(chat)]),
        ("Ben Okri", 1, 1, [str(chat)], [str(chat)]),
    ]


def test_a_name_learned_later_renames_the_past_but_not_the_memory_as_it_stood(memory, tmp_path):
    memory.watch(film(tmp_path / "monday.mp4", (NORA_BEES, None)), at="2026-03-02")
    (stranger,) = memory.people()
    memory.watch(film(tmp_path / "friday.mp4", (NORA_HELLO, "red")), at="2026-03-06")
    assert [(person.id, person.name) for person in memory.people()] == [(stranger.id, "Nora")]
    assert "Nora keeps bees on the roof." in [hit.text for hit in memory.search("bees")]
    assert {hit.text for hit in memory.search("bees", before="2026-03-04")} == {
        "I keep bees on the roof.",
        f"Person {stranger.id} keeps bees on the roof.",
    }


def test_a_voice_over_a_silent_face_is_not_that_face(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NARRATOR, "green silent")))
    assert sorted((person.faces, person.voices) for person in memory.people()) == [(0, 1), (1, 0)]


def test_the_id_of_a_merged_person_still_leads_to_them(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (None, "green silent"), (BEN_CLOCKS, None)))
    ids = [person.id for person in memory.people()]
    memory.watch(film(tmp_path / "b.mp4", (BEN_CLOCKS, "green")))
    assert [person.id for person in memory.people()] == [min(ids)]
    assert memory.timeline(person=max(ids)) == memory.timeline(person=min(ids)) != []


def test_a_named_speaker_is_one_person_everywhere_and_a_numbered_one_is_not(memory):
    memory.remember(
        {"text": "Hello.", "speaker": who, "source": where} for where in "ab" for who in ("Nora", "Speaker 1")
    )
    memory.remember([{"text": "Again.", "speaker": "NORA", "source": "c"}])
    assert sorted((p.name, p.heard_in) for p in memory.people()) == [
        ("Nora", ["a", "b", "c"]),
        ("Speaker 1", ["a"]),
        ("Speaker 1", ["b"]),
    ]


def test_a_wrong_link_is_outvoted(memory, tmp_path):
    memory.watch(film(tmp_path / "dubbed.mp4", (NORA_HELLO, "green")))
    memory.watch(film(tmp_path / "herself.mp4", (NORA_BEES, "red"), seconds=12))
    assert memory.profile("Nora").person.seen_in == [str(tmp_path / "herself.mp4")]


def test_the_papers_voting_is_a_setting(configure, tmp_path):
    with Memory(config=configure('links = "paper"')) as memory:
        memory.watch(film(tmp_path / "a.mp4", (NARRATOR, "green silent"), seconds=8))
        assert [(person.faces, person.voices) for person in memory.people()] == [(1, 1)]
    with Memory(config=configure()) as memory:
        assert len(memory.people()) == 2
