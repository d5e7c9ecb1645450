"""Completes a day that is named in part. A tense is 1 for what is to come, -1 for what has begun, and 0 for either."""

import datetime as dt
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

EARLIEST_YEAR = 1900
Calendar = Callable[[int, int, int], dt.date]


class Day(NamedTuple):
    date: dt.date
    at: int | None  # where it stands among the time words
    fixed: bool  # whether it is the same day in any tense
    replaces: bool = False  # whether it is given in place of another


def in_month(day: int, shifts: tuple[int, ...], today: dt.date, tense: int) -> Day | None:
    months = (divmod(today.year * 12 + today.month - 1 + shift, 12) for shift in shifts)
    dates = filter(None, [_valid(dt.date, year, month + 1, day) for year, month in months])
    date = min(dates, key=lambda date: _distance(date, today, tense, 30), default=None)
    return Day(date, None, len(shifts) == 1) if date else None


@lru_cache(maxsize=1 << 10)  # a feed names the same few days again and again
def dated(calendar: Calendar, year: int, month: int, day: int, today: dt.date | None, tense: int) -> Day | None:
    """A date without its year is the closest one, leaning to the tense."""
    if 0 < year < EARLIEST_YEAR:
        return None
    if year or today is None:
        date = _valid(calendar, year, month, day)
    else:
        dates = filter(None, [_valid(calendar, today.year + shift, month, day) for shift in (-2, -1, 0, 1)])
        date = min(dates, key=lambda date: _distance(date, today, tense, 200), default=None)
    return Day(date, None, True) if date else None


def _valid(calendar: Calendar, year: int, month: int, day: int) -> dt.date | None:
    try:
        return calendar(year, month, day)
    except ValueError:
        return None


def _distance(date: dt.date, today: dt.date, tense: int, cost_of_wrong_side: int) -> int:
    days = (date - today).days
    return abs(days) + (cost_of_wrong_side if days * tense < 0 else 0)


def next_weekday(start: dt.date, weekday: int, tense: int) -> dt.date:
    """The first such weekday from `start`, which counts, going forward or back."""
    return start + dt.timedelta(tense * ((weekday - start.isoweekday()) * tense % 7))


def nearest_weekday(around: dt.date, like: dt.date) -> dt.date:
    return around + dt.timedelta(((like - around).days + 3) % 7 - 3)
