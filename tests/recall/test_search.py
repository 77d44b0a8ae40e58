import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seenit import Memory, UsageError


@pytest.fixture
def house(memory):
    turns = [
        ("Nora", "I like green tea.", "monday", "2026-03-02T08:00"),
        ("Ben", "I like black tea.", "monday", "2026-03-02T08:01"),
        ("Ben", "Where is the ladder?", "friday", "2026-03-06T08:00"),
        ("Nora", "Behind the shed.", "friday", "2026-03-06T08:01"),
        ("Will", "The bus was late.", "sunday", "2026-03-08T08:00"),
    ]
    items = (dict(zip(("speaker", "text", "source", "at"), turn, strict=True), ref=i) for i, turn in enumerate(turns))
    memory.remember(items, facts=False)
    return memory


def refs(hits):
    return [hit.ref for hit in hits]


@pytest.mark.parametrize("deep", [False, True])
def test_a_name_in_the_query_favours_that_person(house, deep):
    assert refs(house.search("which tea does Ben like", 1, deep=deep)) == [1]
    assert refs(house.search("which tea does nora like", 1, deep=deep)) == [0]


def test_a_common_word_is_not_taken_for_a_name(house):
    assert house.search("What will we drink, tea?")[0].ref in (0, 1)


def test_a_reply_is_found_through_its_question(house):
    assert refs(house.search("ladder", 2)) == [2, 3]


def test_filters_apply_before_the_cut(house):
    assert refs(house.search("tea", 1, person="will")) == [4]
    assert set(refs(house.search("tea", source="friday"))) == {2, 3}
    assert refs(house.timeline(after="2026-03-02T08:01", before="2026-03-06T08:01")) == [1, 2]


@pytest.mark.parametrize(
    "wrong", [{"person": "Zed"}, {"person": 99}, {"source": "tuesday"}, {"after": "whenever"}, {"k": 0}]
)
def test_a_filter_that_names_nothing_is_a_wrong_call(house, wrong):
    with pytest.raises(UsageError):
        house.search("tea", **wrong)


def test_a_source_is_known_by_its_path_its_folder_or_its_name(memory, chat, monkeypatch):
    memory.watch(chat)
    everything = memory.timeline()
    assert (
        memory.timeline(source=chat)
        == memory.timeline(source=chat.parent)
        == memory.timeline(source="chat.mp4")
        == everything
    )


def test_clips_come_whole_and_in_order(house):
    assert refs(house.search("ladder", 1, clips=True)) == [2, 3]
    assert refs(house.search("ladder", 1, clips=True, before="2026-03-06T08:01")) == [2]


@pytest.mark.parametrize("word", ["停滞", "停滯", "交易", "滞"])
def test_a_chinese_word_is_found_in_either_script(house, word):
    house.remember(
        [{"text": text, "ref": text} for text in ("今天天气很好", "甚至出現交易幾乎停滯的情況")], facts=False
    )
    assert house.search(word)[0].text.startswith("甚至")


def test_a_repeated_fact_takes_one_place(memory):
    memory.remember([{"text": "I keep bees.", "speaker": "Nora"}] * 5)
    assert [hit.kind for hit in memory.search("bees", 20)].count("semantic") == 1


def test_a_reader_sees_what_another_writer_adds_and_removes(house, configure, tmp_path):
    house.search("tea")
    with Memory(config=configure()) as writer:
        for text in ("The walrus is asleep.", "The walrus woke up."):
            (tmp_path / "a.jsonl").write_text(f'{{"text": "{text}", "speaker": "Zed"}}')
            writer.watch(tmp_path / "a.jsonl", redo=True, senses="speech")
            assert [hit.text for hit in house.search("walrus") if "walrus" in hit.text] == [text]
            assert "Zed" in [person.name for person in house.people()]


def test_heard_text_is_never_taken_for_a_placeholder(memory):
    memory.remember([{"text": "I typed <speaker> twice.", "speaker": "Nora"}])
    assert {hit.text for hit in memory.search("typed")} == {
        "I typed <speaker> twice.",
        "Nora does typed ‹speaker> twice.",
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(['"', "'", "*", "(", "NEAR", " OR ", "-", ":", "^", "\0", "%", "tea", "茶"])
        | st.text(max_size=3)
    )
)
def test_any_query_stays_text(house, pieces):
    assert len(house.search("".join([*pieces, " tea"]))) == 5
