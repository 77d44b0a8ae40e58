from datetime import datetime, timedelta
from itertools import product

from seenit import Memory, Summary
from seenit.meaning.substance import MOST_QUOTED
from seenit.recall.cuts import MOST_CHAPTERS
from seenit.recall.highlights import MOST_HIGHLIGHTS
from tests import scripted

MONDAY = datetime(2026, 1, 5, 8).astimezone()
WORDS = ["".join(letters) for letters in product("bdfgklmp", "aiou", "rntv", "aou", "xz")]


def said(texts, at=MONDAY, step=10, speaker="Nora"):
    return [{"text": t, "speaker": speaker, "at": at + timedelta(seconds=step * i)} for i, t in enumerate(texts)]


def told(summary):
    return [hit.text for chapter in summary.chapters for hit in chapter.highlights]


def test_an_empty_memory_has_no_summary(memory):
    assert memory.summary() == Summary(None, [])


def test_a_short_talk_keeps_its_points_and_drops_small_talk_and_repeats(memory):
    points = ["The boiler is broken.", "A plumber comes on Friday.", "I am pregnant.", "The boiler is not broken."]
    chatter = ["Good morning, Nora!", "How are you?", "Lovely weather today.", "The boiler is still broken.", "Thanks."]
    memory.remember(
        said([*points, *chatter]) + said(["I am pregnant."], MONDAY.replace(minute=5), speaker="Ida"), facts=False
    )
    summary = memory.summary()
    assert sorted(text.replace("still ", "") for text in told(summary)) == sorted([*points, "I am pregnant."])
    assert summary.text.splitlines()[0].startswith("Mon 5 Jan 2026 08:00–08:05, with Nora and Ida: Boiler")
    assert 'Nora said: "A plumber comes on Friday." (notes, 08:00)' in summary.text


def test_small_talk_is_told_when_there_is_nothing_else(memory):
    memory.remember(said(["Hello!", "Good morning to you."]), facts=False)
    summary = memory.summary()
    assert (summary.chapters[0].title, told(summary)) == ("Small talk", ["Hello!", "Good morning to you."])


def test_a_fact_stands_for_the_event_that_it_cites_and_has_todays_name(memory, chat):
    memory.watch(chat)
    memory.name("Nora", "Eleanor")
    summary = memory.summary()
    assert "Eleanor keeps bees on the roof." in told(summary)
    assert "I keep bees on the roof." not in told(summary)
    assert summary.chapters[0].sources == [str(chat)]


def test_chapters_end_at_days_and_long_gaps(memory):
    for hours, text in ((0, "The boiler leaks."), (5, "Soup is for lunch."), (24, "The train was late.")):
        memory.remember(said([text, "Okay."], MONDAY + timedelta(hours=hours)), facts=False)
    chapters = memory.summary().chapters
    assert [(chapter.at.day, chapter.at.hour, chapter.events) for chapter in chapters] == [
        (5, 8, 2),
        (5, 13, 2),
        (6, 8, 2),
    ]


def test_a_long_stretch_is_cut_where_the_topic_shifts(memory):
    topics = ["The budget for the quarter has"] * 35 + ["Our garden hedge grows beside"] * 60
    memory.remember(said(f"{topic} {word}." for topic, word in zip(topics, WORDS, strict=False)), facts=False)
    first, second = memory.summary().chapters
    assert (first.events, second.events) == (35, 60)
    assert "budget" in first.title.lower() and "garden hedge" in second.title.lower()


def test_many_days_are_covered_evenly_within_the_bounds(memory):
    memory.remember(
        said((f"We bought a {word}." for word in WORDS[:288]), step=4 * 3600, at=MONDAY.replace(hour=1)), facts=False
    )
    chapters = memory.summary().chapters
    assert [len(chapter.highlights) for chapter in chapters] == [MOST_HIGHLIGHTS // MOST_CHAPTERS] * MOST_CHAPTERS
    assert [chapter.events for chapter in chapters] == [24] * MOST_CHAPTERS
    assert all(chapter.at <= hit.at <= chapter.until for chapter in chapters for hit in chapter.highlights)


def test_nothing_later_than_before_shows(memory):
    memory.remember(said(["I keep bees on the roof.", "The boiler leaks."]))
    earlier = memory.summary()
    memory.remember(said(["I sold the bees.", "The boiler leaks."], MONDAY + timedelta(days=1), speaker="Ben"))
    assert memory.summary(before="2026-01-06") == earlier
    assert memory.summary(person="Ben") == memory.summary(after="2026-01-06")


def test_a_long_text_is_cut_to_what_says_most(memory):
    point = "The survey found dry rot in the cellar beams."
    memory.remember(
        [{"text": f"{'Hello there, how are you? ' * 20}{point} Bye!"}, {"text": "word " * 5000}], facts=False
    )
    short, endless = told(memory.summary())
    assert short == f"… {point} …"
    assert len(endless) <= MOST_QUOTED + 2


def test_it_needs_no_model_and_takes_vectors_of_two(memory, configure):
    memory.remember(said(["The boiler leaks."]), facts=False)
    with Memory(config=configure(text=f'model = "{scripted.__name__}:WiderBagOfWords"')) as wider:
        wider.remember(said(["锅炉漏水了。"], MONDAY.replace(minute=1)), facts=False)
    with Memory(config=configure(text='model = "no.such:Model"')) as bare:
        assert told(bare.summary()) == ["The boiler leaks.", "锅炉漏水了。"]
