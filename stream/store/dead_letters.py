"""What could not be read, kept so that it can be listed and sent again."""

from collections.abc import Iterable, Sequence

import msgspec

from stream.kafka.records import DeadLetter
from stream.store.corrections import SCRUB_DUE
from stream.store.database import Connection, column, for_rows, set_note

decode_dead_letter = msgspec.json.Decoder(DeadLetter).decode


def add_dead_letters(db: Connection, letters: Sequence[DeadLetter]) -> None:
    rows = [(letter.key, letter.arrived_at.timestamp(), msgspec.json.encode(letter)) for letter in letters]
    for_rows(db, "INSERT OR IGNORE INTO dead_letters {}", rows)


def dead_letters(db: Connection, limit: int = -1, offset: int = 0) -> list[DeadLetter]:
    """The latest first."""
    records = column(db, "SELECT record FROM dead_letters ORDER BY rowid DESC LIMIT ? OFFSET ?", limit, offset)
    return list(map(decode_dead_letter, records))


def delete_dead_letters(db: Connection, keys: Iterable[str]) -> None:
    if for_rows(db, "DELETE FROM dead_letters WHERE key IN ({}) RETURNING 1", [(key,) for key in keys]):
        set_note(db, SCRUB_DUE, True)
