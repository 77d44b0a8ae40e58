import pytest

from seenit import InputError, Memory
from tests import scripted


def drawn(memory, *turns):
    """On Tuesday 3 March 2026, with Nora and Ben taking turns, and Nora last."""
    speakers = ["Ben", "Nora"] * len(turns)
    said = zip(turns, speakers[-len(turns) :], strict=True)
    memory.remember({"text": text, "speaker": speaker, "at": "2026-03-03T09:00"} for text, speaker in said)
    return sorted(hit.text for hit in memory.search("Nora", 50) if hit.kind == "semantic")


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("Oh, by the way, I never lock my bike.", ["Nora never locks Nora's bike."]),
        ("I sold the hives yesterday.", ["Nora sold the hives on Monday 2 March 2026."]),
        ("I'll send the report by Friday.", ["Nora will send the report by Friday 6 March 2026."]),
        ("The bins go out on Friday.", ["The bins go out on Friday."]),
        ("I'm Nora, the new gardener.", ["Nora is the new gardener."]),
        ("My name is Nora and I keep bees.", ["Nora keeps bees."]),
        ("I baked a pie, so I hope you are hungry.", ["Nora baked a pie."]),
        ("You must leave boots outside.", ["People must leave boots outside."]),
        ("I found the ladder. It is very rusty.", ["Nora found the ladder.", "The ladder is very rusty."]),
        ("She keeps bees.", []),
        ("Good morning, everyone!", []),
        ("Do I keep bees?", []),
        ("If I had a field, I would keep goats.", []),
        ("The actor said, I own a castle.", []),
        ('He shouted: "Stop thieves. I own this castle."', []),
        ("The man on the radio said. I own a castle.", []),
    ],
)
def test_a_fact_stands_alone_and_is_about_something_real(memory, said, facts):
    assert [fact for fact in drawn(memory, said) if "said" not in fact and "shouted" not in fact] == facts


def test_a_bare_reply_makes_a_fact_that_cites_its_question_too(memory):
    assert drawn(memory, "Where is the ladder?", "In the shed.") == ["The ladder is in the shed."]
    evidence = memory.ask("Where is the ladder?").evidence
    assert [hit.text for hit in evidence] == ["The ladder is in the shed.", "In the shed.", "Where is the ladder?"]


@pytest.mark.parametrize("reply", ["", "The ladder is in Leeds.", "The ladder is not in the shed.", "shed " * 9999])
def test_a_malformed_reply_costs_that_fact_only(memory, monkeypatch, reply):
    monkeypatch.setattr(scripted.Sensible, "complete", lambda self, prompts: [reply] * len(prompts))
    assert drawn(memory, "Where is the ladder?", "In the shed. I keep bees.") == ["Nora keeps bees."]


def test_the_work_for_a_clip_does_not_grow_with_what_is_known(memory):
    def judged(first):
        scripted.calls.clear()
        memory.remember({"text": f"I collect stamp{n}x albums.", "speaker": "Nora"} for n in range(first, first + 16))
        return scripted.calls["judged"]

    costs = [judged(first) for first in range(0, 96, 16)]
    assert costs[-1] <= 1.1 * costs[1]


def test_a_failing_model_delays_facts_and_loses_none(memory, chat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scripted.Sensible, "broken", True)
        (report,) = memory.watch(chat)
    assert (report.status, report.memories) == ("watched", 6)
    assert "still queued" in report.notes[0]
    assert memory.watch(chat)[0].memories == 2


def test_remember_keeps_each_field_and_draws_facts_unless_told_not_to(memory):
    item = {"text": "I keep bees.", "speaker": "Nora", "at": "2026-03-02T08:00:00Z", "source": "tea", "ref": {"n": [1]}}
    memory.remember([item, {"text": "Buy milk."}], facts=False)
    said, note = memory.timeline()
    assert (said.sense, said.source, said.ref, said.at.timestamp()) == ("speech", "tea", {"n": [1]}, 1_772_438_400)
    assert (note.sense, note.source, note.ref, note.speaker) == ("note", "notes", None, None)
    assert len(memory.search("bees")) == 2
    memory.remember([item])
    assert [hit.text for hit in memory.search("bees") if hit.kind == "semantic"] == ["Nora keeps bees."]


def test_one_bad_item_stores_none(memory):
    with pytest.raises(InputError, match="item 2: text"):
        memory.remember([{"text": "Fine."}, {"speaker": "Nora"}])
    assert memory.timeline() == []


def test_reindex_embeds_faces_again_from_their_crops(memory, chat, configure):
    memory.watch(chat)
    with Memory(config=configure(faces='model = "tests.scripted:SameColours"')) as changed:
        people = changed.people()
        assert changed.reindex()["faces"] == 3
        assert changed.people() == people


def test_reindex_moves_to_other_models_and_back_from_the_raw_samples(memory, chat, configure):
    memory.watch(chat)
    people = memory.people()
    others = {"voices": 'model = "tests.scripted:OneVoice"', "text": 'model = "tests.scripted:WiderBagOfWords"'}
    with Memory(config=configure(**others)) as changed:
        assert "bees" in changed.search("bees")[0].text  # By keyword: the old vectors are not compared.
        assert changed.reindex() == {"memories": 8, "faces": 0, "voices": 3, "views": 0, "facts": 0}
        assert sum(person.voices for person in changed.people()) == 1
        assert "bees" in changed.search("bees")[0].text
    memory.reindex()
    assert memory.people() == people


def test_a_sentence_cut_between_subtitles_is_one_fact(memory, tmp_path):
    cues = ["I am allergic to", "peanuts and sesame.", "If we had money,", "I would move to Spain."]
    lines = (f"00:0{2 * n}.000 --> 00:0{2 * n + 1}.000\n<v Nora>{cue}\n" for n, cue in enumerate(cues))
    (file := tmp_path / "talk.vtt").write_text("\n".join(["WEBVTT\n", *lines]))
    memory.watch(file)
    assert [fact.text for fact in memory.profile("Nora").facts] == ["Nora is allergic to peanuts and sesame."]
