"""Events as the detector made them, and what grouping remembers. Callers refresh the cards of what they change."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from detectors.grouping import Changes, Grouper, StateRecord
from detectors.records import Alert, Event
from stream.store.database import Connection, for_rows
from stream.triage.records import facts_of

decode_event = msgspec.json.Decoder(Event).decode


def add_events(db: Connection, events: Iterable[Event], arrived: float) -> list[Event]:
    """Keeps each event's highest revision, and a history of its facts. Returns the events that were unknown."""
    new = []
    for event in events:
        known = db.execute("SELECT revision, record FROM events WHERE id = ?", (event.id,)).fetchone()
        if known and known[0] > event.revision:
            continue
        record, facts = msgspec.json.encode(event), facts_of(event)
        db.execute(
            "INSERT INTO events VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET revision = ?2, record = ?4",
            (event.id, event.revision, arrived, record),
        )
        if not known or facts_of(decode_event(known[1])) != facts:
            at = event.last_seen.timestamp() if event.last_seen else arrived
            db.execute("INSERT INTO revisions VALUES (?, ?, ?)", (event.id, at, record))
        if not known:
            new.append(event)
    return new


def add_memberships(db: Connection, memberships: Mapping[str, str]) -> None:
    query = "INSERT INTO memberships (key, event) {} ON CONFLICT DO UPDATE SET event = excluded.event"
    for_rows(db, query, list(memberships.items()))


def homes_of(db: Connection, keys: Iterable[str]) -> set[str]:
    """The events that these posts are in."""
    query = "SELECT DISTINCT home FROM memberships WHERE key IN ({}) AND home != ''"
    return {home for (home,) in for_rows(db, query, [(key,) for key in keys])}


def ungrouped(db: Connection, alerts: Sequence[Alert]) -> list[Alert]:
    """The event alerts that were never grouped. A membership outlasts both its alert and the grouper's memory."""
    by_key = {alert.key: alert for alert in alerts if alert.is_event}
    query = "SELECT key FROM memberships WHERE key IN ({}) AND event IS NOT NULL"
    for (key,) in for_rows(db, query, [(key,) for key in by_key]):
        del by_key[key]
    return list(by_key.values())


def save_grouping(db: Connection, changes: Changes) -> None:
    for_rows(db, "REPLACE INTO grouping_state {}", [msgspec.structs.astuple(record) for record in changes.state])
    for_rows(db, "DELETE FROM grouping_state WHERE id IN ({})", [(id_,) for id_ in changes.evicted])


def load_grouper(db: Connection) -> Grouper:
    grouper = Grouper()
    grouper.restore(StateRecord(*row) for row in db.execute("SELECT key, id, data, version FROM grouping_state"))
    return grouper
