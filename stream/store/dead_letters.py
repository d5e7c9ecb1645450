"""What could not be read, kept so that it can be listed and sent again."""

from collections.abc import Sequence

import msgspec

from stream.kafka.records import DeadLetter
from stream.store.database import Connection, column, for_rows

decode_dead_letter = msgspec.json.Decoder(DeadLetter).decode


def add_dead_letters(db: Connection, letters: Sequence[DeadLetter]) -> None:
    rows = [(letter.key, letter.arrived_at.timestamp(), msgspec.json.encode(letter)) for letter in letters]
    for_rows(db, "INSERT OR IGNORE INTO dead_letters {}", rows)


def dead_letters(db: Connection, limit: int = -1, offset: int = 0) -> list[DeadLetter]:
    """The latest first."""
    records = column(db, "SELECT record FROM dead_letters ORDER BY rowid DESC LIMIT ? OFFSET ?", limit, offset)
    return list(map(decode_dead_letter, records))
