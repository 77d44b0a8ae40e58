import pytest

from seenit import UsageError


@pytest.fixture
def family(memory):
    items = [("Nora", "I keep bees."), ("Ben", "Nora is my sister."), ("Tom", "I like tea.")]
    memory.remember({"speaker": who, "text": text, "at": f"2026-03-0{day}"} for day, (who, text) in enumerate(items, 1))
    return memory


def test_a_relation_is_what_two_people_share(family):
    found = family.use("relation", "Nora and Ben")
    assert found[0].text == "Nora is my sister."
    assert not any("bees" in hit.text for hit in found)
    assert family.use("relation", ", ".join(map(str, found[0].people))) == found
    assert family.use("relation", "Nora and Tom") == []


def test_a_profile_holds_no_relation_from_outside_its_filters(family):
    assert any("sister" in hit.text for hit in family.use("profile", "Nora"))
    assert family.use("profile", "Nora", after="2026-03-03") == []


@pytest.mark.parametrize(
    ("tool", "query", "said"),
    [("relation", "Nora", "two people"), ("relation", "Nora and Zed", "Zed"), ("look", "a cup", "there is no tool")],
)
def test_a_wrong_call_is_an_error(family, tool, query, said):
    with pytest.raises(UsageError, match=said):
        family.use(tool, query)
