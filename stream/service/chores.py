"""The work that goes on beside the requests, each kind in its own thread."""

import logging
import threading
import time
from collections.abc import Callable

from lexicons.errors import GhotonaError
from stream.store.database import Database
from stream.store.expiry import expire, scrub

log = logging.getLogger(__name__)

_LONGEST_RETRY_SECONDS = 15
_HOUR, _DAY = 3_600, 86_400


class Chores:
    def __init__(self) -> None:
        self.failing: dict[str, str] = {}  # by name, why the last try failed
        self.stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def repeat(self, name: str, chore: Callable[[], object], pause: float) -> None:
        """Now, and then after each pause. A failure is logged once and tried again, less and less often."""
        self._threads.append(thread := threading.Thread(target=self._loop, args=(name, chore, pause), name=name))
        thread.start()

    def close(self) -> None:
        self.stop.set()
        for thread in self._threads:
            thread.join()

    def _loop(self, name: str, chore: Callable[[], object], pause: float) -> None:
        wait = 0.0
        while not self.stop.wait(wait):
            try:
                chore()
            except Exception as error:
                known = isinstance(error, GhotonaError)
                cause = str(error) if known else f"An internal error stopped the {name}. The log has the details."
                if self.failing.get(name) != cause:
                    log.error(cause, extra={"chore": name}, exc_info=not known)
                self.failing[name], wait = cause, min(2 * wait + 0.5, _LONGEST_RETRY_SECONDS)
            else:
                self.failing.pop(name, None)
                wait = pause


class Expiry:
    """Deletes what has expired at least hourly. Scrubbing rewrites the file, so it waits up to a day."""

    def __init__(self, database: Database, retention_days: float) -> None:
        self._database, self._retention = database, retention_days * _DAY
        self.pause = max(0.5, min(_HOUR, self._retention / 720))
        self._next_scrub = 0.0

    def __call__(self) -> None:
        now = time.time()
        expire(self._database, now - self._retention)
        if now >= self._next_scrub and scrub(self._database):
            self._next_scrub = now + min(_DAY, self._retention / 30)
