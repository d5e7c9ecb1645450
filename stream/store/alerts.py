"""Alerts, each stored once, and the queues in which analysts review them."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from detectors.records import Alert
from stream.store.database import Connection, column, for_rows, one
from stream.store.words import search_terms, words_of

Queue = Literal["unsure", "sample"]
decode_alert = msgspec.json.Decoder(Alert).decode
_encode = msgspec.json.Encoder().encode
_UNREVIEWED = """queue = ? AND key NOT IN
    (SELECT key FROM moves UNION ALL SELECT substr(id, instr(id, '/') + 1) FROM corrections)"""


def add_alerts(db: Connection, alerts: Sequence[Alert], arrived: float) -> list[Alert]:
    """Returns those that were not stored before, in order."""
    by_key: dict[str, Alert] = {}
    for alert in alerts:
        by_key.setdefault(alert.key, alert)
    words = iter(words_of([alert.text for alert in by_key.values() if alert.text]))
    rows = [
        (key, arrived, _encode(alert), next(words), _queue(alert))
        if alert.text
        else (key, arrived, _encode(alert), None, None)
        for key, alert in by_key.items()
    ]
    news = [(key, alert.status) for key, alert in by_key.items() if alert.status not in (None, "announced")]
    for_rows(db, "INSERT OR IGNORE INTO news {}", news)  # to be known after they expire
    last, changes = one(db, "SELECT coalesce(max(n), 0) FROM alerts"), db.total_changes
    for_rows(db, "INSERT OR IGNORE INTO alerts (key, arrived, record, words, queue) {}", rows)
    if db.total_changes - changes == len(rows):
        return list(by_key.values())
    return [by_key[key] for key in column(db, "SELECT key FROM alerts WHERE n > ? ORDER BY n", last)]


def find_alert(db: Connection, key: str) -> Alert | None:
    record = one(db, "SELECT record FROM alerts WHERE key = ?", key)
    return decode_alert(record) if record else None


def alerts_after(db: Connection, cursor: int, limit: int) -> tuple[list[Alert], int]:
    """In order of arrival, with the cursor for those that follow."""
    rows = db.execute("SELECT n, record FROM alerts WHERE n > ? ORDER BY n LIMIT ?", (cursor, limit)).fetchall()
    return [decode_alert(record) for _, record in rows], rows[-1][0] if rows else cursor


def to_review(db: Connection, queue: Queue, search: str, limit: int, offset: int = 0) -> list[Alert]:
    """Posts that nobody has labelled yet, the latest first."""
    terms = search_terms(search)
    if search.strip() and not terms:
        return []
    tests = "".join(f" AND ({' OR '.join(['instr(words, ?)'] * len(starts))})" for starts in terms)
    query = f"SELECT record FROM alerts WHERE {_UNREVIEWED}{tests} ORDER BY n DESC LIMIT ? OFFSET ?"
    starts = (f" {start}" for starts in terms for start in starts)
    return list(map(decode_alert, column(db, query, queue, *starts, limit, offset)))


def count_to_review(db: Connection, queue: Queue) -> int:
    return one(db, f"SELECT count(*) FROM alerts WHERE {_UNREVIEWED}", queue)


def _queue(alert: Alert) -> Queue | None:
    return "unsure" if alert.unsure else None if alert.is_event else "sample"
