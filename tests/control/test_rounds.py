from seenit import Memory

AS_THE_PAPER = 'ranking = "cosine"\npolicy = "paper"\nrounds = 3'


def test_each_round_brings_two_more_clips_until_they_answer(configure):
    with Memory(config=configure(AS_THE_PAPER)) as memory:
        memory.remember(({"text": f"Parcel {n} came today.", "source": f"day {n}"} for n in range(8)), facts=False)
        unknown, known = memory.ask("Which colour?"), memory.ask("When did parcel 5 come?")
    sources = [{hit.source for hit in step.hits} for step in unknown.steps]
    assert unknown.answer is None and list(map(len, sources)) == [2, 2, 2] and len(set().union(*sources)) == 6
    assert (known.answer, len(known.steps), known.evidence[0].source) == ("today", 1, "day 5")


def test_the_cosine_knows_who_spoke_and_keeps_to_the_filters(configure):
    with Memory(config=configure(AS_THE_PAPER)) as memory:
        turns = [("Nora", "2026-03-02"), ("Ben", "2026-03-03")]
        memory.remember(({"speaker": name, "text": "I keep bees.", "at": at} for name, at in turns), facts=False)
        best, other = memory.search("Ben keep bees")
        assert best.at.day == 3 and 1 >= best.score > other.score
        assert [hit.at.day for hit in memory.search("Ben keep bees", before="2026-03-03")] == [2]
