"""Reading dead letters back, and what can be saved of one."""

import msgspec

from detectors.records import Post
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.reading import read_latest
from stream.kafka.records import DeadLetter
from stream.posts import make_post
from stream.refusals import Refused


def on_kafka(cluster: Cluster) -> list[DeadLetter]:
    topics.ensure_topics(cluster, [topics.DEAD_LETTERS])
    records = read_latest(cluster, topics.DEAD_LETTERS).values()
    return [msgspec.json.decode(record.value or b"", type=DeadLetter) for record in records]


def salvage(excerpt: str) -> Post | None:
    """The post that an excerpt holds, without its time if that cannot be read. None if it has no text."""
    fields = msgspec.json.decode(excerpt or "{}")
    for attempt in (fields, fields | {"created_at": None}):
        try:
            return make_post(attempt)
        except Refused:
            continue
    return None
