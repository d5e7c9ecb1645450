"""Finding cards: the filter that the console, the API and exports share."""

import datetime as dt
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec

from detectors.records import DHAKA, Alert, Label, Status
from stream.store.alerts import decode_alert
from stream.store.cards import decode_card, keys_of
from stream.store.database import Connection, one
from stream.store.words import search_terms
from stream.triage.records import Card, need_district

UNKNOWN = "unknown"
MAX_SEARCH_CHARACTERS = 200
Shown = Literal["open", "new", "acknowledged", "dismissed", "all"]
_STATES: dict[Shown, str] = {
    "open": "state != 'dismissed'",
    "new": "state IN ('new', 'changed')",
    "acknowledged": "state = 'acknowledged'",
    "dismissed": "state = 'dismissed'",
    "all": "1",
}
# A live feed may be this quiet and still open on today.
_DAYS_STILL_LIVE = 2


class Filter(msgspec.Struct, frozen=True, rename={"start": "from", "end": "to"}):
    """`start` and `end` are inclusive, and compared with a card's `day`.

    The status `current` leaves out what is past, and adds what was still going on the day before `start`.
    """

    q: Annotated[str, msgspec.Meta(max_length=MAX_SEARCH_CHARACTERS)] = ""
    start: dt.date | None = None
    end: dt.date | None = None
    label: Label | None = None
    status: Status | Literal["current"] | None = None
    district: str | None = None
    state: Shown = "open"

    def __post_init__(self) -> None:
        if self.district:
            district = UNKNOWN if self.district.lower() == UNKNOWN else need_district(self.district)
            msgspec.structs.force_setattr(self, "district", district)


def find_cards(db: Connection, wanted: Filter, limit: int, offset: int = 0) -> list[tuple[Card, Alert | None]]:
    """Each with the post to quote. From a first day the order runs forwards; without one, the latest come first."""
    where, values = _where(wanted)
    order = _order(wanted)
    query = f"""SELECT cards.record, alerts.record FROM cards LEFT JOIN alerts ON key = lead WHERE cards.n IN
        (SELECT n FROM cards INDEXED BY cards_by_day WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?)
        ORDER BY {order}"""
    rows = db.execute(query, (*values, limit, offset))
    return [(decode_card(card), decode_alert(lead) if lead else None) for card, lead in rows]


def every_card(db: Connection, wanted: Filter) -> Iterator[Card]:
    """In the same order, one at a time."""
    where, values = _where(wanted)
    for (record,) in db.execute(f"SELECT record FROM cards WHERE {where} ORDER BY {_order(wanted)}", values):
        yield decode_card(record)


def with_post_ids(db: Connection, card: Card) -> Card:
    card.post_ids = sorted(key.rpartition(":")[0] for key in keys_of(db, card.id))
    return card


def count_by_district(db: Connection, wanted: Filter) -> dict[str, int]:
    where, values = _where(wanted)
    index = "cards_by_day" if wanted.start and wanted.end else "cards_by_district"
    rows = db.execute(f"SELECT district, count(*) FROM cards INDEXED BY {index} WHERE {where} GROUP BY 1", values)
    return {district or UNKNOWN: count for district, count in rows}


def count_by_day(db: Connection, wanted: Filter) -> dict[tuple[dt.date, Label], int]:
    where, values = _where(wanted)
    query = f"SELECT day, label, count(*) FROM cards INDEXED BY cards_by_day WHERE {where} GROUP BY 1, 2"
    return {(dt.date.fromisoformat(day), label): count for day, label, count in db.execute(query, values)}


def opening_day(db: Connection, now: dt.datetime) -> dt.date:
    """Today, or the last day of an old archive. Neither a post dated in the future nor a report moves it."""
    query = "SELECT last_seen FROM cards WHERE last_seen <= ? AND id NOT IN (SELECT id FROM decisions) ORDER BY 1 DESC"
    latest = one(db, f"{query} LIMIT 1", now.timestamp() + 86_400)
    latest = latest or one(db, "SELECT min(last_seen) FROM cards")
    today = now.astimezone(DHAKA).date()
    day = dt.datetime.fromtimestamp(latest, DHAKA).date() if latest else today
    return today if abs((today - day).days) <= _DAYS_STILL_LIVE else day


def _order(wanted: Filter) -> str:
    """Within a day, the event with most posts comes first."""
    if wanted.start and wanted.status == "current":
        return "iif(status IS 'ongoing', '', day), posts DESC, cards.n"
    return f"day {'ASC' if wanted.start else 'DESC'}, posts DESC, cards.n"


def _where(wanted: Filter) -> tuple[str, list[Any]]:
    start, current = wanted.start and wanted.start.isoformat(), wanted.status == "current"
    tests = {
        "day >= date(?, '-1 day')" if current else "day >= ?": start,
        "(day >= ? OR status = 'ongoing')": current and start,
        "day <= ?": wanted.end and wanted.end.isoformat(),
        "label = ?": wanted.label,
        "status IS NOT ?" if current else "status = ?": "past" if current else wanted.status,
        f"district IS nullif(?, '{UNKNOWN}')": wanted.district,
    }
    if wanted.q.strip():
        tests["+n IN (SELECT rowid FROM card_words WHERE card_words MATCH ?)"] = _match(wanted.q)
    used = {test: value for test, value in tests.items() if value}
    return " AND ".join([_STATES[wanted.state], *used]), list(used.values())


def _match(search: str) -> str:
    """A search with no word in it, such as a handle or a phone number, finds nothing."""
    terms = ([f'"{start}"*' if len(start) > 1 else f'"{start}"' for start in starts] for starts in search_terms(search))
    return " AND ".join(f"({' OR '.join(either)})" for either in terms) or '""'
