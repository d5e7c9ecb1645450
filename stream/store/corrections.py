"""The labelled posts that analysts made. They stay until an analyst deletes them.

A correction's id, which is also its key on Kafka, is its decision's id, a slash and its post's key.
"""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import msgspec

from detectors.records import Alert, LabelledPost
from stream.store.alerts import add_alerts
from stream.store.cards import refresh_cards
from stream.store.database import Connection, Database, column, set_note
from stream.store.events import homes_of

REPORTED = "reported-"  # begins the id of a post that an analyst typed in
SCRUB_DUE = "scrub due"
decode_correction = msgspec.json.Decoder(LabelledPost).decode


def corrections(path: Path) -> list[LabelledPost]:
    """For the trainer: the latest word on each text in the database at `path`."""
    with closing(Database(path)) as database, database.read() as db:
        return latest_for_each_text(stored_corrections(db))


def latest_for_each_text(by_id: Mapping[str, LabelledPost]) -> list[LabelledPost]:
    """Oldest first. It serves the records of the `corrections` topic too."""
    return list({by_id[id_].text: by_id[id_] for id_ in sorted(by_id)}.values())


def stored_corrections(db: Connection, limit: int = -1, offset: int = 0) -> dict[str, LabelledPost]:
    """By id, the latest first."""
    rows = db.execute("SELECT id, record FROM corrections ORDER BY id DESC LIMIT ? OFFSET ?", (limit, offset))
    return {id_: decode_correction(record) for id_, record in rows}


def corrections_of(db: Connection, decision_id: str) -> list[str]:
    return column(db, "SELECT id FROM corrections WHERE id > ?1 || '/' AND id < ?1 || '0'", decision_id)


def save_correction(db: Connection, correction_id: str, post: LabelledPost, arrived: float) -> None:
    db.execute("REPLACE INTO corrections VALUES (?, ?)", (correction_id, msgspec.json.encode(post)))
    post_id, _, digest = correction_id.partition("/")[2].rpartition(":")
    if post_id.startswith(REPORTED):  # no feed brought this post, so its card has nothing else to show
        language = "banglish" if post.text.isascii() else "bengali"
        alert = Alert(post_id, digest, language, post.label, 1.0, False, None, post.created_at, "analyst")  # type: ignore[arg-type]
        alert.text = post.text
        add_alerts(db, [alert], arrived)
        refresh_cards(db, homes_of(db, [alert.key]))


def delete_correction(db: Connection, correction_id: str) -> None:
    if db.execute("DELETE FROM corrections WHERE id = ?", (correction_id,)).rowcount:
        set_note(db, SCRUB_DUE, True)
