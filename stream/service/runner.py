"""What the console needs of a runner, and all that the two runners do alike."""

import datetime as dt
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from detectors.explanation import Explanation
from detectors.pipeline import Pipeline
from detectors.records import Alert, Post
from lexicons.errors import GhotonaError
from stream.kafka.records import DeadLetter
from stream.metrics import Metrics
from stream.store.corrections import delete_correction, save_correction
from stream.store.database import Connection, Database
from stream.store.decisions import delete_decision, save_decision
from stream.triage import deciding
from stream.triage.deciding import Outcome
from stream.triage.records import Action, Decision

LAST_ARRIVAL = "last arrival"
_POSTS_A_BATCH = 4_000
# One for each post, with None for one on which the detector failed, and which is now a dead letter.
Alerts = Sequence[Alert | None]


class UnavailableError(GhotonaError):
    """Nothing was acknowledged. The same request can be sent again later."""


class _Delivery(NamedTuple):
    posts: Sequence[Post]
    letters: Sequence[DeadLetter]
    arrived: float
    receipt: Future[Alerts]


class Runner(ABC):
    def __init__(self, database: Database, pipeline: Callable[[], Pipeline]) -> None:
        self.database = database
        self.pipeline = pipeline
        self.metrics = Metrics(lambda: pipeline().model.name)
        self.problem: str | None = None  # why it is not ready
        self._waiting: deque[_Delivery] = deque()
        self._worker = ThreadPoolExecutor(1, "ingest")  # the only thread that touches the pipeline
        self._triage = threading.Lock()

    @abstractmethod
    def _accept(self, posts: Sequence[Post], letters: Sequence[DeadLetter], arrived: float) -> Alerts:
        """Make these safe, or raise. Returns the posts' alerts if they are known yet."""

    @abstractmethod
    def _publish(self, outcome: Outcome) -> None:
        """Make an analyst's outcome safe wherever else it belongs, before it is stored here."""

    @abstractmethod
    def tend(self) -> None:
        """Called again and again while the service runs. It may wait for a moment."""

    def submit(self, posts: Sequence[Post], letters: Sequence[DeadLetter] = ()) -> Future[Alerts]:
        """Done once they are safe. Deliveries that wait together share one batch and one write to the disk."""
        delivery = _Delivery(posts, letters, time.time(), Future())
        self._waiting.append(delivery)
        self._worker.submit(self._take_batch)
        return delivery.receipt

    def explain(self, post: Post) -> Future[Explanation]:
        return self._worker.submit(lambda: self.pipeline().explain(post))

    def decide(self, action: Action) -> Decision:
        with self._triage:
            with self.database.read() as db:
                outcome = deciding.decide(db, action, dt.datetime.now(dt.UTC))
            self._record(outcome)
        for post in filter(None, outcome.corrections.values()):
            self.metrics.count_correction(post.label)
        return next(filter(None, outcome.decisions.values()))

    def undo(self, decision_id: str) -> None:
        with self._triage:
            with self.database.read() as db:
                outcome = deciding.undo(db, decision_id)
            self._record(outcome)

    def delete_correction(self, correction_id: str) -> None:
        with self._triage:
            self._record(Outcome({}, {correction_id: None}))

    def close(self) -> None:
        self._worker.shutdown()
        self.database.close()

    def _record(self, outcome: Outcome) -> None:
        self._publish(outcome)
        with self.database.write() as db:
            store_outcome(db, outcome, time.time())

    def _take_batch(self) -> None:
        batch, posts = [], list[Post]()
        while self._waiting and len(posts) < _POSTS_A_BATCH:
            if (delivery := self._waiting.popleft()).receipt.set_running_or_notify_cancel():
                batch.append(delivery)
                posts += delivery.posts
        if not batch:
            return
        letters = [letter for delivery in batch for letter in delivery.letters]
        try:
            alerts = self._accept(posts, letters, batch[0].arrived)
        except Exception as error:
            for delivery in batch:
                delivery.receipt.set_exception(UnavailableError(error) if isinstance(error, GhotonaError) else error)
            return
        for letter in letters:
            self.metrics.count_dead_letter(letter.reason)
        start = 0
        for delivery in batch:
            delivery.receipt.set_result(alerts[start : (start := start + len(delivery.posts))])


def store_outcome(db: Connection, outcome: Outcome, arrived: float) -> None:
    for decision_id, decision in outcome.decisions.items():
        if decision:
            save_decision(db, decision)
        else:
            delete_decision(db, decision_id)
    for correction_id, post in outcome.corrections.items():
        if post:
            save_correction(db, correction_id, post, arrived)
        else:
            delete_correction(db, correction_id)
