"""Questions in the first person, on the built-in models."""

import re

import pytest

from seenit import Memory

pytestmark = pytest.mark.models

TOLD = [
    ("Alice", "I'm allergic to peanuts."),
    ("Peter", "My favorite cake is lemon cake."),
    ("Alice", "My favorite cake is carrot cake."),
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
        ("Alice", "What's my favorite cake?", "What is Alice's favorite cake?", "carrot"),
        ("Peter", "What's my favorite cake?", "What is Peter's favorite cake?", "lemon"),
        ("Peter", "Do I drink coffee?", "Does Peter drink coffee?", r"^No\b"),
    ],
)
def test_the_answer_is_that_to_the_question_by_name(house, asker, question, by_name, expected):
    answer = house.ask(question, asker=asker).answer
    assert answer == house.ask(by_name).answer
    assert re.search(expected, str(answer), re.I)
