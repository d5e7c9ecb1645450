"""Cards as files, written one card at a time. No format holds a post's text."""

import codecs
import csv
import datetime as dt
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from detectors.records import DHAKA
from lexicons.districts import districts
from stream.service.cap import write_cap
from stream.store.database import Database
from stream.store.search import Filter, every_card, with_post_ids
from stream.triage.records import Card

_CSV_COLUMNS = (
    *("id", "day", "title", "label", "status", "district", "place", "date", "time", "confidence", "post_count"),
    *("first_seen", "last_seen", "revision", "state", "comment"),
)
# What Excel would run as a formula, or round as a number: an id can be all digits, or look like 12e34.
_NOT_TEXT_TO_EXCEL = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|\d+(e\d+)?$")


def _csv(cards: Iterable[Card], _now: dt.datetime) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _csv_line(_CSV_COLUMNS)  # without the mark, Excel garbles Bengali
    for card in cards:
        yield _csv_line(_cell(getattr(card, name)) for name in _CSV_COLUMNS)


def _csv_line(cells: Iterable[object]) -> bytes:
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, dt.datetime):
        return f"{value.astimezone(DHAKA):%Y-%m-%d %H:%M:%S}"
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT_TO_EXCEL.match(value) else value


def _json_lines(cards: Iterable[Card], _now: dt.datetime) -> Iterator[bytes]:
    return (msgspec.json.encode(card) + b"\n" for card in cards)


def _geojson(cards: Iterable[Card], _now: dt.datetime) -> Iterator[bytes]:
    yield b'{"type":"FeatureCollection","features":['
    for number, card in enumerate(cards):
        district = districts().get(card.district or "")
        point = district and {"type": "Point", "coordinates": [district.lon, district.lat]}
        feature = {"type": "Feature", "id": card.id, "geometry": point, "properties": card}
        yield (b",\n" if number else b"\n") + msgspec.json.encode(feature)
    yield b"\n]}\n"


def _icalendar(cards: Iterable[Card], now: dt.datetime) -> Iterator[bytes]:
    """An event with no date has no place in a calendar."""
    import icalendar

    yield b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Ghotona//Events//EN\r\nX-WR-CALNAME:Ghotona\r\n"
    for card in cards:
        if card.date:
            entry = icalendar.Event()
            properties = {
                "uid": f"{card.id}@ghotona",
                "dtstamp": now,
                "sequence": card.revision,
                "dtstart": card.starts.astimezone(dt.UTC) if card.starts else card.date,
                "summary": card.title,
                "location": card.where or None,
                "description": card.summary,
                "categories": [card.label],
                "status": "CANCELLED" if card.status == "cancelled" else "TENTATIVE" if card.unsure else "CONFIRMED",
                "transp": "TRANSPARENT",
            }
            for name, value in properties.items():
                if value is not None:
                    entry.add(name, value)
            yield entry.to_ical()
    yield b"END:VCALENDAR\r\n"


class Format(NamedTuple):
    title: str
    suffix: str
    media_type: str
    write: Callable[[Iterable[Card], dt.datetime], Iterator[bytes]]
    has_post_ids: bool = False


FORMATS = {
    "csv": Format("CSV for Excel", ".csv", "text/csv; charset=utf-8", _csv),
    "jsonl": Format("JSON Lines", ".jsonl", "application/x-ndjson", _json_lines, has_post_ids=True),
    "geojson": Format("GeoJSON", ".geojson", "application/geo+json", _geojson),
    "ics": Format("iCalendar", ".ics", "text/calendar; charset=utf-8", _icalendar),
    "cap": Format("CAP 1.2", ".xml", "application/cap+xml", write_cap),
}


def export(database: Database, wanted: Filter, format_: Format) -> Iterator[bytes]:
    """The file in pieces, from one consistent view of the database."""
    with database.read() as db:
        cards = every_card(db, wanted)
        if format_.has_post_ids:
            cards = (with_post_ids(db, card) for card in cards)
        pieces = format_.write(cards, dt.datetime.now(dt.UTC).replace(microsecond=0))
        while joined := b"".join(islice(pieces, 500)):
            yield joined
