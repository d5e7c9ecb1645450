"""Keeps each card, and its entry in the search index, in step with its events, posts and decisions."""

from collections.abc import Iterable

import msgspec

from detectors.records import Alert
from lexicons.districts import districts
from stream.store.alerts import decode_alert
from stream.store.database import Connection, column, for_rows, marks, one
from stream.store.events import decode_event
from stream.store.words import words_of
from stream.triage.folding import fold
from stream.triage.records import Card, Decision, Told

# A card is found by the words of its latest posts. The bound keeps a post on a huge event as cheap as any.
SEARCHED_POSTS = 300
# A card quotes a cancellation if it has one, or else its surest post, and Bengali script is quicker to read.
_FIELD = "json_extract(CAST(record AS TEXT), '$.{}')".format
_WORTH_QUOTING = (
    f"({_FIELD('status')} IS 'cancelled') + {_FIELD('confidence')} + ({_FIELD('language')} = 'bengali') / 9.0"
)
decode_card = msgspec.json.Decoder(Card).decode
decode_decision = msgspec.json.Decoder(Decision).decode


def root_of(db: Connection, event_id: str) -> str:
    """The card that shows this event."""
    path = [event_id]
    query = "SELECT merged_into FROM decisions JOIN events ON events.id = merged_into WHERE event = ? ORDER BY 1"
    while target := one(db, query, path[-1]):
        if target in path:  # two consoles merged two events into each other at once
            return min(path[path.index(target) :])
        path.append(target)
    return path[-1]


def family_of(db: Connection, card_id: str) -> list[str]:
    """The ids of a card's own event and then of those merged into it."""
    family = [card_id]
    for event_id in family:
        merged = column(db, "SELECT event FROM decisions WHERE merged_into = ? ORDER BY id", event_id)
        family += [other for other in dict.fromkeys(merged) if other not in family and root_of(db, other) == card_id]
    return family


def refresh_cards(db: Connection, event_ids: Iterable[str]) -> None:
    roots = {event_id: root_of(db, event_id) for event_id in sorted(event_ids)}
    made = [found for root in dict.fromkeys(roots.values()) if (found := _make(db, root))]
    for event_id in {*roots, *roots.values()} - {card.id for card, _, _ in made}:
        for (number,) in db.execute("DELETE FROM cards WHERE id = ? RETURNING n", (event_id,)).fetchall():
            db.execute("DELETE FROM card_words WHERE rowid = ?", (number,))
    changed = []
    for (card, lead, words), named in zip(made, words_of([_names(card) for card, _, _ in made]), strict=True):
        number, entry = _save(db, card, lead), " ".join(sorted({*words.split(), *named.split()}))
        if entry != one(db, "SELECT words FROM card_words WHERE rowid = ?", number):
            changed.append((number, entry))
    for_rows(db, "REPLACE INTO card_words (rowid, words) {}", sorted(changed))


def _make(db: Connection, card_id: str) -> tuple[Card, str | None, str] | None:
    """The card, the key of the post to quote, and its posts' words; None if it has no event or no post."""
    family = family_of(db, card_id)
    events = [db.execute("SELECT record, arrived FROM events WHERE id = ?", (id_,)).fetchone() for id_ in family]
    count = one(db, f"SELECT count(*) FROM memberships WHERE home IN {marks(family)}", *family)
    if not count or not events[0]:
        return None
    words, sure, lead, _ = db.execute(
        f"""SELECT group_concat(words, ''), total(queue IS NOT 'unsure' OR moved IS NOT NULL), key,
            max({_WORTH_QUOTING})
        FROM (SELECT key, moved FROM memberships WHERE home IN {marks(family)} ORDER BY rowid DESC LIMIT ?)
        JOIN alerts USING (key)""",
        (*family, SEARCHED_POSTS),
    ).fetchone()
    records = column(db, f"SELECT record FROM decisions WHERE event IN {marks(family)} ORDER BY id", *family)
    decisions = list(map(decode_decision, records))
    card = fold(
        [decode_event(record) for record, _ in filter(None, events)],
        decisions,
        told_of(db, card_id) if any(decision.told for decision in decisions) else None,
        count,
        unsure=bool(lead) and not sure,
        arrived=events[0][1],
    )
    return card, lead, words or ""


def told_of(db: Connection, card_id: str) -> Told:
    family = family_of(db, card_id)
    query = f"SELECT record FROM events WHERE id IN {marks(family)} ORDER BY id != ?"
    own, *merged = map(decode_event, column(db, query, *family, card_id))
    status = "cancelled" if any(event.status == "cancelled" for event in merged) else own.status
    query = f"SELECT key, status FROM memberships JOIN news USING (key) WHERE home IN {marks(family)}"
    news = {key.rpartition(":")[2]: told for key, told in db.execute(query, family)}
    cancellations = sorted(digest for digest, told in news.items() if told == "cancelled")
    return Told(status, own.date, cancellations, reports=len(news) - len(cancellations))


def _save(db: Connection, card: Card, lead: str | None) -> int:
    facts = (card.day.isoformat(), card.post_count, card.label, card.status, card.district, card.state)
    values = (*facts, card.last_seen and card.last_seen.timestamp(), lead, msgspec.json.encode(card))
    query = "REPLACE INTO cards VALUES ((SELECT n FROM cards WHERE id = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    return db.execute(query, (card.id, *values)).lastrowid or 0


def _names(card: Card) -> str:
    district = districts().get(card.district or "")
    return " ".join(filter(None, (card.title, card.label, card.place, card.district, district and district.bengali)))


def find_card(db: Connection, event_id: str) -> Card | None:
    """The id of a merged event leads to the card that it went into."""
    record = one(db, "SELECT record FROM cards WHERE id = ?", root_of(db, event_id))
    return decode_card(record) if record else None


def keys_of(db: Connection, card_id: str) -> list[str]:
    """Every post's key. These outlast the posts."""
    family = family_of(db, card_id)
    return column(db, f"SELECT key FROM memberships WHERE home IN {marks(family)}", *family)


def posts_of(db: Connection, card_id: str, limit: int, offset: int = 0) -> list[Alert]:
    """The posts that have not expired, the latest arrival first."""
    family = family_of(db, card_id)
    query = f"""SELECT record FROM memberships JOIN alerts USING (key) WHERE home IN {marks(family)}
        ORDER BY memberships.rowid DESC LIMIT ? OFFSET ?"""
    return list(map(decode_alert, column(db, query, *family, limit, offset)))
