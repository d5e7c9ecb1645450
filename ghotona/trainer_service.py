"""`ghotona train --watch`: the trainer as a service, with metrics and probes."""

import asyncio
import logging
import signal
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, generate_latest

from stream.logs import configure_logs
from stream.probes import Address, serve_probes
from stream.service.chores import Chores
from trainer.material import Material
from trainer.training import Trainer

log = logging.getLogger(__name__)


class TrainerService:
    def __init__(self, trainer: Trainer, gather: Callable[[], Material]) -> None:
        self._trainer, self._gather, self._chores = trainer, gather, Chores()
        self.metrics = CollectorRegistry()
        self._last_look = self._gauge("last_look_timestamp_seconds", "When a look for changes last ended well.")
        self._last_run = self._gauge("last_run_timestamp_seconds", "When the latest version was trained.")
        self._refused = self._gauge("last_run_refused", "1 if the gate refused the latest version, and it is not used.")
        self._runs = Counter("ghotona_trainer_runs_total", "Versions trained.", ["outcome"], registry=self.metrics)
        for outcome in ("promoted", "refused", "recorded"):
            self._runs.labels(outcome)

    def serve(self, settings: Mapping[str, Any]) -> None:
        """Until Ctrl-C or SIGTERM, which let a run finish. A failure is logged, and tried again."""
        configure_logs(settings["log_level"])
        address = Address(settings["metrics_host"], settings["metrics_port"], settings["metrics_token"])
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._chores.stop.set())
        with closing(self._chores):
            asyncio.run(self._serve(address, settings["train_every"]))

    async def _serve(self, address: Address, pause: float) -> None:
        async with serve_probes(address, lambda: generate_latest(self.metrics), self._is_ready) as port:
            log.info("Started", extra={"model": self._trainer.registry.in_force(), "metrics_port": port})
            self._chores.repeat("trainer", self._train_if_changed, pause)
            while not self._chores.stop.is_set():
                await asyncio.sleep(0.2)

    async def _is_ready(self) -> bool:
        return not self._chores.failing

    def _train_if_changed(self) -> None:
        registry = self._trainer.registry
        if not self._trainer.has_tried(material := self._gather()):
            version = self._trainer.train(material)
            outcome = "refused" if not version.passed else "promoted" if self._trainer.promotes else "recorded"
            self._runs.labels(outcome).inc()
            level = logging.INFO if version.passed else logging.WARNING
            log.log(level, f"{outcome.title()} a version", extra={"model": version.name, "reason": version.reason})
        if latest := registry.latest():  # so that a restart hides no refusal
            self._last_run.set(latest.created_at.timestamp())
            self._refused.set(not latest.passed and latest.name != registry.in_force())
        self._last_look.set_to_current_time()

    def _gauge(self, name: str, help_: str) -> Gauge:
        return Gauge(f"ghotona_trainer_{name}", help_, registry=self.metrics)
