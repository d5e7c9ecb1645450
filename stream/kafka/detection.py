"""The first stage: records of `posts` in, alerts and dead letters out."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import msgspec
from aiokafka import ConsumerRecord
from confluent_kafka import KafkaException

from detectors.grouping import grouping_key
from detectors.pipeline import Pipeline
from detectors.records import EVENT_LABELS, Alert
from stream.intake import REASONS, Rejection, read_record, read_records
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.records import DeadLetter
from stream.kafka.writing import MAX_RECORD_BYTES, Writer
from stream.metrics import Metrics

# How long the broker may be away before the worker gives up.
_PATIENCE_SECONDS = 900
_BYTES_AT_ONCE = 2 << 20
_MAX_ALERT_BYTES = MAX_RECORD_BYTES - 10_000  # room for the key
_encode = msgspec.json.Encoder().encode


class DetectionStage:
    def __init__(self, cluster: Cluster, pipeline: Callable[[], Pipeline], metrics: Metrics) -> None:
        self._pipeline, self._metrics = pipeline, metrics
        self._writer = Writer(cluster, _PATIENCE_SECONDS)
        self._posts_topic = cluster.topic(topics.POSTS)
        for reason in REASONS:
            metrics.count_dead_letters(reason, 0)

    def handle(self, fetch: Sequence[ConsumerRecord]) -> None:
        """Returns only when Kafka has stored every output of these records."""
        for records in _slices(fetch):
            posts, rejections = read_records([record.value for record in records])
            alerts = self._pipeline().detect(posts)
            if too_large := self._send_alerts(alerts):
                rejections += _locate(too_large, records)
                alerts = [alert for index, alert in enumerate(alerts) if index not in too_large]
            for rejection in rejections:
                letter = _dead_letter(rejection, records[rejection.record])
                self._writer.send(topics.DEAD_LETTERS, letter.key, _encode(letter))
            self._writer.confirm()
            self._metrics.count_alerts(alerts, arrived=min(record.timestamp for record in records) / 1000)
            for reason, count in Counter(rejection.reason for rejection in rejections).items():
                self._metrics.count_dead_letters(reason, count)

    def _send_alerts(self, alerts: list[Alert]) -> set[int]:
        """Gives the indices of those that no record can hold. Sending one would stop its partition for good."""
        send, too_large = self._writer.send, set()
        for index, alert in enumerate(alerts):
            value = _encode(alert)
            if len(value) > _MAX_ALERT_BYTES:
                too_large.add(index)
                continue
            send(topics.ALERTS[alert.label], alert.key, value)
            if alert.label in EVENT_LABELS:
                send(topics.GROUPING, grouping_key(alert), value)
        return too_large

    def broker_answers(self) -> bool:
        try:
            self._writer.producer.list_topics(self._posts_topic, timeout=1)
        except KafkaException:
            return False
        return True


def _slices(fetch: Sequence[ConsumerRecord]) -> Iterator[Sequence[ConsumerRecord]]:
    """A fetch is limited only by its compressed size, and its posts take several times their bytes."""
    start = size = 0
    for end, record in enumerate(fetch, 1):
        size += record.serialized_value_size
        if size >= _BYTES_AT_ONCE or end == len(fetch):
            yield fetch[start:end]
            start, size = end, 0


def _locate(indices: set[int], records: Sequence[ConsumerRecord]) -> list[Rejection]:
    """A rejection for each of these posts of the batch. Its line comes after those that the record has."""
    message = "The post's alert is over the 1 MB that a record holds. Shorten its url."
    origins = []
    for number, record in enumerate(records):
        posts, rejections = read_record(record.value)
        first_free_line = max((rejection.line for rejection in rejections), default=0) + 1
        origins += [(first_free_line + place, number) for place in range(len(posts))]
    return [Rejection("too_large", message, "", *origins[index]) for index in sorted(indices)]


def _dead_letter(rejection: Rejection, record: ConsumerRecord) -> DeadLetter:
    key = f"{record.topic}/{record.partition}/{record.offset}/{rejection.line}"
    arrived_at = dt.datetime.fromtimestamp(min(max(record.timestamp / 1000, 0), 2**32), dt.UTC)
    return DeadLetter(key, rejection.reason, rejection.message, rejection.excerpt, arrived_at)
