"""Questions in the first person, on the built-in models."""

import re

import pytest

from seenit import Memory

pytestmark = pytest.mark.models

TOLD = [
    ("Alice", "I'm allergic to peanuts."),
    ("Peter", "My brother lives in Chicago."),
    ("Alice", "I play the piano."),
    ("Peter", "I don't drink coffee."),
]


@pytest.fixture(scope="module")
def house():
    with Memory(":memory:") as memory:
        memory.remember(
            {"speaker": who, "text": text, "at": f"2026-03-0{day}"} for day, (who, text) in enumerate(TOLD, 1)
        )
        yield memory


@pytest.mark.parametrize(
    ("asker", "question", "by_name", "expected"),
    [
        ("Alice", "what am i allergic to", "What is Alice allergic to?", "peanuts"),
        ("Peter", "What am I allergic to?", "What is Peter allergic to?", "^None$"),
        ("Alice", "Which instrument do I play?", "Which instrument does Alice play?", "piano"),
        ("Peter", "Where does my brother live?", "Where does Peter's brother live?", "Chicago"),
        ("Peter", "Do I drink coffee?", "Does Peter drink coffee?", r"^No\b"),
    ],
)
def test_the_answer_is_that_to_the_question_by_name(house, asker, question, by_name, expected):
    answer = house.ask(question, asker=asker).answer
    assert answer == house.ask(by_name).answer
    assert re.search(expected, str(answer), re.I)
