"""Every Prometheus metric of both runners. Each label has a few fixed values, and none comes from a post."""

import time
from collections import Counter as Tally
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector, generate_latest

from detectors.records import EVENT_LABELS, LABELS, LANGUAGES, Alert, Event
from stream.drift import Drift
from stream.refusals import REASONS

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_DELAY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300, 3600)
_kind = attrgetter("language", "label", "unsure")


class Metrics:
    def __init__(self, model_name: Callable[[], str] = str) -> None:
        self._model_name = model_name
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._posts = self._counter("posts", "Posts read.", "language", LANGUAGES)
        self._alerts = self._counter("alerts", "Alerts on Bengali and Banglish posts.", "label", LABELS)
        self._unsure = self._counter("unsure_alerts", "Alerts that the model was unsure of.", "label", LABELS)
        self._events = self._counter("events", "New events.", "label", EVENT_LABELS)
        self._revisions = self._counter("event_revisions", "Event revisions published.", "label", EVENT_LABELS)
        self._dead_letters = self._counter(
            "dead_letters", "Posts and records that could not be read.", "reason", REASONS
        )
        self._corrections = self._counter("corrections", "Corrections by analysts.", "label", LABELS)
        self._lag = self._gauge("consumer_lag_records", "Records not yet handled.", "stage", "partition")
        self._last_post = self._gauge("last_post_timestamp_seconds", "When a post last came; 0 before the first.")
        self._model = Info("ghotona_model", "The model in use.", registry=self.registry)
        self._delay = Histogram(
            "ghotona_delay_seconds",
            "From the arrival of a batch's oldest post until the batch's alerts were stored.",
            buckets=_DELAY_BUCKETS,
            registry=self.registry,
        )
        self._drift = Drift()
        drift = self._gauge("drift_ratio", "How far the recent mix of languages and labels is from the usual, 0 to 1.")
        drift.set_function(lambda: self._drift.distance)

    def count_alerts(self, alerts: Sequence[Alert], arrived: float) -> None:
        """Call once the alerts are safely stored. `arrived` is the Unix time at which the oldest of them came in."""
        if not alerts:
            return
        kinds = Tally(map(_kind, alerts))
        for (language, label, unsure), count in kinds.items():
            self._posts.labels(language).inc(count)
            if label:
                self._alerts.labels(label).inc(count)
                self._unsure.labels(label).inc(count * unsure)
        self._drift.add(kinds)
        self._last_post.set_to_current_time()
        self._delay.observe(max(0, time.time() - arrived))

    def count_events(self, revisions: Iterable[Event], new: Iterable[Event]) -> None:
        """`new` holds those of the published revisions whose event had not been published before."""
        for event in revisions:
            self._revisions.labels(event.label).inc()
        for event in new:
            self._events.labels(event.label).inc()

    def count_dead_letter(self, reason: str) -> None:
        self._dead_letters.labels(reason).inc()

    def count_correction(self, label: str) -> None:
        self._corrections.labels(label).inc()

    def set_lag(self, stage: str, by_partition: Mapping[int, int]) -> None:
        """Replace a stage's lag, so that a partition that went to another worker is no longer reported here."""
        self._lag.remove_by_labels({"stage": stage})
        for partition, records in by_partition.items():
            self._lag.labels(stage, partition).set(max(0, records))

    def exposition(self) -> bytes:
        """The body of `/metrics`, of type `CONTENT_TYPE`."""
        self._model.info({"model": self._model_name()})
        return generate_latest(self.registry)

    def _counter(self, name: str, help_: str, label: str, values: Iterable[str]) -> Counter:
        counter = Counter(f"ghotona_{name}_total", help_, [label], registry=self.registry)
        for value in values:  # a series that starts at zero shows its first increase
            counter.labels(value)
        return counter

    def _gauge(self, name: str, help_: str, *labels: str) -> Gauge:
        return Gauge(f"ghotona_{name}", help_, labels, registry=self.registry)
