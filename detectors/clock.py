"""The time of day that a post gives for its gathering."""

import re
from typing import NamedTuple

from detectors.timewords import TimeWords

_TIME = re.compile(
    r"""
      b(?P<prayer>[pj]) | (?P<prayed>[pj])s?q?s?(?:L|b)                    # বাদ জুমা; আসরের নামাজের পর
    | (?=P|[s:,]?[fhNn])(?P<part>P)?[s:,]?(?P<fraction>f)?
      (?: (?P<hour>h)c?
        | (?<![N/])(?<!N[.:])(?P<number>[Nn])(?:[:.](?P<minutes>N)(?![./]N))?(?:[-r]N(?=[cm]))?
          (?: (?P<meridiem>m) | (?P<oclock>c)(?:(?P<past>N)(?![MBTs]))? )?(?![MBTdu/]) )
    | (?P<only_part>P)(?![s:,]?f?[hNn])
    """,
    re.VERBOSE,
)
_ANY = re.compile("[Ppjhcm]|:N")
_WHOLE_LINE = re.compile("(?:(?<=[।:])|:)Nc।")  # of a notice
# With no part of the day named, a gathering at 8 is in the morning and one at 7 in the evening.
_EARLIEST_MORNING = 8
_NIGHT = 20


class Clock(NamedTuple):
    minutes: int  # since midnight
    exact: bool  # not just a part of the day
    friday: bool = False

    def __str__(self) -> str:
        return f"{self.minutes // 60:02}:{self.minutes % 60:02}"


def find_time(words: TimeWords, near: int | None) -> Clock | None:
    """The time beside the date that starts at `near`, or else the one closest to the event's word."""
    if not _ANY.search(words.codes):
        return None
    best, least = None, 0.0
    for match in _TIME.finditer(words.codes):
        clock = _read(match, words)
        if clock is None or (words.codes.startswith("U", match.end()) and "r" in words.before(match.start())):
            continue
        cost = words.remoteness(match.start()) + (not clock.exact) + 2 * ("A" in words.after(match.start()))
        cost -= 2 * ("I" in words.before(match.start()))  # "at eleven instead of ten"
        if near is not None and -4 <= match.start() - near <= 8:
            cost -= 2
        if best is None or cost < least - 0.5:  # of two that are much alike, the first is when it starts
            best, least = clock, cost
    return best


def _read(match: re.Match[str], words: TimeWords) -> Clock | None:
    if group := next((name for name in ("prayer", "prayed") if match[name]), None):
        hour, minute = divmod(words.value(match.start(group)), 100)
        return Clock(hour * 60 + minute, True, match[group] == "j")
    if match["only_part"]:
        return Clock(words.value(match.start()) * 60, False)
    part, meridiem = words.value_of(match, "part"), words.value_of(match, "meridiem")
    if match["hour"]:
        hour, minute = divmod(words.value(match.start("hour")), 60)
    else:
        hour = words.value(match.start("number"))
        minute = words.value_of(match, "minutes") or words.value_of(match, "past") or 0
    if hour > 23 or minute > 59 or not _is_a_time(match, words):
        return None if part is None else Clock(part * 60, False)
    if meridiem is not None and hour <= 12:
        hour = hour % 12 + meridiem
    elif 0 < hour <= 12:
        hour = _in_part_of_day(hour, part)
    return Clock((hour * 60 + minute + (words.value_of(match, "fraction") or 0)) % (24 * 60), True)


def _is_a_time(match: re.Match[str], words: TimeWords) -> bool:
    """টা also counts things, so it needs a part of the day or an ending: ৪টায় is a time and ৪টা বাস is not."""
    if match["meridiem"] or (":N" in match[0][1:] and match["minutes"]):
        return True
    if match["part"] or match["fraction"]:
        return bool(match["hour"] or match["oclock"] or match["number"] == "N")
    if match["oclock"] and _WHOLE_LINE.match(words.codes, match.start()):
        return True
    return words.is_inflected(match.start("hour" if match["hour"] else "oclock"))


def _in_part_of_day(hour: int, part: int | None) -> int:
    if part is None:
        return hour if hour >= _EARLIEST_MORNING else hour + 12
    if part >= _NIGHT and hour % 12 < 5:
        return hour % 12
    return min(hour % 12, hour % 12 + 12, key=lambda candidate: abs(candidate - part))
