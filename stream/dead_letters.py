"""Reading dead letters back, and what can be saved of one."""

from contextlib import closing
from pathlib import Path

import msgspec

from detectors.records import Post
from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.reading import decoded, read_latest
from stream.kafka.records import DeadLetter
from stream.posts import make_post
from stream.refusals import Refused
from stream.store.database import FILE_NAMES, Database
from stream.store.dead_letters import dead_letters


def on_kafka(cluster: Cluster) -> list[DeadLetter]:
    topics.ensure_topics(cluster, [topics.DEAD_LETTERS])
    return [letter for _, letter in decoded(read_latest(cluster, topics.DEAD_LETTERS).values(), DeadLetter) if letter]


def in_database(home: Path) -> list[DeadLetter]:
    path = home / FILE_NAMES["embedded"]
    if not path.is_file():
        raise GhotonaError(f"There is no database at {path}. Check --home, or give --kafka.")
    with closing(Database(path)) as database, database.read() as db:
        return dead_letters(db)[::-1]


def salvage(excerpt: str) -> Post | None:
    """The post that an excerpt holds, without its time if that cannot be read. None if it has no text."""
    fields = msgspec.json.decode(excerpt or "{}")
    for attempt in (fields, fields | {"created_at": None}):
        try:
            return make_post(attempt)
        except Refused:
            continue
    return None
