import contextlib
import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream.refusals import Refused
from stream.times import AmbiguousDate, read_time

INSTANT = dt.datetime(2026, 3, 25, 15, 40, tzinfo=dt.UTC)


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-03-25T15:40:00Z", "2026-03-25T15:40:00+0000", "2026-03-25 21:40", " 2026-03-25T21:40:00+06:00 "),
        *("2026-03-25 11:40:00 EDT", "2026-03-25 10:40:00 EST", "2026-03-25 21:40:00 +06", "2026-03-25 15:40:00 UTC"),
        *("25/03/2026 21:40", "3/25/2026 9:40 PM", "3/25/26, 9:40\u202fPM", "25.03.2026 21:40:00", "2026/3/25 21:40"),
        *("25 Mar 2026 21:40", "March 25, 2026 at 9:40 PM", "25-Mar-26 21:40", "Wed Mar 25 15:40:00 +0000 2026"),
        *("Wed, 25 Mar 2026 15:40:00 GMT", "Wed Mar 25 2026 21:40:00 GMT+0600 (Bangladesh Standard Time)"),
        *("2026-03-25 21:40 GMT+6", "২৫/০৩/২০২৬ ২১:৪০", "২৫ মার্চ ২০২৬, ২১:৪০", "20260325214000"),
        *("25/03/2026 21.40", "25 March 2026, 21.40.00", "2026-03-25 21-40-00", "202603252140", "1.7744532e+09"),
        "বুধবার, ২৫শে মার্চ ২০২৬, ০৯:৪০ পিএম",
        *(1774453200, "1774453200", 1774453200000, "1774453200.0", 1774453200 * 10**9, 46106.90277778),
        dt.datetime(2026, 3, 25, 21, 40),
    ],
)
def test_every_spelling_gives_the_same_instant(spelling):
    assert read_time(spelling).isoformat() == INSTANT.isoformat()


@pytest.mark.parametrize("blank", [None, "", " ", "undefined", "N/A", float("nan")])
def test_a_blank_is_no_time(blank):
    assert read_time(blank) is None


@pytest.mark.parametrize(
    "unreadable",
    [
        *("yesterday", "25 March", "March 2026", "21:40", "2026", "2026-03", "2026-25-03", "2026-13-01 9:40 PM"),
        "1.77445E+12",
        *("2026-03-25 21:40 BST", "31/02/2026", "0001-01-01T00:00:00Z", "25 March 10:30", 12, -5, 1e400, True, []),
    ],
)
def test_what_would_need_a_guess_is_refused(unreadable):
    with pytest.raises(Refused) as refusal:
        read_time(unreadable)
    assert refusal.value.reason == "bad_time"


def test_a_date_that_reads_two_ways_needs_an_order():
    with pytest.raises(AmbiguousDate):
        read_time("03/04/2026")
    assert read_time("03/04/2026", dt.UTC, "day-first").month == 4
    assert read_time("03/04/2026", dt.UTC, "month-first").month == 3


PARTS = st.sampled_from([*"0129-/.:+ TZe", "12", "2026", "Mar", "PM", "GMT", "মে", "৫", "²", "٣"])


@given(st.text() | st.lists(PARTS).map("".join) | st.integers() | st.floats())
def test_anything_is_a_time_in_utc_or_is_refused(value):
    with contextlib.suppress(Refused):
        time = read_time(value)
        assert time is None or time.tzinfo is dt.UTC
