"""Analysts' decisions. Saving or deleting one twice changes nothing, and their order of arrival does not matter."""

from collections.abc import Iterable

import msgspec

from detectors.records import Event
from stream.store.cards import decode_decision, family_of, refresh_cards
from stream.store.database import Connection, column, marks, one
from stream.store.events import add_events, decode_event, homes_of
from stream.triage.records import Decision, Merge


def save_decision(db: Connection, decision: Decision) -> None:
    db.execute(
        "REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)",
        (decision.id, decision.event, _merged_into(decision), decision.source, msgspec.json.encode(decision)),
    )
    add_events(db, [decision.creates] if decision.creates else [], decision.at.timestamp())
    db.executemany(
        "REPLACE INTO moves VALUES (?, ?, ?)", [(k, decision.id, decision.event or "") for k in decision.moves]
    )
    _settle(db, decision)


def delete_decision(db: Connection, decision_id: str) -> None:
    if decision := find_decision(db, decision_id):
        db.execute("DELETE FROM decisions WHERE id = ?", (decision.id,))
        db.executemany("DELETE FROM moves WHERE key = ? AND decision = ?", [(k, decision.id) for k in decision.moves])
        if decision.creates:
            db.execute("DELETE FROM events WHERE id = ?", (decision.creates.id,))
            db.execute("DELETE FROM revisions WHERE event = ?", (decision.creates.id,))
        _settle(db, decision)


def _settle(db: Connection, decision: Decision) -> None:
    """Put each post where its latest move says, and refresh every card that the decision touches."""
    touched = homes_of(db, decision.moves)
    db.executemany(
        """INSERT INTO memberships (key, moved)
        VALUES (?1, (SELECT target FROM moves WHERE key = ?1 ORDER BY decision DESC))
        ON CONFLICT DO UPDATE SET moved = excluded.moved""",
        [(key,) for key in decision.moves],
    )
    touched |= homes_of(db, decision.moves)
    refresh_cards(db, touched.union(filter(None, (decision.event, _merged_into(decision)))))


def _merged_into(decision: Decision) -> str | None:
    return decision.request.into if isinstance(decision.request, Merge) else None


def find_decision(db: Connection, decision_id: str) -> Decision | None:
    record = one(db, "SELECT record FROM decisions WHERE id = ?", decision_id)
    return decode_decision(record) if record else None


def latest_decisions(db: Connection, limit: int, offset: int = 0) -> list[Decision]:
    return _decoded(column(db, "SELECT record FROM decisions ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset))


def decisions_on(db: Connection, card_id: str) -> list[Decision]:
    """All that bear on a card, oldest first."""
    family = family_of(db, card_id)
    query = f"SELECT record FROM decisions WHERE event IN {marks(family)} OR source IN {marks(family)} ORDER BY id"
    return _decoded(column(db, query, *family, *family))


def revisions_of(db: Connection, card_id: str) -> list[tuple[float, Event]]:
    """Each revision in which a fact changed, with the time of the post that changed it, oldest first."""
    family = family_of(db, card_id)
    query = f"SELECT at, record FROM revisions WHERE event IN {marks(family)} ORDER BY at, rowid"
    return [(at, decode_event(record)) for at, record in db.execute(query, family)]


def _decoded(records: Iterable[bytes]) -> list[Decision]:
    return list(map(decode_decision, records))
