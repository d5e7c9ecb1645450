"""Reading topics, outside any consumer group. Only committed records are seen."""

import logging
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from typing import NamedTuple, Self, TypeVar

import msgspec
from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, OffsetSpec  # type: ignore[attr-defined]

from lexicons.errors import GhotonaError
from stream.kafka.cluster import Cluster, KafkaTroubleError

log = logging.getLogger(__name__)

Value = TypeVar("Value")
# A topic's name without the prefix, and a partition.
Partition = tuple[str, int]

_PATIENCE_SECONDS = 60
_ANSWER_SECONDS = 10
CONSUMER_OPTIONS = {
    "enable.auto.commit": False,
    "auto.offset.reset": "earliest",
    "isolation.level": "read_committed",
    "queued.max.messages.kbytes": 8 << 10,
    "fetch.queue.backoff.ms": 10,
}


class Record(NamedTuple):
    topic: str  # without the prefix
    partition: int
    offset: int
    key: bytes | None
    value: bytes | None  # None deletes the key
    arrived: float  # Unix time


class Reader:
    """Follows topics from their beginning, or from `positions`: for each partition, its last offset read plus one."""

    def __init__(
        self,
        cluster: Cluster,
        topics: Iterable[str],
        positions: Mapping[Partition, int] | None = None,
        only_partitions: Collection[int] | None = None,
        from_end: bool = False,
    ) -> None:
        self._cluster = cluster
        self._ends = _end_offsets(cluster, topics, only_partitions)
        options = {"group.id": cluster.topic("readers"), "enable.partition.eof": True, "fetch.wait.max.ms": 100}
        self._consumer = Consumer(cluster.for_confluent() | CONSUMER_OPTIONS | options)
        positions = self._ends if from_end else positions or {}
        starts = {partition: positions.get(partition, OFFSET_BEGINNING) for partition in self._ends}
        self._consumer.assign([TopicPartition(cluster.topic(name), n, start) for (name, n), start in starts.items()])

    @property
    def caught_up(self) -> bool:
        """Whether all that was written before this reader was made has been read, or is known to be aborted."""
        return not self._ends

    def poll(self, seconds: float = 0.2, most: int = 2000) -> list[Record]:
        """The next records; none if the topics are quiet or the broker is away."""
        records = []
        for message in self._consumer.consume(most, seconds):
            name = (message.topic() or "").removeprefix(self._cluster.prefix)
            number, offset, error = message.partition() or 0, message.offset() or 0, message.error()
            if not error:
                records.append(
                    Record(name, number, offset, message.key(), message.value(), message.timestamp()[1] / 1e3)
                )
            elif error.code() in (KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError.GROUP_AUTHORIZATION_FAILED):
                raise GhotonaError(f"Kafka would not let this user read ({error.str()}). Check its rights.")
            elif error.code() != KafkaError._PARTITION_EOF:
                continue  # the client retries by itself
            if offset + (not error) >= self._ends.get((name, number), 0):
                self._ends.pop((name, number), None)
        return records

    def catch_up(self) -> Iterator[Record]:
        heard = time.monotonic()
        while not self.caught_up:
            if records := self.poll(0.05):
                yield from records
                heard = time.monotonic()
            elif time.monotonic() - heard > _PATIENCE_SECONDS:
                raise KafkaTroubleError(
                    f"Cannot read {min(self._ends)[0]} to its end. Check that Kafka at {self._cluster.servers} "
                    "answers, and that no transaction hangs there: see docs/operating.md."
                )

    def close(self) -> None:
        self._consumer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def read_all(cluster: Cluster, topic: str, only_partitions: Collection[int] | None = None) -> Iterator[Record]:
    """Everything that the topic holds now."""
    with closing(Reader(cluster, [topic], only_partitions=only_partitions)) as reader:
        yield from reader.catch_up()


def read_latest(cluster: Cluster, topic: str, only_partitions: Collection[int] | None = None) -> dict[bytes, Record]:
    """A compacted topic as it stands: the last record of each key that was not deleted."""
    latest: dict[bytes, Record] = {}
    for record in read_all(cluster, topic, only_partitions):
        latest.pop(record.key or b"", None)
        if record.value is not None:
            latest[record.key or b""] = record
    return latest


def decoded(records: Iterable[Record], kind: type[Value]) -> Iterator[tuple[Record, Value | None]]:
    """None stands for a deleted key."""
    decode = msgspec.json.Decoder(kind).decode
    for record in records:
        try:
            yield record, None if record.value is None else decode(record.value)
        except (ValueError, RecursionError):
            log.warning("Passed over a record that Ghotona did not write", extra={"topic": record.topic})


def _end_offsets(cluster: Cluster, names: Iterable[str], only: Collection[int] | None) -> dict[Partition, int]:
    """The true ends, past any open transaction: committed records may lie behind one."""
    admin = AdminClient(cluster.for_confluent())
    try:
        wanted = {
            TopicPartition(topic, number): OffsetSpec.latest()  # type: ignore[no-untyped-call]
            for topic in map(cluster.topic, names)
            for number in admin.list_topics(topic, _ANSWER_SECONDS).topics[topic].partitions
            if only is None or number in only
        }
        if not wanted:
            raise KafkaTroubleError(
                f"Kafka has no such topic under {cluster.prefix} yet. Start `ghotona worker` first."
            )
        ends = admin.list_offsets(
            wanted, isolation_level=IsolationLevel.READ_UNCOMMITTED, request_timeout=_ANSWER_SECONDS
        )
        return {(at.topic.removeprefix(cluster.prefix), at.partition): end.result().offset for at, end in ends.items()}
    except KafkaException as error:
        raise KafkaTroubleError(f"Cannot read from {cluster.servers} ({error.args[0].str()}). Check Kafka.") from None
