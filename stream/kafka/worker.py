"""The worker process: detection in a Faust agent, and beside it grouping, the models topic and the probes."""

import asyncio
import gc
import logging
import os
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass

import uvloop

from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.detection import DetectionStage
from stream.kafka.faust_app import PostsAgent
from stream.kafka.grouping import group_until
from stream.kafka.models import PublishedPipeline, warm_up
from stream.kafka.probes import Address, serve_probes
from stream.kafka.topics import ensure_topics
from stream.metrics import Metrics

log = logging.getLogger(__name__)

# Under the 30 seconds that Kubernetes waits before it kills.
DRAIN_SECONDS = 25

Task = Callable[[threading.Event], None]


@dataclass
class Worker:
    cluster: Cluster
    pipeline: Pipeline
    open_published: Callable[[bytes], Pipeline] | None  # None pins `pipeline`
    address: Address
    session_seconds: float

    def run(self) -> None:
        """Until SIGINT or SIGTERM, which drain, or a failure, which commits nothing that was not confirmed."""
        partitions = ensure_topics(self.cluster)
        if partitions[topics.GROUPING] != partitions[topics.GROUPING_STATE]:
            raise GhotonaError("The topics grouping and grouping-state must have the same number of partitions.")
        self._metrics = Metrics()
        self._grouping = threading.Event()
        tasks: list[Task] = [
            lambda stop: group_until(stop, self._grouping, self.cluster, self._metrics, self.session_seconds)
        ]
        warm_up(self.pipeline)
        self._current: Callable[[], Pipeline] = lambda: self.pipeline
        if self.open_published:
            self._current = published = PublishedPipeline(self.cluster, self.pipeline, self.open_published)
            tasks.append(published.follow_until)
        gc.freeze()  # or each full collection walks the lexicons, and posts wait for it
        uvloop.run(self._serve(tasks))
        log.info("Stopped")

    async def _serve(self, tasks: list[Task]) -> None:
        self._stage = DetectionStage(self.cluster, self._current, self._metrics)
        self._agent = PostsAgent(self.cluster, self._stage.handle, self.session_seconds)
        self._stop, stop_threads = asyncio.Event(), threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._on_signal)
        async with serve_probes(self.address, self._exposition, self._is_ready) as port:
            log.info("Started", extra={"model": self._current().model.name, "metrics_port": port})
            parts = [asyncio.create_task(self._agent.run(self._stop))]
            parts += [asyncio.create_task(asyncio.to_thread(task, stop_threads)) for task in tasks]
            signalled = asyncio.create_task(self._stop.wait())
            await asyncio.wait([*parts, signalled], return_when=asyncio.FIRST_COMPLETED)
            self._stop.set()
            stop_threads.set()
            deadline = threading.Timer(DRAIN_SECONDS, _leave_at_once)
            deadline.daemon = True
            deadline.start()
            await asyncio.wait(parts)
            await asyncio.gather(*parts)

    def _on_signal(self) -> None:
        if self._stop.is_set():
            _leave_at_once()
        log.info("Draining; a second signal stops at once")
        self._stop.set()

    def _exposition(self) -> bytes:
        self._metrics.set_model(self._current().model.name)
        self._metrics.set_lag("detection", self._agent.lag())
        return self._metrics.exposition()

    async def _is_ready(self) -> bool:
        return self._agent.joined and self._grouping.is_set() and await asyncio.to_thread(self._stage.broker_answers)


def _leave_at_once() -> None:
    log.error("Stopped without draining. Nothing is lost: what was not confirmed will be read again")
    os._exit(1)
