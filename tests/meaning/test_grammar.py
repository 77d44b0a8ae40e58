import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenit.meaning.grammar import FIRST_PERSON, is_in_the_past, quotation, sentences, third_person, without_filler


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("I'm late and I've lost my keys.", "Nora is late and Nora has lost Nora's keys."),
        ("I really don't fly.", "Nora really doesn't fly."),
        ("I fly, I teach and I need tea.", "Nora flies, Nora teaches and Nora needs tea."),
        ("I went home, so I can't come.", "Nora went home, so Nora can't come."),
        ("Tom and I live here.", "Tom and Nora live here."),
        ("Can I help?", "Can Nora help?"),
        ("We're in Italy. It is ours.", "Nora and others are in Italy. It is Nora's."),
    ],
)
def test_the_first_person_becomes_a_name(said, told):
    assert third_person(said, "Nora") == told


@given(
    st.lists(st.sampled_from(["I", "my", "me", "I'm", "I'd", "never", "keep", "It", "and", "mine", ","]), max_size=9)
)
def test_no_first_person_is_left(words):
    assert not FIRST_PERSON.search(third_person(" ".join(words), r"N\1"))


@given(st.text('ab .?!"\n', max_size=40))
def test_sentences_lose_no_word(text):
    assert "".join(sentences(text)).replace('"', "").replace(" ", "") == "".join(text.replace('"', "").split())


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Oh, and I keep bees, by the way.", "I keep bees."),
        ("Missed the train.", "I missed the train."),
        ("Put the milk away.", "Put the milk away."),
        ("Tea, coffee and milk are free.", "Tea, coffee and milk are free."),
        ("Tom, my brother, is ill.", "Tom, my brother, is ill."),
        ("After lunch, I slept.", "After lunch, I slept."),
    ],
)
def test_only_filler_is_cut(said, kept):
    assert without_filler(said) == kept


def test_an_i_inside_reported_speech_is_someone_elses():
    assert quotation("She told me, I am leaving.") and quotation('The sign says "I bite".')
    assert quotation("I said I would come.") is None
    assert quotation("My doctor says my heart is fine.") is None


def test_tense_is_that_of_the_first_verb_that_has_one():
    tenses = map(is_in_the_past, ["I swam and will again.", "I'll swim as I did.", "I am swimming.", "I swim."])
    assert list(tenses) == [True, False, False, None]
