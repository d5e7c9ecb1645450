"""Writing records so that none is lost in silence."""

from typing import Any

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from lexicons.errors import GhotonaError
from stream.kafka.cluster import Cluster, KafkaTroubleError

# Under the 1 MiB that a broker takes by default.
MAX_RECORD_BYTES = 1_000_000
ANY_PARTITION = -1
_LASTING = (
    *(KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE, KafkaError.INVALID_RECORD),
    *(KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError.UNKNOWN_TOPIC_OR_PART, KafkaError._UNKNOWN_TOPIC),
)


class Writer:
    """`send` only queues. A record is safe once `confirm` has returned."""

    def __init__(self, cluster: Cluster, patience_seconds: float = 60, options: dict[str, Any] | None = None) -> None:
        self._prefix = cluster.prefix
        self._failure: GhotonaError | None = None
        self.producer = Producer(
            cluster.for_confluent()
            | {
                "enable.idempotence": True,  # so every in-sync replica confirms, and a retry keeps its order
                "partitioner": "murmur2_random",  # as Java's clients place keys
                "compression.type": "none",  # some clients read the quick codecs only with an extra package
                "linger.ms": 50,  # `confirm` does not wait for this
                "message.max.bytes": MAX_RECORD_BYTES,
                "queue.buffering.max.kbytes": 32 << 10,
                "delivery.timeout.ms": round(patience_seconds * 1000),
                "delivery.report.only.error": True,
                "on_delivery": self._note_failure,
            }
            | (options or {})
        )

    def send(self, topic: str, key: str | bytes | None, value: bytes | None, partition: int = ANY_PARTITION) -> None:
        """Queue a record for a topic named without its prefix. A value of None deletes a compacted topic's key."""
        while True:
            try:
                return self.producer.produce(self._prefix + topic, value, key, partition)
            except BufferError:
                self.confirm()
            except KafkaException as error:
                raise _refusal(self._prefix + topic, error.args[0]) from None

    def confirm(self) -> None:
        """Wait until Kafka has stored everything sent so far, and raise if it would not."""
        while self.producer.flush(1):  # in short waits, so that Ctrl-C is heard
            pass
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def count_partitions(self, topic: str, seconds: float) -> int:
        name = self._prefix + topic
        try:
            # A broker that has just started may know of none yet, and every topic has partition 0.
            return len(self.producer.list_topics(name, timeout=seconds).topics[name].partitions) or 1
        except KafkaException as error:
            raise _refusal(name, error.args[0]) from None

    def broker_answers(self, topic: str, seconds: float) -> bool:
        """Whether a broker says in time what it knows of this topic. Any thread may ask."""
        try:
            self.producer.list_topics(self._prefix + topic, timeout=seconds)
        except KafkaException:
            return False
        return True

    def _note_failure(self, error: Any, message: Message) -> None:
        # In a transaction, the one refusal that says why comes among those of the records purged with it.
        if error and (not self._failure or error.code() in _LASTING):
            self._failure = _refusal(message.topic(), error)


def _refusal(topic: str | None, error: KafkaError) -> GhotonaError:
    return (GhotonaError if error.code() in _LASTING else KafkaTroubleError)(
        f"Kafka did not take a record for {topic} ({error.str()}). Check the broker, the topic's "
        "max.message.bytes and this user's rights, then start again: sending twice doubles nothing."
    )
