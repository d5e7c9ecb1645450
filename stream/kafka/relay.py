"""Passes each stored event alert on to grouping, under its grouping key.

It reads the alert topics. If detection sent both copies itself, a crash between the two could leave an alert in no
event for good: the post comes again, but a newer model may then call it neutral.
"""

from confluent_kafka import Message, TopicPartition

from detectors.grouping import grouping_key
from detectors.records import EVENT_LABELS, Alert
from stream.kafka.stages import Stage
from stream.kafka.topics import ALERTS, GROUPING
from stream.kafka.writing import Writer


class RelayStage(Stage):
    name = "relay"
    topics = tuple(ALERTS[label] for label in EVENT_LABELS)

    def _new_writer(self) -> Writer:
        return Writer(self._cluster, self._patience)

    def _handle(self, alerts: list[tuple[Message, Alert]], ends: list[TopicPartition]) -> None:
        for message, alert in alerts:
            self._writer.send(GROUPING, grouping_key(alert), message.value())
        self._writer.confirm()
        self._consumer.commit(offsets=ends, asynchronous=False)
