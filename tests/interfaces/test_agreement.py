from tests.interfacing import every_interface


def test_every_interface_gives_the_same_hits_and_the_same_answer(memory, configure, chat):
    memory.watch(chat, at="2026-03-02T08:00")
    memory.remember([{"text": "The bees swarmed <b>today</b>.", "speaker": "Ida", "at": "2026-03-03", "ref": [1]}])
    with every_interface(memory.path, configure()) as interfaces:
        for options in ({}, {"k": 2, "deep": True, "person": "Nora", "before": "2026-03-03"}):
            first, *others = (call("search", "bees on the roof", **options) for call in interfaces.values())
            assert "bees" in first[0]["text"]
            assert others == [first] * 3
        first, *others = (call("ask", "What does Ben repair?") for call in interfaces.values())
        assert "clocks" in first["answer"]
        assert [(each["answer"], each["evidence"]) for each in others] == [(first["answer"], first["evidence"])] * 3
