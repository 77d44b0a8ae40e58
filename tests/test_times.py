from datetime import UTC, date, datetime, timedelta

import pytest

from seenit import UsageError
from seenit.times import clock, local_time, parse_time


@pytest.mark.parametrize(
    "written", ["2026-03-14T08:00:00", " 2026-03-14 08:00", "14 March 2026 8am", "3/14/2026 8:00", "14.03.2026 08:00"]
)
def test_a_time_without_a_zone_is_local(written):
    assert parse_time(written) == datetime(2026, 3, 14, 8).astimezone().timestamp()


def test_a_zone_is_kept():
    assert local_time(parse_time("2026-03-02T08:00:00+02:00")) == datetime(2026, 3, 2, 6, tzinfo=UTC)


def test_a_day_means_its_start():
    yesterday = datetime.now().astimezone().date() - timedelta(days=1)
    assert parse_time("yesterday") == parse_time(yesterday) == parse_time(yesterday.isoformat())
    assert local_time(parse_time(date(2026, 3, 2))).hour == 0


@pytest.mark.parametrize(
    ("written", "cause"), [("01/02/2024", "day or the month"), ("banana", "not a time"), ("5", "not a time")]
)
def test_an_unclear_time_is_refused(written, cause):
    with pytest.raises(UsageError, match=cause):
        parse_time(written)


def test_offsets_read_as_in_a_player():
    assert [clock(seconds) for seconds in (5.9, 65, 3723)] == ["0:05", "1:05", "1:02:03"]
