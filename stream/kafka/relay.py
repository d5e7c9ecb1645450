"""Passes each stored event alert on to grouping, under its grouping key.

It reads the alert topics. If detection sent both copies itself, a crash between the two could leave an alert in no
event for good: the post comes again, but a newer model may then call it neutral.
"""

import logging
import threading
from contextlib import closing

import msgspec
from confluent_kafka import Consumer, KafkaException, TopicPartition

from detectors.grouping import grouping_key
from detectors.records import EVENT_LABELS, Alert
from stream.kafka import topics
from stream.kafka.cluster import Cluster, KafkaTroubleError
from stream.kafka.reading import group_options, poll_for
from stream.kafka.writing import Writer

log = logging.getLogger(__name__)

_read_alert = msgspec.json.Decoder(Alert).decode


def relay_until(cluster: Cluster, session_seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            with closing(Consumer(group_options(cluster, "relay", session_seconds))) as consumer:
                consumer.subscribe([cluster.topic(topics.ALERTS[label]) for label in EVENT_LABELS])
                writer = Writer(cluster, 2 * session_seconds)
                while not stop.is_set():
                    _relay_batch(consumer, writer)
        except (KafkaException, KafkaTroubleError) as error:
            log.warning("The relay starts again from its last commit", extra={"cause": str(error)})
            stop.wait(1)


def _relay_batch(consumer: Consumer, writer: Writer) -> None:
    ends = {}
    for message in poll_for(consumer):
        ends[message.topic() or "", message.partition() or 0] = (message.offset() or 0) + 1
        try:
            writer.send(topics.GROUPING, grouping_key(_read_alert(message.value() or b"")), message.value())
        except (ValueError, RecursionError):
            log.warning("Passed over a record that no worker wrote", extra={"topic": message.topic()})
    if ends:
        writer.confirm()
        consumer.commit(offsets=[TopicPartition(*place, end) for place, end in ends.items()], asynchronous=False)
