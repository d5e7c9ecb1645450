"""Worker processes on a local broker, for tests, chaos runs and benchmarks."""

import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from confluent_kafka import Consumer, KafkaException, TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from deploy.kafka.broker import free_port

T = TypeVar("T")
GHOTONA = (sys.executable, "-m", "ghotona")


def wait_for(condition: Callable[[], T], what: str, seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.05)
    return result


class WorkerProcess:
    """`ghotona worker` with these flags. Its log is a file in `folder`."""

    def __init__(self, flags: Sequence[str], folder: Path, program: Sequence[str] = GHOTONA) -> None:
        self.port = free_port()
        self.log = folder / f"worker-{self.port}.log"
        command = [*program, "worker", "--home", str(folder / "home"), "--metrics-port", str(self.port), *flags]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"OMP_NUM_THREADS": "1"})

    def get(self, path: str) -> str | None:
        """None if it does not answer 200."""
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}", timeout=5) as response:
            return response.read().decode()
        return None

    def metric(self, name: str, **labels: str) -> float:
        """The sum over the series that have these labels."""
        families = text_string_to_metric_families(self.get("/metrics") or "")
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def wait_until_ready(self) -> Self:
        wait_for(lambda: self.process.poll() is not None or self.get("/readyz"), "a worker to be ready")
        if self.process.poll() is not None:
            raise RuntimeError(f"The worker stopped: {self.log.read_text()}")
        return self

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.kill()


def is_idle(servers: str, prefix: str) -> bool:
    """Whether every stage has committed everything that there is."""
    relayed = (("relay", f"alerts.{label}") for label in ("celebrating", "protesting", "religious"))
    stages = (("detection", "posts"), *relayed, ("grouping", "grouping"))
    return all(has_committed_all(servers, prefix + group, prefix + topic) for group, topic in stages)


def has_committed_all(servers: str, group: str, topic: str) -> bool:
    consumer = Consumer({"bootstrap.servers": servers, "group.id": group, "log_level": 0})
    try:
        partitions = [TopicPartition(topic, n) for n in consumer.list_topics(topic, 5).topics[topic].partitions]
        return bool(partitions) and all(
            max(at.offset, 0) >= consumer.get_watermark_offsets(at, 5)[1] for at in consumer.committed(partitions, 5)
        )
    except KafkaException:
        return False
    finally:
        consumer.close()
