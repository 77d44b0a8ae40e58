import pytest

from seenit.evaluate.benchmark import Question
from seenit.evaluate.choosing import chosen

QUESTION = Question("1", "Which coat?", "dark red", choices=("a green one", "red", "dark red"))


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("B", "red"),
        ("(C)", "dark red"),
        ("**B.** Because of the light", "red"),
        ("The best answer is: C", "dark red"),
        ("It was dark red.", "dark red"),
        ("A green one", "a green one"),
        ("A man in red", "red"),
        ("The answer is A man's coat", None),
        ("A green one, or red", None),
        ("F", None),
        ("I don't know", None),
    ],
)
def test_an_option_is_given_by_its_letter_or_its_words(answer, meant):
    assert chosen(QUESTION, answer) == meant
