"""A post's time, however it is spelt, as an instant in UTC. What could mean two instants is refused."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import Literal

import msgspec

from detectors.records import DHAKA
from stream.refusals import Refused

DateOrder = Literal["day-first", "month-first"]

# The first and last year are left out, so that moving a time to another zone or week cannot overflow.
YEARS = range(dt.MINYEAR + 1, dt.MAXYEAR)
BLANKS = frozenset(("", "-", "undefined", "null", "none", "nan", "nat", "na", "n/a", "\\n"))
_LONGEST = 100
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_SPREADSHEET_EPOCH = dt.datetime(1899, 12, 30)
DIGITS = str.maketrans("০১২৩৪৫৬৭৮৯\u00a0\u202f", "0123456789  ")
# A spreadsheet's 1.77258E+12 has lost hours, so it is no number here.
_NUMBER = re.compile(r"\d+(\.\d*)?|\d\.\d{7,}e\+?\d+", re.IGNORECASE)
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)(?![\d:]),?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d),?")
# In "GMT+6" people mean six hours ahead, and dateutil reads six behind. JavaScript adds the zone's name in brackets.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=\d{4}) \([A-Za-z ]+\)$")
# Parsers take 21.30 for a fraction of an hour or second, and 21-30-00 for an offset.
_CLOCK_WITHOUT_COLONS = re.compile(r"(?<=[ T])(\d\d?)([-.])(\d\d)(?:\2(\d\d))?(?![\d.:])")
# BST, IST and CST are missing because each names several zones.
_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "BDT": 6, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_BENGALI_MONTHS = re.compile(r"(?:(জানু)|(ফেব)|(মার্চ)|(এপ্রি)|(মে)|(জুন)|(জুলা)|(আগ)|(সেপ)|(অক্টো)|(নভে)|(ডিসে))[ঀ-৿]*")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_BENGALI_HALVES = re.compile("(এএম|পূর্বাহ্[ণন])|পিএম|অপরাহ্[ণন]")
_BENGALI_FILLERS = re.compile(r"[ঀ-৿]+বার,? ?|(?<=\d)(?:শে|ই|লা|রা|ঠা)")  # weekdays, and the endings of ২৫শে and ১লা


class AmbiguousDate(Refused):
    def __init__(self) -> None:
        super().__init__("bad_time", "The date could be day-first or month-first. Write it as YYYY-MM-DD.")


def read_time(value: object, zone: dt.tzinfo = DHAKA, order: DateOrder | None = None) -> dt.datetime | None:
    """A time with no zone is in `zone`. A blank gives None, and anything unreadable raises `Refused`."""
    try:
        time = _parse(value, order)
        if time is None:
            return None
        if time.year in YEARS:
            return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(dt.UTC)
    except (ValueError, ArithmeticError):
        pass
    raise Refused("bad_time", "The time cannot be read. Write it like 2026-03-12T21:40:00+06:00, or as Unix seconds.")


def order_shown(column: Iterable[object]) -> DateOrder | None:
    """The order that a date such as 25/03/2026 proves for its column."""
    for value in column:
        match = _YEAR_LAST.match(value.translate(DIGITS)) if isinstance(value, str) else None
        if match and (int(match[1]) > 12) != (int(match[3]) > 12):
            return "day-first" if int(match[1]) > 12 else "month-first"
    return None


def _parse(value: object, order: DateOrder | None) -> dt.datetime | None:
    if isinstance(value, str):
        if value[4:5] == "-":
            try:
                return msgspec.convert(value, dt.datetime)  # as on the fast path, to the microsecond
            except ValueError:
                pass
        return _from_text(value.strip(), order)
    if value is None or value != value:  # NaN and NaT are how data frames say "none"
        return None
    if isinstance(value, dt.datetime):
        return value
    if isinstance(value, dt.date):
        return dt.datetime.combine(value, dt.time())
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _from_number(value)
    raise ValueError


def _from_number(number: float) -> dt.datetime | None:
    """For any date near ours, each way of counting gives a number of a different size."""
    if number == 0:
        return None
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + dt.timedelta(seconds=round(number * 86_400))
    if any(19 * scale <= number < 22 * scale for scale in (10**6, 10**10, 10**12)):  # to the day, minute or second
        return dt.datetime.strptime(str(int(number)).ljust(14, "0"), "%Y%m%d%H%M%S")
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 * per_second <= number < 10**10 * per_second:
            return _EPOCH + dt.timedelta(microseconds=number * 10**6 // per_second)
    raise ValueError


def _from_text(text: str, order: DateOrder | None) -> dt.datetime | None:
    if text.lower() in BLANKS:
        return None
    if len(text) > _LONGEST:
        raise ValueError
    if not text.isascii():
        text = _BENGALI_FILLERS.sub("", text.translate(DIGITS))
        text = _BENGALI_HALVES.sub(lambda half: "AM" if half[1] else "PM", text)
        text = _BENGALI_MONTHS.sub(lambda month: _MONTHS[(month.lastindex or 1) - 1], text)
    if _NUMBER.fullmatch(text):
        return _from_number(int(text) if text.isdigit() else float(text))
    if match := _YEAR_FIRST.match(text):
        text = f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}{text[match.end() :]}"
    elif match := _YEAR_LAST.match(text):
        text = _iso_date(match, order) + text[match.end() :]
    elif not any(month.lower() in text.lower() for month in _MONTHS):
        return dt.datetime.fromisoformat(text)
    elif not re.search(r"(?<![\d+])\d{4}|^\d\d?[- ][A-Za-z]+[- ]\d\d", text):
        raise ValueError  # nothing tells the year from the day
    if match:
        dt.date.fromisoformat(text[:10])  # dateutil would swap an impossible month with the day
    text = _CLOCK_WITHOUT_COLONS.sub(lambda clock: f"{clock[1]}:{clock[3]}:{clock[4] or '00'}", text)
    clock, _, zone = text.rpartition(" ")
    try:
        if zone in _ZONE_HOURS:
            return dt.datetime.fromisoformat(f"{clock}{_ZONE_HOURS[zone]:+03}:00")
        return dt.datetime.fromisoformat(text)
    except ValueError:
        return _from_words(text)


def _iso_date(match: re.Match[str], order: DateOrder | None) -> str:
    day, separator, month, year = match.groups()
    order = order or order_shown([match[0]])
    if order is None and separator != "." and int(day) != int(month):  # nobody writes month.day.year
        raise AmbiguousDate
    if order == "month-first":
        day, month = month, day
    return f"{year if len(year) == 4 else '20' + year}-{month:0>2}-{day:0>2}"


def _from_words(text: str) -> dt.datetime:
    from dateutil import parser

    # dateutil fills a missing part from the default, so a whole date is one that two defaults agree on.
    first, second = (
        parser.parse(_AROUND_OFFSET.sub("", text), default=default, tzinfos=_offset)
        for default in (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError
    return first


def _offset(name: str | None, seconds: int | None) -> dt.tzinfo | None:
    if seconds is not None:
        return dt.timezone(dt.timedelta(seconds=seconds))
    if name is None:
        return None
    if name not in _ZONE_HOURS:
        raise ValueError
    return dt.timezone(dt.timedelta(hours=_ZONE_HOURS[name]))
