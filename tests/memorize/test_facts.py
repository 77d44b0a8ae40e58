import pytest

from seenit import InputError, Memory
from seenit.memorize.facts import Statement, draw
from tests import scripted


class Writes(scripted.Rewriter):
    def __init__(self, draft, support=1.0):
        self.draft, self.support = draft, support

    def complete(self, prompts):
        return [self.draft] * len(prompts)

    def prefers(self, prompts, first, second):
        return [self.support if first == "yes" else 1.0] * len(prompts)


def drawn(said, draft, **options):
    return [
        (fact.text, fact.affirmed, fact.cites)
        for fact in draw(Writes(draft, **options), [Statement(said, (7,), "Alex")])
    ]


def test_a_fact_cites_its_event_and_guesses_no_gender():
    assert drawn("I never lock my bike.", "Alex never locks his bike.") == [
        ("<speaker> never locks their bike.", False, (7,))
    ]


@pytest.mark.parametrize(
    "draft",
    [
        "Alex sold 3 hives.",
        "Alex sold the hives to a neighbour in Leeds.",
        "Alex never sold the hives.",
        "Alex sold the",
        "",
    ],
)
def test_a_draft_that_goes_past_what_was_said_is_dropped(draft):
    assert drawn("I sold the hives.", "Alex sold the hives.")
    assert drawn("I sold the hives.", draft) == []


def test_a_draft_that_the_model_does_not_find_implied_is_dropped():
    assert drawn("I sold the hives.", "Alex sold the hives.", support=0.4) == []


def test_a_failing_model_delays_facts_and_loses_none(memory, chat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scripted.Rewriter, "broken", True)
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
    assert [hit.text for hit in memory.search("bees") if hit.kind == "semantic"] == ["Nora does keep bees."]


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


@pytest.mark.parametrize(
    ("said", "draft"),
    [
        ("I call him Biscuit.", "Alex calls his son Biscuit."),
        ("I know his theory is wrong.", "Alex's theory is wrong."),
        ("Our allies have left.", "Alex has left."),
        ("Everyone has left him.", "Everyone has left him."),
    ],
)
def test_a_draft_cannot_add_a_noun_or_turn_on_the_speaker(said, draft):
    assert drawn(said, draft) == []
