import pytest

from seenit.store.scope import EVERYTHING

VASE, SHED, MOVED = "The key is in the vase.", "The key is in the shed.", "I moved the key to the shed."


def tell(memory, *turns, days=None):
    """One a day from 1 March 2026, by Nora unless a turn is (speaker, text)."""
    for day, turn in zip(days or range(1, 29), turns, strict=False):
        speaker, text = ("Nora", turn) if isinstance(turn, str) else turn
        memory.remember([{"text": text, "speaker": speaker, "at": f"2026-03-{day:02}T09:00", "source": f"day {day}"}])


def standing(memory, **filters):
    return {hit.text.split()[-1][:-1]: hit.current for hit in memory.search("key", 50, **filters) if not hit.sense}


@pytest.mark.parametrize(
    ("turns", "vase", "shed"),
    [
        ((VASE, SHED), False, True),
        ((VASE, VASE, VASE, SHED), True, False),
        ((VASE, "The key sits in the vase.", "The key lives in the vase.", SHED), True, False),
        ((VASE, VASE, VASE, MOVED), False, True),
        ((VASE, ("Ben", MOVED)), False, True),
        ((VASE, VASE, MOVED, VASE), True, False),
    ],
)
def test_weight_settles_a_contradiction_and_a_change_supersedes(memory, turns, vase, shed):
    tell(memory, *turns)
    assert standing(memory) == {"vase": vase, "shed": shed}
    assert memory.ask("Where is the key?").answer == ("vase" if vase else "shed")


def test_the_past_tense_asks_for_what_was_replaced(memory):
    tell(memory, VASE, MOVED)
    assert memory.ask("Where was the key?").answer == "vase"
    assert memory.ask("Where was the key on 1 March 2026?").answer == "vase"


def test_the_order_of_watching_does_not_matter(memory):
    tell(memory, MOVED, VASE, days=[2, 1])
    assert standing(memory) == {"vase": False, "shed": True}


def test_nothing_later_leaks_into_the_memory_as_it_stood(memory):
    tell(memory, VASE)
    then = memory.search("key"), memory.ask("Where is the key?").answer
    tell(memory, VASE, VASE, MOVED, days=[2, 3, 4])
    assert (
        memory.search("key", before="2026-03-02"),
        memory.ask("Where is the key?", before="2026-03-02").answer,
    ) == then


def test_compatible_facts_and_two_peoples_tastes_all_stay(memory):
    tell(memory, "I like tea.", "I like cake.", "I love cats.", ("Ben", "I do not love cats."))
    assert [hit.current for hit in memory.search("Nora", 50) if not hit.sense] == [True] * 4
    assert memory.ask("What does Nora like?").answer.startswith("tea; cake")


def test_a_conflict_within_one_person_follows_merge_and_undo(memory):
    tell(memory, ("Speaker 1", "I love cats."), ("Speaker 2", "I do not love cats."))

    def held():
        return sum(hit.current for hit in memory.search("cats") if not hit.sense)

    assert held() == 2
    memory.merge(*(person.id for person in memory.people()))
    assert held() == 1
    memory.undo()
    assert held() == 2


@pytest.mark.parametrize("facts", [True, False])
def test_what_was_said_200_times_takes_one_of_the_hits(memory, facts):
    others = [f"I saw bees on {number} flowers." for number in range(12)]
    memory.remember(({"text": text, "speaker": "Nora"} for text in ["I keep bees."] * 200 + others), facts=facts)
    hits = memory.search("keep bees")
    assert len(hits) == 10 and sum("keep" in hit.text for hit in hits) == 1
    assert sum("keep" in fact.text for fact in memory.profile("Nora").facts) == facts


def test_a_fact_that_nothing_repeats_sinks(memory):
    items = [("I collect sagas.", "2024-01-01"), ("I collect poems.", "2026-01-01")]
    memory.remember({"text": text, "speaker": "Nora", "at": at} for text, at in items)
    scores = {hit.text: hit.score for hit in memory.search("collect")}
    assert scores["Nora collects sagas."] < scores["Nora collects poems."] - 0.5
    scores = {hit.text: hit.score for hit in memory.search("What did Nora collect?")}
    assert scores["Nora collects sagas."] == pytest.approx(scores["Nora collects poems."], abs=0.01)


def test_a_negative_query_prefers_a_negative_fact(memory):
    tell(memory, ("Ben", "I never eat olives."), "I eat olives.")
    assert memory.search("who doesn't eat olives")[0].text.endswith(("never eat olives.", "never eats olives."))


def test_a_cause_is_found_that_shares_no_word_with_its_effect(memory):
    filler = [f"The shelf{number}x holds carpet samples." for number in range(20)]
    tell(memory, *filler)
    turns = ["Heavy rain fell.", "Is anyone home?", "Hello?", "Anyone?", "The carpet is wet."]
    memory.remember({"text": text, "speaker": "Nora", "at": "2026-04-01"} for text in turns)
    assert "Heavy rain fell." in [hit.text for hit in memory.search("why is the carpet wet", 5)]
    why = memory.ask("Why is the carpet wet?")
    assert (why.answer, why.evidence[-1].text) == ("Heavy rain fell.", "The carpet is wet.")


def test_repeats_do_not_make_their_own_words_seem_common(memory):
    others = [{"text": f"I collect {number} stamps."} for number in range(20)]
    memory.remember([*others, {"text": "I keep bees.", "source": "once"}], facts=False)
    once = memory.search("bees")[0]
    memory.remember([{"text": "I keep bees.", "source": "often"}] * 200, facts=False)
    often = memory.search("bees")[0]
    assert often.text == once.text and often.score >= once.score - 1e-3


def test_of_repeats_the_one_on_the_day_asked_for_is_shown(memory):
    tell(memory, *["I keep bees."] * 3)
    assert [memory.search(query)[0].at.day for query in ("bees", "bees on 2 March 2026")] == [3, 2]


def test_a_profile_tells_each_claim_once_in_its_latest_words(memory, monkeypatch):
    monkeypatch.setattr("seenit.recall.profiles.MOST_FACTS", 2)
    tell(memory, "I like green tea.", "I keep bees on the roof.", *["I own a red bicycle."] * 3, "I ride a red bike.")
    earlier, latest = memory._store.memories.facts(EVERYTHING, latest=2)
    memory._store.facts.relate({latest.id: memory._store.facts.claims([earlier.id])[earlier.id]}, [])
    assert [hit.text for hit in memory.profile("Nora").facts] == [
        "Nora rides a red bike.",
        "Nora keeps bees on the roof.",
    ]


def test_what_one_person_says_of_their_own_does_not_undo_what_another_said_of_theirs(memory):
    tell(memory, ("Nora", "My key is in the vase."), ("Ben", "My key is in the shed."))
    assert standing(memory) == {"vase": True, "shed": True}
    tell(memory, ("Ben", "I moved my key to the car."), days=[9])
    assert standing(memory) == {"vase": True, "shed": False, "car": True}
