"""Small stories on the built-in models. A turn is (speaker, text), told a day after the one before it."""

import re

import pytest

from seenit import Memory

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def told():
    with Memory(":memory:") as first:
        models = first._models

    def telling(*turns, at="2026-03-{:02}T09:00"):
        memory = Memory(":memory:")
        memory._models = models
        for number, turn in enumerate(turns, 2):
            speaker, text = ("Nora", turn) if isinstance(turn, str) else turn
            memory.remember([{"text": text, "speaker": speaker, "at": at.format(number)}])
        return memory

    return telling


@pytest.mark.parametrize(
    ("turns", "current"),
    [
        (["I love cats.", "I do not love cats."], [False, True]),
        (["I like tea.", "I like cake."], [True, True]),
        (["I have a dog.", "I have a cat."], [True, True]),
        (["I play tennis on Mondays.", "I also play tennis on Fridays."], [True, True]),
        (["I work at Google.", "I started a new job at Spotify."], [False, True]),
        (["The key is under the mat.", ("Ben", "I moved the key to the garage.")], [False, True]),
        (["My dog is called Max."] * 3 + ["My dog is called Mac."], [True, False]),
        (["I am allergic to peanuts."] * 3 + ["I am allergic to peacocks."], [True, False]),
        (["Lovely weather today!", "If I won the lottery, I would buy a boat.", "[on TV] I own a yacht."], []),
        (["I dreamt that I was married to Tom.", "Let's pretend I am a pilot."], []),
    ],
)
def test_which_facts_hold(told, turns, current):
    facts = [hit for hit in told(*turns).search("Nora", 20) if hit.kind == "semantic"]
    assert [fact.current for fact in sorted(facts, key=lambda fact: fact.at)] == current


KEY = ["The spare key is under the flowerpot.", "The spare key is in the kitchen drawer."]
EVENING = [(None, text) for text in ("I had dinner.", "I washed the dishes.", "I called my mother.", "I love cats.")]
SOON, HOURLY = "2026-03-02T09:00:{:02}", "2026-03-02T{:02}:00"


@pytest.mark.parametrize(
    ("turns", "at", "question", "answer"),
    [
        (KEY, SOON, "Where is the spare key?", "drawer"),
        (KEY, SOON, "Where was the spare key?", "flowerpot"),
        ([*KEY, KEY[0]], None, "Where was the spare key on March 3?", "drawer"),
        (["I like tea.", "I like cake."], SOON, "What does Nora like?", "tea; cake"),
        (["I like tea.", "I like cake."], None, "Does Nora like coffee?", None),
        (["I love cats."], None, "Does Priya love cats?", None),
        (["I work at Google.", "I started a new job at Spotify."], None, "Does Nora work at Google?", "^No"),
        (["We decided to launch on 5 May."], None, "When is the launch?", "5 May 2026"),
        (["I was born on 5 May."], None, "When was Nora born?", "^5 May$"),
        (["The meeting is on Friday at 3pm.", "The meeting has been cancelled."], None, "When is the meeting?", "canc"),
        (['"I hate broccoli," said Ben.'], None, "Who hates broccoli?", "Ben"),
        (["Let's pretend I am a pilot."], None, "What is Nora's job?", None),
        (["i dont eat meat"], None, "does nora eat meat", "^No. Nora doesn't eat meat"),
        ([("Tom", "I am vegetarian."), "Me too."], SOON, "Is Nora vegetarian?", "^Yes. Nora"),
        (EVENING, HOURLY, "What did I do first after dinner?", "dishes"),
        (EVENING, HOURLY, "Do I love cats?", "^Yes"),
        (["A lorry overturned this morning.", "So I was late for work."], SOON, "Why was Nora late?", "lorry"),
        (
            ["The power went out all night.", "All the ice cream melted."],
            HOURLY,
            "Why did the ice cream melt?",
            "power",
        ),
        (
            ["I started painting the fence.", "I finished painting the fence."],
            HOURLY,
            "How long did Nora take to paint the fence?",
            "^1 hour$",
        ),
        (
            ["I own a dog.", "My favourite cake is carrot cake.", ("Ben", "My favourite cake is lemon cake.")],
            None,
            "What is the favourite cake of the dog's owner?",
            "carrot",
        ),
        (
            ["I am allergic to nuts.", ("Ben", "I don't eat meat."), "I ride a bike."],
            None,
            "Plan a dinner that everyone can eat",
            "^(?=.*nuts)(?=.*meat)(?!.*bike)",
        ),
    ],
)
def test_what_is_answered(told, turns, at, question, answer):
    given = told(*turns, **({"at": at} if at else {})).ask(question).answer
    assert given is None if answer is None else re.search(answer, given or "")
