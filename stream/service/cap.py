"""Cards as one message of the Common Alerting Protocol 1.2, with an `info` block for each."""

import datetime as dt
import uuid
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import escape

from detectors.records import DHAKA
from lexicons.districts import districts
from stream.triage.records import Card

NAMESPACE = "urn:oasis:names:tc:emergency:cap:1.2"
_URGENCY = {"ongoing": "Immediate", "announced": "Future", "past": "Past", "cancelled": "Past", None: "Unknown"}
_DISTRICT_RADIUS_KM = 30


def write_cap(cards: Iterable[Card], now: dt.datetime) -> Iterator[bytes]:
    head = {
        "identifier": f"ghotona-{uuid.uuid4()}",
        "sender": "ghotona",
        "sent": now.astimezone(DHAKA).isoformat(),
        "status": "Actual",
        "msgType": "Alert",
        "scope": "Restricted",
        "restriction": "Detected automatically in public posts. Check before passing on.",
    }
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<alert xmlns="{NAMESPACE}">{_xml(head)}\n'.encode()
    for card in cards:
        yield f"{_xml({'info': _info(card)})}\n".encode()
    yield b"</alert>\n"


def _info(card: Card) -> dict[str, Any]:
    """In the order that the standard's schema demands."""
    district = districts().get(card.district or "")
    onset = card.starts or (card.date and dt.datetime.combine(card.date, dt.time.min, DHAKA))
    likely = card.confidence > 0.5 and not card.unsure
    return {
        "category": "Safety" if card.label == "protesting" else "Other",
        "event": f"Gathering ({card.label})",
        "responseType": "AllClear" if card.status == "cancelled" else "Monitor",
        "urgency": _URGENCY[card.status],
        "severity": "Unknown",
        "certainty": "Unlikely" if card.status == "cancelled" else "Likely" if likely else "Possible",
        "onset": onset and onset.isoformat(),
        "headline": card.title,
        "description": card.summary,
        "parameter": {"valueName": "event", "value": card.id},
        "area": {
            "areaDesc": card.where or "Unknown",
            "circle": district and f"{district.lat},{district.lon} {_DISTRICT_RADIUS_KM}",
        },
    }


def _xml(elements: dict[str, Any]) -> str:
    return "".join(
        f"<{name}>{_xml(value) if isinstance(value, dict) else escape(value)}</{name}>"
        for name, value in elements.items()
        if value
    )
