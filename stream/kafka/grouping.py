"""The last stage: event alerts, keyed by label and district, become events.

A batch's events, memberships, state and offsets are one Kafka transaction, tied to the generation of the consumer group
in which the state was loaded. A worker that was paused while its partitions moved on therefore commits nothing.
Faust's tables cannot promise that, so this stage uses librdkafka.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import msgspec
from confluent_kafka import Consumer, KafkaException, Message, TopicPartition

from detectors.grouping import Changes, Grouper, StateRecord, grouping_key, key_of
from detectors.records import Alert
from lexicons.errors import GhotonaError
from stream.kafka.cluster import Cluster, KafkaTroubleError
from stream.kafka.reading import read_latest
from stream.kafka.records import Membership
from stream.kafka.stages import Stage
from stream.kafka.topics import EVENTS, GROUPING, GROUPING_STATE, MEMBERSHIPS
from stream.kafka.writing import Writer
from stream.metrics import Metrics


class GroupingStage(Stage):
    name = "grouping"
    topics = (GROUPING,)

    def __init__(self, cluster: Cluster, session_seconds: float, metrics: Metrics) -> None:
        super().__init__(cluster, session_seconds)
        self._metrics = metrics
        self._transactional_id = cluster.topic(f"grouping-{uuid.uuid4().hex}")

    def _new_writer(self) -> Writer:
        options = {"transactional.id": self._transactional_id, "transaction.timeout.ms": round(self._patience * 1000)}
        writer = Writer(self._cluster, self._patience, options | {"retry.backoff.ms": 20})
        writer.producer.init_transactions(self._patience)  # which fences the last writer, and aborts what it left open
        return writer

    def _revoked(self, *_arguments: Any) -> None:
        """Memory may now be ahead of Kafka or behind it, so all of it is thrown away."""
        super()._revoked()
        self._grouper, self.loaded = Grouper(), False

    def _assigned(self, consumer: Consumer, partitions: list[TopicPartition]) -> None:
        # Taken now: a worker that has been thrown out later reports no generation, which Kafka does not check.
        self._generation = consumer.consumer_group_metadata()
        super()._assigned(consumer, partitions)
        if partitions:
            stored = read_latest(self._cluster, GROUPING_STATE, [at.partition for at in partitions])
            self._grouper.restore(_read_state(record.value) for record in stored.values())
        self.loaded = True

    def _handle(self, alerts: list[tuple[Message, Alert]], ends: list[TopicPartition]) -> None:
        changes = self._grouper.add([alert for _, alert in alerts])
        producer = self._writer.producer
        producer.begin_transaction()
        try:
            self._send(changes, {grouping_key(alert): message.partition() or 0 for message, alert in alerts})
            # Before the generation is checked, so that the next owner finds these records and waits for their outcome.
            self._writer.confirm()
            # After a broker's restart librdkafka can wait here for good, whatever the timeout that it is given.
            send_offsets = partial(producer.send_offsets_to_transaction, ends, self._generation, self._patience)
            _abandon_after(self._patience + 1, send_offsets)
            producer.commit_transaction(self._patience)
        except KafkaException as error:
            if error.args[0].txn_requires_abort():
                producer.abort_transaction(self._patience)
            raise
        joined = Counter(changes.memberships.values())
        self._metrics.count_events(changes.events, [e for e in changes.events if e.post_count <= joined[e.id]])

    def _send(self, changes: Changes, partition_of: dict[str, int]) -> None:
        send, encode = self._writer.send, msgspec.json.encode
        for event in changes.events:
            send(EVENTS, event.id, encode(event))
        for key, event_id in changes.memberships.items():
            send(MEMBERSHIPS, key, encode(Membership(key, event_id)))
        for record in changes.state:
            send(GROUPING_STATE, record.id, msgspec.msgpack.encode(record), partition_of[record.key])
        for record_id in changes.evicted:
            send(GROUPING_STATE, record_id, None, partition_of[key_of(record_id)])


def _abandon_after(seconds: float, call: Callable[[], object]) -> None:
    """Makes the call on a daemon thread: an executor's thread, if stuck, would keep the process from exiting."""
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        outcome.result(seconds)
    except TimeoutError:
        raise KafkaTroubleError(f"Kafka's client did not answer in {seconds:g} seconds.") from None


def _read_state(value: bytes | None) -> StateRecord:
    try:
        return msgspec.msgpack.decode(value or b"", type=StateRecord)
    except ValueError:
        raise GhotonaError("The grouping-state topic holds a record that no worker wrote. Delete its key.") from None
