"""Alerts and dead letters expire, with all their text, links and evidence. Events, triage and corrections stay."""

from stream.store.cards import refresh_cards
from stream.store.corrections import SCRUB_DUE
from stream.store.database import Database, get_note, set_note
from stream.store.events import homes_of

_ALERTS_A_TRANSACTION = 20_000


def expire(database: Database, arrived_before: float) -> None:
    """Delete in short transactions, so that posts can come in between them."""
    more = True
    while more:
        with database.write() as db:
            gone = db.execute(
                """DELETE FROM alerts WHERE n IN (SELECT n FROM alerts WHERE arrived < ? LIMIT ?)
                RETURNING key, words IS NOT NULL""",
                (arrived_before, _ALERTS_A_TRANSACTION),
            ).fetchall()
            had_text = [key for key, has_text in gone if has_text]
            refresh_cards(db, homes_of(db, had_text))
            if db.execute("DELETE FROM dead_letters WHERE arrived < ?", (arrived_before,)).rowcount or had_text:
                set_note(db, SCRUB_DUE, True)
        more = len(gone) == _ALERTS_A_TRANSACTION


def scrub(database: Database) -> bool:
    """Leave no trace of deleted text in the search index, the file or its log. False if it must be tried again."""
    with database.write() as db:
        if not get_note(db, SCRUB_DUE):
            return True
        set_note(db, SCRUB_DUE, "begun")
        db.execute("INSERT INTO card_words (card_words) VALUES ('rebuild')")
    if not database.rewrite():
        return False
    with database.write() as db:  # a deletion in the meantime has changed the note, and gets its own scrub
        db.execute("DELETE FROM notes WHERE name = ? AND value = 'begun'", (SCRUB_DUE,))
    return True
