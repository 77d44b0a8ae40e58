# ruff: noqa: DTZ001
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import pytest

import seenit
from seenit.dates import periods

NOW = datetime(2026, 3, 4, 15).timestamp()  # A Wednesday.
MEANINGS = {
    "yesterday": "on Tuesday 3 March 2026",
    "today": "on Wednesday 4 March 2026",
    "tonight": "on the night of Wednesday 4 March 2026",
    "tomorrow morning": "on the morning of Thursday 5 March 2026",
    "last night": "on the night of Tuesday 3 March 2026",
    "this afternoon": "on the afternoon of Wednesday 4 March 2026",
    "the day before yesterday": "on Monday 2 March 2026",
    "the day after tomorrow": "on Friday 6 March 2026",
    "on|Wednesday": "on Wednesday 4 March 2026",
    "on|Thursday": "on Thursday 26 February 2026",
    "on|Tuesday evening": "on the evening of Tuesday 3 March 2026",
    "last Wednesday": "on Wednesday 25 February 2026",
    "this Friday": "on Friday 6 March 2026",
    "next Wednesday": "on Wednesday 11 March 2026",
    "on|Friday next week": "on Friday 13 March 2026",
    "last week": "in the week of 23 February 2026",
    "this week": "in the week of 2 March 2026",
    "last weekend": "on the weekend of 28 February 2026",
    "this weekend": "on the weekend of 7 March 2026",
    "over|the weekend": "on the weekend of 28 February 2026",
    "next month": "in April 2026",
    "last year": "in 2025",
    "3 days ago": "on Sunday 1 March 2026",
    "a couple of days ago": "on Monday 2 March 2026",
    "twenty-one days ago": "on Wednesday 11 February 2026",
    "two weeks ago": "in the week of 16 February 2026",
    "a year ago": "in 2025",
    "in|three days": "on Saturday 7 March 2026",
    "in|2 weeks' time": "in the week of 16 March 2026",
    "on|3 March": "on Tuesday 3 March 2026",
    "on|4 March": "on Wednesday 4 March 2026",
    "on|March 5th": "on Wednesday 5 March 2025",
    "on|the third of March": "on Tuesday 3 March 2026",
    "on|the twenty-first of May": "on Wednesday 21 May 2025",
    "on|7 May, 2023": "on Sunday 7 May 2023",
    "on|Sept. 13, 2023": "on Wednesday 13 September 2023",
    "on|2023-05-07": "on Sunday 7 May 2023",
    "in|May 2023": "in May 2023",
    "in|March": "in March 2026",
    "in|May": "in May 2025",
    "last March": "in March 2025",
    "next March": "in March 2027",
    "in|June last year": "in June 2025",
    "in|2022": "in 2022",
    "in|the first week of May": "in the week of 1 May 2025",
    "on|the last weekend of August 2023": "on the weekend of 26 August 2023",
}


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(("marked", "words"), MEANINGS.items())
def test_a_phrase_is_found_without_its_preposition_and_resolved(marked, words, case):
    text = case(f"We met {marked.replace('|', ' ')}, I think.")
    (period,) = periods(text, NOW)
    assert (text[period.start : period.end], period.words) == (case(marked.split("|")[-1]), words)


@pytest.mark.parametrize("words", sorted(set(MEANINGS.values()) - {"in the week of 1 May 2025"}))
def test_the_absolute_wording_means_the_same_years_later(words):
    (period,) = periods(words, NOW + 1e8)
    assert (period.words, period.relative, period.recurs) == (words, False, None)


@pytest.mark.parametrize(
    "text",
    [
        "I swim on Tuesdays and every Monday and Thursday.",
        "This may take a second, and the 3 may be wrong.",
        "May I sit? April sat with June in May's room.",
        "A gift from June. I gave April 3 apples.",
        "They march now, for two weeks.",
        "It was our last night there, and the next week was dull.",
        "It comes in 2000 pieces, to room 2021.",
        "It is due on 31 February 2023, or 2023-13-45, or 45 March.",
        "",
    ],
)
def test_what_only_looks_like_a_date_is_not_one(text):
    assert periods(text, NOW) == []


def test_in_the_future_a_bare_name_is_the_coming_one():
    found = periods("On Tuesday, on Wednesday, in January, in March, on 4 March or last Friday", NOW, future=True)
    assert [period.words for period in found] == [
        "on Tuesday 10 March 2026",
        "on Wednesday 4 March 2026",
        "in January 2027",
        "in March 2026",
        "on Wednesday 4 March 2026",
        "on Friday 27 February 2026",
    ]


def test_a_period_says_whether_it_could_be_an_earlier_one():
    found = periods("On Saturday, last Tuesday, in March, on 3 March, yesterday, next Monday, in May 2023", NOW)
    assert [period.recurs for period in found] == ["week", "week", "year", "year", None, None, None]
    assert [period.relative for period in found] == [True] * 6 + [False]


def test_a_day_runs_from_one_local_midnight_to_the_next(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
        time.tzset()
        (period,) = periods("yesterday", datetime(2026, 3, 30, 9).timestamp())
    time.tzset()
    assert period.before - period.after == 23 * 3600


def test_text_with_no_date_does_not_import_the_parser():
    code = (
        "import sys, seenit.dates as d; d.periods('You may sit for a week', 0); assert 'dateparser' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(seenit.__file__).parent.parent)
