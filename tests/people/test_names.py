import json

import pytest

from seenit import Memory
from seenit.observations import Event
from seenit.perceive.names import with_names
from tests import scripted
from tests.filming import film
from tests.scripted import BEN_CLOCKS, NORA_HELLO


def talk(memory, *lines, source="talk"):
    """Lines such as "A: Hello.", where A is a speaker with no name. Returns the name that each speaker gets."""
    items = [{"speaker": line[0], "text": line[3:], "source": source, "ref": line[0]} for line in lines]
    memory.remember(items, facts=False)
    names = {person.id: person.name for person in memory.people()}
    return {hit.ref: names[hit.speaker] for hit in memory.timeline(source=source) if names[hit.speaker] != hit.ref}


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("Hi, I'm Nora.", "own"),
        ("I am Dr. Nora, your dentist.", "own"),
        ("Nora speaking.", "own"),
        ("Hello, this is Nora.", "calling"),
        ("This is my sister Nora.", "introduced"),
        ("I'd like you to meet Nora.", "introduced"),
        ("Nora, could you pass the salt?", "addressed"),
        ("What do you think, Nora?", "addressed"),
        ("Nora, pass the salt.", "addressed"),
        ("Thanks, Nora.", "answered"),
        ("Good morning Nora, how did you sleep?", "addressed"),
        ("I'm Nora's brother.", "about"),
        ("I'm Italian, like Nora.", "about"),
        ("I have to meet Nora at six.", "about"),
        ("She said, I'm Nora.", "about"),
        ("Is Nora here?", "about"),
        ("You think I'm Nora?", "about"),
        ("If I'm Nora, you are the king.", "about"),
        ("This is my dog Nora.", "about"),
        ("Have you met my boss, Nora?", "introduced"),
        ("Are you Nora?", "addressed"),
        ("I'M NORA.", "own"),
        ("Nora, my sister, is late.", "about"),
        ("I went with my sister, Nora.", "about"),
        ("They all call me Nora's shadow.", "about"),
    ],
)
def test_how_a_name_is_used(text, use):
    (named,) = with_names(scripted.KnownNames, Event("speech", text, 0, 1)).extra["names"]
    assert (named["name"], named["use"]) == ("Nora", use)


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("I saw my big brother Tom.", "big brother"),
        ("Tom is my boss.", "boss"),
        ("My son's name is Tom.", "son"),
        ("I gave my key to Tom.", None),
        ("Tom is my sister's friend.", None),
    ],
)
def test_what_someone_is_to_the_speaker(text, relation):
    (named,) = with_names(scripted.KnownNames, Event("speech", text, 0, 1)).extra["names"]
    assert (named["use"], named.get("relation")) == ("about", relation)


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ([["BEN OKRI", 0.8, 0.3], ["CHIEF BAKER", 0.9, 0.3]], ["Ben Okri"]),
        ([["Ben Okri", 0.1, 0.3]], []),
        ([["Ben Okri", 0.45, 0.2], ["Tom Baker", 0.95, 0.2]], ["Ben Okri", "Tom Baker"]),
    ],
)
def test_which_text_on_screen_is_a_name_caption(lines, names):
    event = with_names(scripted.KnownNames, Event("screen", "", 0, 1, extra={"lines": lines}))
    assert [named["name"] for named in event.extra.get("names", ())] == names


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["A: Nora, are you ready?", "B: Yes."], {"B": "Nora"}),
        (["A: Here is the tea.", "B: Thanks, Nora.", "C: And for me?"], {"A": "Nora"}),
        (["A: This is my sister Nora.", "B: Nice to meet you."], {"B": "Nora"}),
        (["A: This is Nora in Leeds.", "B: And I'm Ida."], {"A": "Nora", "B": "Ida"}),
        (["A: Hello, this is Nora.", "B: Oh, hello."], {"A": "Nora"}),
        (["A: I'm Ida.", "B: Thanks, Nora."], {"A": "Ida"}),
        (["A: I'm Nora.", "B: Fine.", "C: Yes.", "B: Nora, are you in?", "C: She has gone."], {"A": "Nora"}),
        (["A: I'm Ben.", "B: Thanks, Ben Okri."], {"A": "Ben Okri"}),
        (["A: Nora is late.", "B: Again?"], {}),
    ],
)
def test_names_are_voted_for(memory, lines, names):
    assert talk(memory, *lines) == names


