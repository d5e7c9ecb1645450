"""Writing records so that none is lost in silence."""

from typing import Any

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from lexicons.errors import GhotonaError
from stream.kafka.cluster import Cluster

# Under the 1 MiB that a broker takes by default.
MAX_RECORD_BYTES = 1_000_000
ANY_PARTITION = -1
_LASTING = (
    *(KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE, KafkaError.INVALID_RECORD),
    *(KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError.UNKNOWN_TOPIC_OR_PART, KafkaError._UNKNOWN_TOPIC),
)


class NotConfirmedError(GhotonaError):
    def __init__(self, topic: str | None, error: KafkaError) -> None:
        super().__init__(
            f"Kafka did not take a record for {topic} ({error.str()}). Check the broker, the topic's "
            "max.message.bytes and this user's rights, then start again: sending twice doubles nothing."
        )
        self.lasting = error.code() in _LASTING  # trying again would not help


class Writer:
    """`send` only queues. A record is safe once `confirm` has returned. It is not compressed, so any client reads it."""

    def __init__(self, cluster: Cluster, patience_seconds: float = 60, options: dict[str, Any] | None = None) -> None:
        self._prefix = cluster.prefix
        self._failure: NotConfirmedError | None = None
        self.producer = Producer(
            cluster.for_confluent()
            | {
                "enable.idempotence": True,  # so every in-sync replica confirms, and a retry keeps its order
                "partitioner": "murmur2_random",  # as Java's clients place keys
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
                raise NotConfirmedError(self._prefix + topic, error.args[0]) from None

    def confirm(self) -> None:
        """Wait until Kafka has stored everything sent so far, and raise if it would not."""
        while self.producer.flush(1):  # in short waits, so that Ctrl-C is heard
            pass
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def _note_failure(self, error: Any, message: Message) -> None:
        if error and not self._failure:
            self._failure = NotConfirmedError(message.topic(), error)
