"""Time words, and the two calendars that they name days in."""

import datetime as dt
import re
from calendar import isleap
from collections.abc import Iterator
from typing import NamedTuple

from lexicons.files import OwnLexicons, read_rows, spellings

_NONE, _MONTH, _CLOCK = "", r"[1-9]|1[0-2]", r"([01]\d|2[0-3]):[0-5]\d"
_DAY = r"(0?[1-9]|[12]\d|3[01])"
# Each kind's letter in the date grammar, and the values that it may have.
KINDS = {
    "day": ("D", r"-?\d"),
    "either": ("K", r"\d"),
    "now": ("Z", _NONE),
    "direction": ("G", "-?1"),
    "weekday": ("W", "[1-7]"),
    "month": ("M", _MONTH),
    "bengali-month": ("B", _MONTH),
    "other-month": ("X", _NONE),
    "this-month": ("V", "0|-?1"),
    "holiday": ("H", rf"(0[1-9]|1[0-2])-{_DAY}"),
    "number": ("n", _DAY),
    "ordinal": ("o", _DAY),
    "suffix": ("s", _NONE),
    "date-word": ("T", _NONE),
    "days": ("d", _NONE),
    "hours": ("u", _NONE),
    "later": ("L", "-?1"),
    "running": ("g", _NONE),
    "range": ("r", _NONE),
    "until": ("U", _NONE),
    "deadline": ("E", _NONE),
    "instead": ("I", _NONE),
    "occasion": ("O", _NONE),
    "aside": ("A", _NONE),
    "daypart": ("P", r"1?\d|2[0-3]"),
    "hour": ("h", r"\d{2,3}"),
    "fraction": ("f", r"-?[1-5]\d"),
    "oclock": ("c", _NONE),
    "meridiem": ("m", "0|12"),
    "prayer": ("p", _CLOCK),
    "friday-prayer": ("j", _CLOCK),
    "after-prayer": ("b", _NONE),
    "prayers": ("q", _NONE),
    "nothing": ("x", _NONE),
}
_MARKS = ".,:/-।!?"


class TimeWord(NamedTuple):
    """`value` is a whole number. One written with two parts, as 16:45 or 12-16 is, is read as 1645 or 1216."""

    code: str
    value: int


def read_time_words(own: OwnLexicons) -> Iterator[tuple[str, TimeWord]]:
    for row in read_rows("times.tsv", "kind value spellings", 1, own):
        kind, value, listed = row.fields
        if kind not in KINDS:
            raise row.error(f"the kind must be one of {', '.join(KINDS)}, not {kind!r}")
        code, allowed = KINDS[kind]
        if not listed or not re.fullmatch(allowed, value):
            raise row.error(f"a {kind} needs its spellings, and a value like those of the bundled {kind} rows")
        word = TimeWord(code, int(value[:1] + value[1:].replace(":", "").replace("-", "") or 0))
        yield from ((spelling, word) for spelling in spellings("", listed)[1:])
    yield from ((mark, TimeWord(mark, 0)) for mark in _MARKS)


def read_digits(digits: str) -> TimeWord:
    """N is one or two digits, Y a year and x any other number."""
    if len(digits) <= 2:
        return TimeWord("N", int(digits))
    return TimeWord("Y", int(digits)) if len(digits) == 4 and "1400" <= digits < "2200" else TimeWord("x", 0)


def bengali_date(year: int, month: int, day: int) -> dt.date:
    """A day of the Bengali year that begins in April of `year`, by Bangladesh's calendar as revised in 2019."""
    lengths = [31] * 6 + [30] * 4 + [29 + isleap(year + 1), 30]
    if not 1 <= day <= lengths[month - 1]:
        raise ValueError("The month has no such day.")
    return dt.date(year, 4, 14) + dt.timedelta(sum(lengths[: month - 1]) + day - 1)