def test_a_reply_is_found_across_the_cut_between_two_clips(memory):
    assert talk(memory, *["A: Well."] * 15, "A: Nora, are you ready?", "B: Yes.") == {"B": "Nora"}


def test_a_vote_across_a_cut_counts_once_however_often_the_clips_are_tied(memory):
    lines = [("A", "Well.")] * 15 + [("A", "Thanks, Nora."), ("B", "I repair old clocks.")]
    memory.remember({"speaker": who, "text": text, "source": "talk"} for who, text in lines)
    assert [weight for _, weight in memory._today().elected[memory.profile("Nora").person.id].votes if weight] == [0.7]


def test_each_caption_of_a_video_call_names_the_face_over_it(configure, tmp_path):
    with Memory(config=configure(screen='model = "tests.scripted:TwoTiles"')) as memory:
        memory.watch(film(tmp_path / "call.mp4", (BEN_CLOCKS, "red silent captioned, green captioned")))
        assert {(person.name, person.voices) for person in memory.people()} == {("Tom Baker", 0), ("Ben Okri", 1)}


def test_someone_talked_about_is_a_person_and_is_the_same_one_when_they_turn_up(memory, tmp_path):
    memory.remember({"text": text, "speaker": "Ida"} for text in ("Nora is my sister.", "I think Nora keeps bees."))
    unmet = memory.profile("Nora")
    assert (unmet.person.faces, unmet.person.voices, unmet.person.mentioned_in) == (0, 0, ["notes"])
    assert [relation.stated for relation in unmet.relations] == ["Nora is Ida's sister"]
    assert memory.timeline(person="Nora") == unmet.talked_about != []
    memory.watch(film(tmp_path / "a.mp4", (NORA_HELLO, "red")))
    assert [(p.name, p.faces) for p in memory.people()] == [("Nora", 1), ("Ida", 0)]
    memory.name(unmet.person.id, "Nora Li")
    assert [fact.text for fact in memory.profile("Nora").facts] == [
        "Ida thinks Nora Li keeps bees.",
        "Nora Li is Ida's sister.",
    ]


def test_a_name_that_two_people_bear_means_the_one_who_is_there(memory):
    for source in ("home", "work"):
        talk(memory, "A: I'm Tom.", "B: Tom is late.", source=source)
    talk(memory, "C: Tom rang.", source="train")
    toms = [(p.heard_in, p.mentioned_in) for p in memory.people() if p.name == "Tom"]
    assert sorted(toms) == [([], ["train"]), (["home"], ["home"]), (["work"], ["work"])]


def test_a_typed_speaker_is_the_one_person_heard_under_that_name(memory, chat, tmp_path):
    memory.watch(chat)
    (diary := tmp_path / "diary.jsonl").write_text(json.dumps({"text": "I am tired.", "speaker": "nora"}))
    memory.watch(diary)
    assert set(memory.profile("Nora").person.heard_in) == {str(chat), str(diary)}
    assert [hit.text for hit in memory.profile("Nora").name_evidence] == ["My name is Nora."]


def test_a_speaker_keeps_the_name_that_they_were_given(memory):
    memory.remember(
        [{"text": "I'm Tom Baker.", "speaker": "Tom"}, {"text": "I'm Nora.", "speaker": "Ida"}], facts=False
    )
    assert {person.name for person in memory.people()} == {"Tom", "Ida"}


def test_names_that_are_spelled_alike_are_proposed_as_one(memory):
    memory.remember(({"text": "Hello.", "speaker": who} for who in ("Norah", "Nora", "Dora")), facts=False)
    assert [(merge.people, merge.reason) for merge in memory.likely_merges()] == [((1, 2), "the names match")]


def test_a_role_is_a_placeholder_that_yields_to_a_name(memory):
    items = [
        ("Interviewer", "I'm Tom.", "a"),
        ("INTERVIEWER", "I'm Ida.", "b"),
        ("Man", "Hello.", "b"),
        ("Nora", "Hi.", "c"),
    ]
    memory.remember(({"speaker": who, "text": text, "source": where} for who, text, where in items), facts=False)
    memory.merge("Man", "Nora")
    assert {person.name for person in memory.people()} == {"Tom", "Ida", "Nora"}
