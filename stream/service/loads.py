"""Archives on their way in, from the command line or an upload: one after another, each with its progress."""

import datetime as dt
import logging
import secrets
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal

from detectors.records import DHAKA, Post
from lexicons.errors import GhotonaError
from stream.archives import Account, Batch, ReadOptions, Source, read_posts
from stream.service.runner import Runner

log = logging.getLogger(__name__)

PROBLEMS_KEPT = 100
_LOADS_REMEMBERED = 50


@dataclass
class Load:
    """`last_day` is that of the latest post that is not dated in the future."""

    name: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["waiting", "loading", "done", "failed"] = "waiting"
    progress: float | None = 0
    account: Account = field(default_factory=Account)
    problems: list[str] = field(default_factory=list)
    error: str | None = None
    last_day: dt.date | None = None

    @property
    def busy(self) -> bool:
        return self.state in ("waiting", "loading")


class Loader:
    def __init__(self, runner: Runner) -> None:
        self.loads: deque[Load] = deque(maxlen=_LOADS_REMEMBERED)  # the latest first
        self._runner = runner
        self._worker = ThreadPoolExecutor(1, "load")
        self._stop = threading.Event()

    def start(self, source: Source, name: str, options: ReadOptions) -> tuple[Load, Future[None]]:
        self.loads.appendleft(load := Load(name))
        return load, self._worker.submit(self._load, load, source, options)

    def close(self) -> None:
        """What is stored stays, and loading the file again doubles nothing."""
        self._stop.set()
        self._worker.shutdown(cancel_futures=True)

    def _load(self, load: Load, source: Source, options: ReadOptions) -> None:
        load.state = "loading"
        try:
            for batch in read_posts(source, options, load.name):
                if self._stop.is_set():
                    raise GhotonaError(f"Stopped before the end of {load.name}. Load it again: that doubles nothing.")
                self._store(load, batch)
        except GhotonaError as error:
            # Not logged: a reader's message may list an upload's first row.
            load.state, load.error = "failed", str(error)
        except Exception:
            load.state, load.error = "failed", "An internal error stopped this file. The log has the details."
            log.exception("A file could not be loaded")
        else:
            load.state, load.progress = "done", 1

    def _store(self, load: Load, batch: Batch[Post]) -> None:
        alerts = self._runner.submit(batch.posts).result() if batch.posts else ()
        load.account.add(batch)
        load.account.add_alerts(detected := list(filter(None, alerts)))
        if failed := len(alerts) - len(detected):
            load.account.accepted -= failed
            load.account.rejected["detector_failed"] += failed
        load.progress = batch.progress
        load.problems += map(str, batch.problems[: PROBLEMS_KEPT - len(load.problems)])
        now = dt.datetime.now(dt.UTC)
        if times := [post.created_at for post in batch.posts if post.created_at and post.created_at <= now]:
            load.last_day = max(max(times).astimezone(DHAKA).date(), load.last_day or dt.date.min)
