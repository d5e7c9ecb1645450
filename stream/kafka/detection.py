"""The first stage: records of `posts` in, alerts and dead letters out."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, filterfalse, repeat
from zlib import crc32

import msgspec
from aiokafka import ConsumerRecord

from detectors.grouping import grouping_key
from detectors.pipeline import Pipeline
from detectors.records import EVENT_LABELS, Alert, Post
from stream.detecting import DETECTOR_FAILED, detect_each
from stream.intake import Rejection, excerpt_of, read_record, read_records
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.records import DeadLetter
from stream.kafka.writing import ANY_PARTITION, MAX_RECORD_BYTES, Writer
from stream.metrics import Metrics
from stream.refusals import Refused

# How long the broker may be away before the worker gives up.
_PATIENCE_SECONDS = 900
_BYTES_AT_ONCE = 2 << 20
_MAX_ALERT_BYTES = MAX_RECORD_BYTES - 10_000  # room for the key
_encode = msgspec.json.Encoder().encode


class DetectionStage:
    def __init__(self, cluster: Cluster, pipeline: Callable[[], Pipeline], metrics: Metrics) -> None:
        self._pipeline, self._metrics = pipeline, metrics
        self._writer = Writer(cluster, _PATIENCE_SECONDS)
        self._partitions: dict[str, int] = {}

    def handle(self, fetch: Sequence[ConsumerRecord]) -> None:
        """Returns only when Kafka has stored every output of these records."""
        for records in _slices(fetch):
            posts, rejections = read_records([record.value for record in records])
            alerts, unsent = self._send_alerts(detect_each(self._pipeline(), posts))
            rejections += _reject(unsent, records) if unsent else []
            for rejection in rejections:
                letter = _dead_letter(rejection, records[rejection.record])
                self._writer.send(topics.DEAD_LETTERS, letter.key, _encode(letter))
            self._writer.confirm()
            self._metrics.count_alerts(alerts, arrived=min(record.timestamp for record in records) / 1000)
            for rejection in rejections:
                self._metrics.count_dead_letter(rejection.reason)

    def _send_alerts(self, alerts: Sequence[Alert | None]) -> tuple[list[Alert], dict[int, Refused]]:
        """Gives those that were sent, and by index why each other was not: trying would stop its partition for good."""
        send, sent, unsent = self._writer.send, [], {}
        for index, alert in enumerate(alerts):
            if alert is None:
                unsent[index] = DETECTOR_FAILED
            elif len(value := _encode(alert)) > _MAX_ALERT_BYTES:
                unsent[index] = Refused("too_large", "The alert is over the 1 MB that a record holds. Shorten its url.")
            else:
                partition = self._partition_of(alert) if alert.label in EVENT_LABELS else ANY_PARTITION
                send(topics.ALERTS[alert.label], alert.key, value, partition)
                sent.append(alert)
        return sent, unsent

    def _partition_of(self, alert: Alert) -> int:
        """Alerts that could be one event share a partition, so that grouping gets them in order."""
        if (topic := topics.ALERTS[alert.label]) not in self._partitions:
            self._partitions[topic] = self._writer.count_partitions(topic, _PATIENCE_SECONDS)
        return crc32(grouping_key(alert).encode()) % self._partitions[topic]

    def broker_answers(self) -> bool:
        return self._writer.broker_answers(topics.POSTS, seconds=1)


def _slices(fetch: Sequence[ConsumerRecord]) -> Iterator[Sequence[ConsumerRecord]]:
    """A fetch is limited only by its compressed size, and its posts take several times their bytes."""
    start = size = 0
    for end, record in enumerate(fetch, 1):
        size += record.serialized_value_size
        if size >= _BYTES_AT_ONCE or end == len(fetch):
            yield fetch[start:end]
            start, size = end, 0


def _reject(unsent: Mapping[int, Refused], records: Sequence[ConsumerRecord]) -> list[Rejection]:
    """Rejections for these posts of the batch, each with its record and its place in that record."""
    origins: list[tuple[Post, int, int]] = []
    for number, record in enumerate(records):
        posts, rejections = read_record(record.value)
        free_lines = filterfalse({rejection.line for rejection in rejections}.__contains__, count(1))
        origins += zip(posts, free_lines, repeat(number))
    rejected = []
    for index, refusal in unsent.items():
        post, line, number = origins[index]
        rejected.append(Rejection(refusal.reason, str(refusal), excerpt_of(post), line, number))
    return rejected


def _dead_letter(rejection: Rejection, record: ConsumerRecord) -> DeadLetter:
    key = f"{record.topic}/{record.partition}/{record.offset}/{rejection.line}"
    arrived_at = dt.datetime.fromtimestamp(min(max(record.timestamp / 1000, 0), 2**32), dt.UTC)
    return DeadLetter(key, rejection.reason, rejection.message, rejection.excerpt, arrived_at)
