"""Where and when the gathering of each event post is."""

import datetime as dt
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from detectors.clock import Clock, find_time
from detectors.days import Day
from detectors.records import DHAKA, Status
from detectors.tense import with_tense
from detectors.timewords import TimeWords, time_words
from detectors.when import find_day, implied_day
from detectors.where import find_places
from lexicons.files import OwnLexicons
from lexicons.passages import Passages
from lexicons.phrasebook import Phrasebook
from lexicons.places import place_book
from lexicons.times import read_digits, read_time_words
from lexicons.tokens import Tokens

# Outside these a post's time is a fault of its source, such as a Unix time of zero, and no day is worked out from it.
_CREDIBLE_YEARS = range(1990, 2200)
_SMALL_HOURS = dt.timedelta(hours=5)


class Facts(NamedTuple):
    district: str | None
    place: str | None
    date: dt.date | None
    time: str | None
    status: Status


class FactReader:
    def __init__(self, own: OwnLexicons) -> None:
        self._places = place_book(own)
        self._times = Phrasebook(list(read_time_words(own)), if_digits=read_digits)

    def read(
        self,
        tokens: Tokens,
        texts: Sequence[int],
        created_at: Sequence[dt.datetime | None],
        statuses: Sequence[Status],
        anchors: Sequence[int],
    ) -> list[Facts]:
        """The facts of these texts of a batch, given each one's likely status and the token that tells of its event."""
        if not len(texts):
            return []
        text, facts = Passages(tokens, texts), []
        anchors = (text.bounds[:-1] - tokens.bounds.take(texts) + anchors).tolist()
        places = find_places(text, self._places.find(text), [tokens.texts[row] for row in texts], anchors)
        times, spans = time_words(text, self._times.find(text), anchors), pairwise(text.bounds.tolist())
        for place, words, span, time, status in zip(places, times, spans, created_at, statuses, strict=True):
            if words:
                posted = in_dhaka(time)
                when = _read_when(words, posted, with_tense(status, words, posted, *span))
            else:
                posted = in_dhaka(time) if status == "ongoing" else None
                when = posted.date() if posted else None, None, status
            facts.append(Facts._make(place + when))
        return facts


def in_dhaka(time: dt.datetime | None) -> dt.datetime | None:
    """A credible time on Dhaka's clock, which a time with no zone is on already."""
    if time is None or time.year not in _CREDIBLE_YEARS:
        return None
    return time.astimezone(DHAKA) if time.tzinfo else time.replace(tzinfo=DHAKA)


def _read_when(
    words: TimeWords, posted: dt.datetime | None, status: Status
) -> tuple[dt.date | None, str | None, Status]:
    day = find_day(words, posted.date() if posted else None, status)
    clock = find_time(words, day.at if day else None)
    time = str(clock) if clock and clock.exact else None
    if posted is None:
        return day.date if day else None, time, status
    if day is None:
        return implied_day(words, posted, status, clock), time, status
    if day.replaces and status == "announced":
        status = "cancelled"
    if clock and time and status == "announced" and day.date == posted.date() and _is_after_midnight(clock, posted):
        return day.date + dt.timedelta(1), time, status
    return day.date, time, _fit_status(status, day, posted)


def _is_after_midnight(clock: Clock, posted: dt.datetime) -> bool:
    """ "Tonight at one", said during the day, is on tomorrow's date."""
    return dt.timedelta(minutes=clock.minutes) < _SMALL_HOURS <= dt.timedelta(hours=posted.hour)


def _fit_status(status: Status, day: Day, posted: dt.datetime) -> Status:
    """What starts on a later day cannot have begun, and what started on an earlier one is not still to come."""
    if day.fixed and day.date > posted.date() and status != "cancelled":
        return "announced"
    if day.fixed and day.date < (posted - _SMALL_HOURS).date() and status == "announced":
        return "past"
    return status
