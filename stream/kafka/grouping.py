"""The second stage: event alerts, keyed by label and district, become events.

A batch's events, memberships, state and offsets are one Kafka transaction, tied to the generation of the consumer group
in which the state was loaded. A worker that was paused while its partitions moved on therefore commits nothing.
Faust's tables cannot promise that, so this stage uses librdkafka.
"""

import logging
import threading
import uuid
from collections import Counter
from contextlib import closing
from typing import Any

import msgspec
from confluent_kafka import Consumer, KafkaException, Message, TopicPartition

from detectors.grouping import Changes, Grouper, StateRecord, grouping_key, key_of
from detectors.records import Alert
from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.cluster import Cluster, KafkaTroubleError
from stream.kafka.reading import group_options, poll_for, read_latest
from stream.kafka.records import Membership
from stream.kafka.writing import Writer
from stream.metrics import Metrics

log = logging.getLogger(__name__)

_read_alert = msgspec.json.Decoder(Alert).decode


class GroupingStage:
    def __init__(self, cluster: Cluster, metrics: Metrics, session_seconds: float) -> None:
        self.cluster, self.metrics, self.session_seconds = cluster, metrics, session_seconds
        self.partitions: list[int] = []  # this worker's, from before it has loaded their state
        self.loaded = False

    def group_until(self, stop: threading.Event) -> None:
        transactional_id = self.cluster.topic(f"grouping-{uuid.uuid4().hex}")
        while not stop.is_set():
            try:
                with closing(_Session(self, transactional_id)) as session:
                    while not stop.is_set():
                        session.step()
            # confluent-kafka turns "fenced" into a SystemError when a callback follows it in the same poll.
            except (KafkaException, KafkaTroubleError, SystemError) as error:
                # Memory may now be ahead of Kafka, so all of it is thrown away and loaded again.
                log.warning("Grouping starts again from its last commit", extra={"cause": str(error)})
                stop.wait(1)


class _Session:
    def __init__(self, stage: GroupingStage, transactional_id: str) -> None:
        cluster, session_seconds = stage.cluster, stage.session_seconds
        self._stage, self._cluster = stage, cluster
        self._patience = 2 * session_seconds
        transactions = {"transactional.id": transactional_id, "transaction.timeout.ms": round(self._patience * 1000)}
        self._writer = Writer(cluster, self._patience, transactions | {"retry.backoff.ms": 20})
        self._writer.producer.init_transactions(self._patience)  # which aborts what an earlier session left open
        self._consumer = Consumer(group_options(cluster, "grouping", session_seconds))
        self._consumer.subscribe([cluster.topic(topics.GROUPING)], on_assign=self._assigned, on_revoke=self._revoked)
        self._revoked()

    def _revoked(self, *_arguments: Any) -> None:
        self._stage.partitions, self._stage.loaded = [], False
        self._grouper = Grouper()
        self._batch: list[Message] = []

    def _assigned(self, consumer: Consumer, partitions: list[TopicPartition]) -> None:
        # Taken now: a worker that has been thrown out later reports no generation, which Kafka does not check.
        self._generation = consumer.consumer_group_metadata()
        self._revoked()
        self._stage.partitions = [at.partition for at in partitions]
        if partitions:
            stored = read_latest(self._cluster, topics.GROUPING_STATE, self._stage.partitions)
            self._grouper.restore(_read_state(record.value) for record in stored.values())
        self._stage.loaded = True

    def step(self) -> None:
        for message in poll_for(self._consumer):
            self._batch.append(message)  # a rebalance puts a new list there
        batch, self._batch = self._batch, []
        if batch:
            self._group(batch)

    def _group(self, batch: list[Message]) -> None:
        alerts, partition_of = [], {}
        for message in batch:
            try:
                alerts.append(alert := _read_alert(message.value() or b""))
                partition_of[grouping_key(alert)] = message.partition() or 0
            except ValueError:
                log.warning("Passed over a record that no worker wrote", extra={"topic": message.topic()})
        changes = self._grouper.add(alerts)
        ends = {message.partition() or 0: (message.offset() or 0) + 1 for message in batch}
        offsets = [TopicPartition(self._cluster.topic(topics.GROUPING), *end) for end in ends.items()]

        producer = self._writer.producer
        producer.begin_transaction()
        try:
            self._send(changes, partition_of)
            # Before the generation is checked, so that the next owner finds these records and waits for their outcome.
            self._writer.confirm()
            producer.send_offsets_to_transaction(offsets, self._generation, self._patience)
            producer.commit_transaction(self._patience)
        except KafkaException as error:
            if error.args[0].txn_requires_abort():
                producer.abort_transaction(self._patience)
            raise
        joined = Counter(changes.memberships.values())
        self._stage.metrics.count_events(changes.events, [e for e in changes.events if e.post_count <= joined[e.id]])

    def _send(self, changes: Changes, partition_of: dict[str, int]) -> None:
        send, encode = self._writer.send, msgspec.json.encode
        for event in changes.events:
            send(topics.EVENTS, event.id, encode(event))
        for key, event_id in changes.memberships.items():
            send(topics.MEMBERSHIPS, key, encode(Membership(key, event_id)))
        for record in changes.state:
            send(topics.GROUPING_STATE, record.id, msgspec.msgpack.encode(record), partition_of[record.key])
        for record_id in changes.evicted:
            send(topics.GROUPING_STATE, record_id, None, partition_of[key_of(record_id)])

    def close(self) -> None:
        self._revoked()
        self._consumer.close()


def _read_state(value: bytes | None) -> StateRecord:
    try:
        return msgspec.msgpack.decode(value or b"", type=StateRecord)
    except ValueError:
        raise GhotonaError("The grouping-state topic holds a record that no worker wrote. Delete its key.") from None
