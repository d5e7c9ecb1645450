"""What the relay and grouping share: read alerts in a consumer group, and start again when Kafka fails them."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from typing import Any

import msgspec
from confluent_kafka import Consumer, KafkaException, Message, TopicPartition

from detectors.records import Alert
from stream.kafka.cluster import Cluster, KafkaTroubleError
from stream.kafka.reading import CONSUMER_OPTIONS
from stream.kafka.writing import Writer

log = logging.getLogger(__name__)

_BATCH_SECONDS = 0.15  # detection waits for the interpreter while another stage handles a batch
_BATCH_RECORDS = 2000
_read_alert = msgspec.json.Decoder(Alert).decode


class Stage(ABC):
    """`name` is its consumer group and `topics` are those that it reads, both without the prefix."""

    name: str
    topics: tuple[str, ...]

    def __init__(self, cluster: Cluster, session_seconds: float) -> None:
        self._cluster, self._patience = cluster, 2 * session_seconds
        self._options = {
            **cluster.for_confluent(),
            **CONSUMER_OPTIONS,
            "group.id": cluster.topic(self.name),
            "partition.assignment.strategy": "range",  # eager: `on_assign` is called for every generation
            "session.timeout.ms": round(session_seconds * 1000),
            "heartbeat.interval.ms": round(min(1, session_seconds / 4) * 1000),
        }
        self._batch: list[Message] = []
        self._revoked()

    @abstractmethod
    def _new_writer(self) -> Writer: ...

    @abstractmethod
    def _handle(self, alerts: list[tuple[Message, Alert]], ends: list[TopicPartition]) -> None:
        """Store what comes of these alerts, and then commit `ends`."""

    def run_until(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self._run_session(stop)
            # confluent-kafka turns "fenced" into a SystemError when a callback follows it in the same poll.
            except (KafkaException, KafkaTroubleError, SystemError) as error:
                log.warning("The %s stage starts again from its last commit", self.name, extra={"cause": str(error)})
                stop.wait(1)

    def _run_session(self, stop: threading.Event) -> None:
        self._writer = self._new_writer()
        with closing(Consumer(self._options)) as self._consumer:
            names = list(map(self._cluster.topic, self.topics))
            self._consumer.subscribe(names, on_assign=self._assigned, on_revoke=self._revoked)
            try:
                while not stop.is_set():
                    if batch := self._poll():
                        self._handle(_alerts_in(batch), _ends_of(batch))
            finally:
                self._revoked()

    def _poll(self) -> list[Message]:
        """A rebalance's callbacks run between two records, and drop those before it."""
        deadline = time.monotonic() + _BATCH_SECONDS
        while len(self._batch) < _BATCH_RECORDS and (left := deadline - time.monotonic()) > 0:
            if (message := self._consumer.poll(left)) is not None and not message.error():
                self._batch.append(message)
        batch, self._batch = self._batch, []
        return batch

    def _assigned(self, _consumer: Consumer, partitions: list[TopicPartition]) -> None:
        self._revoked()
        self.partitions = partitions

    def _revoked(self, *_arguments: Any) -> None:
        self.partitions = []
        self._batch = []


def _alerts_in(batch: list[Message]) -> list[tuple[Message, Alert]]:
    alerts = []
    for message in batch:
        with suppress(ValueError, RecursionError):
            alerts.append((message, _read_alert(message.value() or b"")))
    if len(alerts) < len(batch):
        log.warning("Passed over records that no worker wrote", extra={"records": len(batch) - len(alerts)})
    return alerts


def _ends_of(batch: list[Message]) -> list[TopicPartition]:
    ends = {(message.topic() or "", message.partition() or 0): (message.offset() or 0) + 1 for message in batch}
    return [TopicPartition(*place, end) for place, end in ends.items()]
