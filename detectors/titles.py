"""An event's title, made of facts: what kind of gathering it is, and where."""

import re

from detectors.records import Event
from lexicons.districts import ABROAD

_KIND_BY_LABEL = {
    "celebrating": "Celebration",
    "protesting": "Protest",
    "religious": "Religious gathering",
    "neutral": "No gathering",
}
_WHERE = re.compile(r" (?:at |in |abroad$)")


def title_of(event: Event, kind: str | None = None) -> str:
    kind, place, district = kind or _KIND_BY_LABEL[event.label], event.place, event.district
    if district == ABROAD:
        return f"{kind} in {place}" if place else f"{kind} abroad"
    if place:
        return f"{kind} at {', '.join(filter(None, (place, district)))}"
    return f"{kind} in {district}" if district else kind


def kind_in(title: str) -> str:
    return _WHERE.split(title)[0]
