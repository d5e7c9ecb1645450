"""How far a stage is behind. The broker is asked, because a stage that is stuck knows only its last fetch."""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing

from confluent_kafka import Consumer, KafkaException, TopicPartition

from stream.kafka.cluster import Cluster

_PAUSE_SECONDS = 2
_ANSWER_SECONDS = 5


class Lag:
    """`records` has a sum for each partition number that this worker `owns`, and none while the broker is away."""

    def __init__(self, cluster: Cluster, group: str, owns: Callable[[], list[TopicPartition]]) -> None:
        self.records: dict[int, int] = {}
        self._owns = owns
        # It never joins the group. Reading only what is committed, it would wait behind a hanging transaction.
        self._options = cluster.for_confluent() | {
            "group.id": cluster.topic(group),
            "enable.auto.commit": False,
            "isolation.level": "read_uncommitted",
        }

    def watch_until(self, stop: threading.Event) -> None:
        with closing(Consumer(self._options)) as consumer:
            while not stop.wait(_PAUSE_SECONDS):
                consumer.poll(0)  # or its log lines pile up
                try:
                    self.records = self._measure(consumer)
                except KafkaException:
                    self.records = {}

    def _measure(self, consumer: Consumer) -> dict[int, int]:
        owned, records = self._owns(), Counter[int]()
        for at in consumer.committed(owned, _ANSWER_SECONDS) if owned else ():
            first, end = consumer.get_watermark_offsets(at, _ANSWER_SECONDS)
            records[at.partition] += end - max(at.offset, first)  # the offset is negative before the first commit
        return records
