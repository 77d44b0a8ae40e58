import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seenit import Memory, UsageError
from seenit.recall.view import Filters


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
        "Nora typed ‹speaker> twice.",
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


def tell(memory, *turns, **fields):
    """Turns of (time in March 2026, speaker, text), each with its text as its ref."""
    items = ({"at": f"2026-03-{at}", "speaker": who, "text": text, "ref": text} for at, who, text in turns)
    memory.remember((item | fields for item in items), facts=False)


def scores(hits):
    return [(hit.ref, hit.score) for hit in hits]


def period(memory, text, **filters):
    found = memory._searcher.period(memory._view(Filters(**filters)), text)
    return found and found.words


@pytest.fixture
def meals(memory):
    tell(
        memory,
        ("07T19:00", "Ben", "We ate soup."),
        ("10T19:00", "Nora", "We ate rice."),
        ("14T19:00", "Nora", "We ate fish."),
        ("24T19:00", "Nora", "We ate eggs."),
    )
    return memory


@pytest.mark.parametrize("deep", [False, True])
@pytest.mark.parametrize(
    ("when", "dish"), [("on 10 March 2026", "rice"), ("on Saturday", "fish"), ("on Tuesday evening", "eggs")]
)
def test_a_date_in_the_query_favours_what_was_said_then(meals, when, dish, deep):
    assert refs(meals.search(f"What was it we ate {when}?", 1, deep=deep)) == [f"We ate {dish}."]


def test_what_was_said_soon_after_a_date_comes_next_unless_the_query_looks_back(meals):
    assert refs(meals.search("we ate on 2026-03-18", 1)) == ["We ate eggs."]
    assert refs(meals.search("we ate before 2026-03-18", 1)) == ["We ate fish."]


@pytest.mark.parametrize(("day", "word"), [(20, "yesterday"), (22, "tomorrow"), (26, "Thursday")])
def test_a_memory_that_speaks_of_the_date_is_favoured(memory, day, word):
    tell(
        memory,
        ("21T08:00", "Ben", "Dentist tomorrow."),
        ("21T10:00", "Ben", "Dentist yesterday."),
        ("21T12:00", "Ben", "Dentist Thursday."),
        ("21T14:00", "Ben", "The bus was late."),
    )
    assert refs(memory.search(f"dentist 2026-03-{day}", 1)) == [f"Dentist {word}."]


def test_the_reranker_reads_a_reply_after_its_question(house):
    plain, deep = ({hit.ref: hit.score for hit in house.search("ladder", deep=deep)} for deep in (False, True))
    assert deep[3] - plain[3] > deep[4] - plain[4]


def test_a_date_that_recurs_is_the_latest_with_anything_in_view(meals):
    assert period(meals, "on Saturday") == "on Saturday 14 March 2026"
    assert period(meals, "on Saturday", person="Ben") == "on Saturday 7 March 2026"
    assert period(meals, "on Saturday", before="2026-03-14T12:00") == "on Saturday 7 March 2026"
    assert period(meals, "in March", before="2031-01-01") == "in March 2026"
    assert period(meals, "on Friday", before="2026-03-28") == "on Friday 27 March 2026"
    assert period(meals, "yesterday", before="2026-03-20") == "on Thursday 19 March 2026"
    assert period(meals, "what we ate") is None


@pytest.mark.parametrize("deep", [False, True])
def test_nothing_later_than_before_changes_a_score(house, deep):
    def search():
        return scores(house.search("Where did Ben put the ladder on Friday?", before="2026-03-06T08:02", deep=deep))

    earlier = search()
    tell(house, ("06T08:02", "Ben", "I put the ladder there?"), ("06T08:03", "Nora", "Ladder " * 50), source="friday")
    assert search() == earlier


def test_one_label_for_all_conversations_ranks_as_a_label_for_each_does(house, tmp_path, configure):
    with Memory(tmp_path / "one.db", config=configure()) as one:
        names = {person.id: person.name for person in house.people()}
        turns = [{"text": h.text, "speaker": names[h.speaker], "at": h.at, "ref": h.ref} for h in house.timeline()]
        one.remember(turns, facts=False)
        for query in ("ladder", "black tea", "the late bus"):
            assert scores(one.search(query)) == scores(house.search(query))


def test_what_is_said_of_a_person_counts_as_theirs_but_not_what_is_said_to_them(memory):
    tell(
        memory,
        ("02T08:00", "Ben", "Good morning."),
        ("03T08:00", "Nora", "Thanks, Ben. My keys are in the hall."),
        ("04T08:00", "Nora", "I saw Ben's keys out in the red car."),
    )
    assert memory.search("Where are the keys of Ben?")[0].text.startswith("I saw")


def test_a_filter_by_person_still_finds_their_reply_to_someone_else(house):
    assert refs(house.search("ladder", 1, person="Nora")) == [3]
