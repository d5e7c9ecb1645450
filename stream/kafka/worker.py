"""The worker process: detection in a Faust agent, and beside it grouping, the models topic and the probes."""

import asyncio
import gc
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvloop

from stream.kafka.cluster import Cluster
from stream.kafka.detection import DetectionStage
from stream.kafka.faust_app import PostsAgent
from stream.kafka.grouping import GroupingStage
from stream.kafka.lag import Lag
from stream.kafka.models import PublishedPipeline
from stream.kafka.relay import RelayStage
from stream.metrics import Metrics
from stream.probes import Address, serve_probes

log = logging.getLogger(__name__)

# Under the 30 seconds that Kubernetes waits before it kills.
DRAIN_SECONDS = 25
_SECONDS_BETWEEN_UPDATES = 0.25


class Worker:
    def __init__(self, cluster: Cluster, pipeline: PublishedPipeline, address: Address, session_seconds: float) -> None:
        self._cluster, self._pipeline, self._address, self._session = cluster, pipeline, address, session_seconds
        self._metrics = Metrics(lambda: pipeline().model.name)
        self._detection = DetectionStage(cluster, pipeline, self._metrics)
        self._grouping = GroupingStage(cluster, session_seconds, self._metrics)
        self._relay = RelayStage(cluster, session_seconds)
        self._lags = {
            "detection": Lag(cluster, "detection", lambda: self._agent.partitions),
            "relay": Lag(cluster, "relay", lambda: self._relay.partitions),
            "grouping": Lag(cluster, "grouping", lambda: self._grouping.partitions),
        }

    def run(self) -> None:
        """Until SIGINT or SIGTERM, which drain, or a failure, which commits nothing that was not confirmed."""
        gc.freeze()  # or each full collection walks the lexicons, and posts wait for it
        uvloop.run(self._serve())
        log.info("Stopped")

    async def _serve(self) -> None:
        self._agent: PostsAgent = PostsAgent(self._cluster, self._detection.handle, self._session)
        self._stop, stop_threads, loop = asyncio.Event(), threading.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._on_signal)
        tasks = [self._relay.run_until, self._grouping.run_until, self._follow_models]
        tasks += [lag.watch_until for lag in self._lags.values()]
        threads = ThreadPoolExecutor(len(tasks))  # their own: on a small machine they would fill the loop's pool
        async with serve_probes(self._address, self._exposition, self._is_ready) as port:
            log.info("Started", extra={"model": self._pipeline().model.name, "metrics_port": port})
            parts: list[asyncio.Future[Any]] = [asyncio.create_task(self._agent.run(self._stop))]
            parts += [loop.run_in_executor(threads, task, stop_threads) for task in tasks]
            signalled = asyncio.create_task(self._stop.wait())
            await asyncio.wait([*parts, signalled], return_when=asyncio.FIRST_COMPLETED)
            self._stop.set()
            stop_threads.set()
            deadline = threading.Timer(DRAIN_SECONDS, _leave_at_once)
            deadline.daemon = True
            deadline.start()
            await asyncio.wait(parts)
            await asyncio.gather(*parts)

    def _follow_models(self, stop: threading.Event) -> None:
        while not stop.wait(_SECONDS_BETWEEN_UPDATES):
            self._pipeline.update()

    def _on_signal(self) -> None:
        if self._stop.is_set():
            _leave_at_once()
        log.info("Draining; a second signal stops at once")
        self._stop.set()

    def _exposition(self) -> bytes:
        for stage, lag in self._lags.items():
            self._metrics.set_lag(stage, lag.records)
        return self._metrics.exposition()

    async def _is_ready(self) -> bool:
        return self._agent.joined and self._grouping.loaded and await asyncio.to_thread(self._detection.broker_answers)


def _leave_at_once() -> None:
    log.error("Stopped without draining. Nothing is lost: what was not confirmed will be read again")
    os._exit(1)
