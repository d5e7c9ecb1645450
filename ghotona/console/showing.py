"""Small things that the templates need: days and times in words, marked evidence, the map and the timeline."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from detectors.records import DHAKA, EVENT_LABELS, Label
from lexicons.districts import districts

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
_DAYS_BEFORE, _DAYS_AFTER = 7, 13
_BAR_HEIGHT = 36


def day(value: dt.date, today: dt.date | None = None) -> str:
    """Sat 12 Dec 2026, and with `today` no year if it is the same."""
    return f"{value:%a} {value.day} {value:%b}" + ("" if today and today.year == value.year else f" {value.year}")


def near(value: dt.date) -> str | None:
    return _NEAR_DAYS.get((value - dt.datetime.now(DHAKA).date()).days)


def moment(value: dt.datetime | float | None) -> str:
    if value is None:
        return "time unknown"
    local = value.astimezone(DHAKA) if isinstance(value, dt.datetime) else dt.datetime.fromtimestamp(value, DHAKA)
    return f"{local.day} {local:%b %Y, %H:%M}"


def marked(text: str, evidence: Sequence[str]) -> Markup:
    """The text, escaped, with each piece of evidence in a `mark`."""
    pieces = "|".join(map(re.escape, sorted(filter(None, evidence), key=len, reverse=True)))
    # Not inside a longer word, where a mark would break a conjunct or part a vowel sign from its letter.
    parts = re.split(rf"(?<![\w\u0980-\u09ff])({pieces})(?![\w\u0980-\u09ff])", text) if pieces else [text]
    return Markup().join(Markup("<mark>%s</mark>") % part if n % 2 else escape(part) for n, part in enumerate(parts))


def excerpt(text: str, evidence: Sequence[str], length: int = 170) -> str:
    """The start of a post or, in a long one, the words around its first evidence."""
    text = " · ".join(filter(None, map(str.strip, text.splitlines())))
    at = min((at for at in map(text.find, evidence) if at >= 0), default=0)
    start = text.rfind(" ", max(0, at - length // 2), at - length // 4) + 1 if at > length * 0.7 else 0
    if len(text) - start > length:
        text = text[: max(text.rfind(" ", start, start + length), start + length // 2)] + " …"
    return "… " * (start > 0) + text[start:]


def web_link(url: str | None) -> str | None:
    """Any other scheme could run a script."""
    return url if url and url.lower().startswith(("http://", "https://")) else None


class Dot(NamedTuple):
    district: str
    x: int
    y: int
    radius: float
    events: int


def map_dots(counts: Mapping[str, int]) -> list[Dot]:
    """A dot for each district, with an area that follows its count. Large ones come first, so none hides another."""
    most = max([4, *(counts.get(name, 0) for name in districts())])
    dots = [
        Dot(name, round((lon - 87.75) * 72), round((26.85 - lat) * 78), round(3 + 13 * (n / most) ** 0.5, 1), n)
        for name, _, lat, lon in districts().values()
        for n in [counts.get(name, 0)]
    ]
    return sorted(dots, key=lambda dot: -dot.events)


class Bar(NamedTuple):
    day: dt.date
    events: int
    parts: list[tuple[Label, float, float]]  # the label, its top and its height


def days_around(middle: dt.date) -> list[dt.date]:
    first = min(max(middle.toordinal(), 1000), dt.date.max.toordinal() - 1000) - _DAYS_BEFORE
    return [dt.date.fromordinal(first + n) for n in range(_DAYS_BEFORE + 1 + _DAYS_AFTER)]


def timeline_bars(days: Sequence[dt.date], counts: Mapping[tuple[dt.date, Label], int]) -> list[Bar]:
    totals = [sum(counts.get((one, label), 0) for label in EVENT_LABELS) for one in days]
    scale, bars = _BAR_HEIGHT / max(3, *totals), []
    for one, total in zip(days, totals, strict=True):
        top, parts = float(_BAR_HEIGHT), []
        for label in EVENT_LABELS:
            if height := counts.get((one, label), 0) * scale:
                parts.append((label, round(top := top - height, 1), round(height, 1)))
        bars.append(Bar(one, total, parts))
    return bars
