"""Joins a column of dates to the column of times of day beside it."""

import datetime as dt
import re
from typing import Any

from stream.archives.blocks import cell_text
from stream.refusals import Refused
from stream.times import BLANKS, DIGITS, AmbiguousDate, read_time

_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))?)? ?(?:([ap])\.? ?m\b\.?)?((?:[ +Z-].*)?)", re.I)
_HAS_ITS_CLOCK = re.compile(r":|\d{9}|\d ?[ap]\.?m\b", re.I)
# An .xls file holds a time of day as a time on its calendar's first day, in this year or before.
_LAST_EPOCH_YEAR = 1904


def clock_of(cell: Any) -> str | None:
    """A time of day, such as `9.30 PM` or `9 pm`, as `read_time` takes it after a date."""
    if isinstance(cell, dt.datetime) and cell.year <= _LAST_EPOCH_YEAR:
        cell = cell.time()
    match = None if isinstance(cell, float) else _CLOCK.fullmatch(str(cell).translate(DIGITS).strip())
    if match is None or not (match[2] or match[4]) or re.match(r"\d\d?\.\d\d\.\d{4}", match[0]):
        return None
    hour, minute, second, half, zone = match.groups()
    return f"{hour:0>2}:{minute or '00'}:{second or '00'}{f' {half.upper()}M' if half else ''}{zone}"


def with_clock(date: Any, cell: Any) -> Any:
    """What `read_time` should read, or a `Refused` if the time of day would be lost."""
    if isinstance(date, dt.datetime) and date.time() == dt.time():
        date = date.date()
    day = cell_text(date).strip()
    if day.lower() in BLANKS or _HAS_ITS_CLOCK.search(day) or cell_text(cell).strip().lower() in BLANKS:
        return date
    if clock := clock_of(cell):
        return f"{day} {clock}"
    try:
        return cell if read_time(cell) else date  # a whole time needs no date
    except AmbiguousDate:
        return cell
    except Refused:
        return Refused("bad_time", "The time of day cannot be read. Write it like 21:30 or 9:30 PM, or leave it blank.")
