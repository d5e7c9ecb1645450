"""The embedded runner: detection and grouping in this process, and one SQLite transaction for each batch."""

import datetime as dt
import time
from collections.abc import Callable, Sequence

from xxhash import xxh3_64_hexdigest

from detectors.grouping import Grouper
from detectors.pipeline import Pipeline
from detectors.records import Post
from stream.detecting import DETECTOR_FAILED, detect_each
from stream.intake import excerpt_of
from stream.kafka.records import DeadLetter
from stream.service.runner import LAST_ARRIVAL, Alerts, Runner
from stream.store import events
from stream.store.alerts import add_alerts
from stream.store.cards import refresh_cards
from stream.store.database import Database, StorageError, set_note
from stream.store.dead_letters import add_dead_letters
from stream.triage.deciding import Outcome


class Embedded(Runner):
    def __init__(self, database: Database, pipeline: Callable[[], Pipeline]) -> None:
        super().__init__(database, pipeline)
        with database.read() as db:
            self._grouper: Grouper | None = events.load_grouper(db)

    def _accept(self, posts: Sequence[Post], letters: Sequence[DeadLetter], arrived: float) -> Alerts:
        alerts = detect_each(self.pipeline(), posts)
        failures = [_dead_letter(post) for post, alert in zip(posts, alerts, strict=True) if alert is None]
        # Unless the transaction commits, the grouper's memory is ahead of the disk and must be loaded again.
        grouper, self._grouper = self._grouper, None
        try:
            with self.database.write() as db:
                grouper = grouper or events.load_grouper(db)
                new = add_alerts(db, list(filter(None, alerts)), arrived)
                changes = grouper.add(events.ungrouped(db, new))
                events.save_grouping(db, changes)
                events.add_memberships(db, changes.memberships)
                new_events = events.add_events(db, changes.events, arrived)
                refresh_cards(db, events.homes_of(db, [alert.key for alert in new if alert.text]))
                add_dead_letters(db, [*letters, *failures])
                if posts:
                    set_note(db, LAST_ARRIVAL, arrived)
        except StorageError as error:
            self.problem = str(error)
            raise
        self._grouper, self.problem = grouper, None
        for letter in failures:
            self.metrics.count_dead_letter(letter.reason)
        self.metrics.count_alerts(new, arrived)
        self.metrics.count_events(changes.events, new_events)
        return alerts

    def _publish(self, outcome: Outcome) -> None:
        """The database is the only place."""

    def tend(self) -> None:
        """After a failed write, find out when the disk has room again: a service that is not ready gets no posts."""
        if self.problem:
            with self.database.write() as db:
                set_note(db, "probe", bytes(1 << 20))
            with self.database.write() as db:
                set_note(db, "probe", None)
            self.problem = None
        time.sleep(0.2)


def _dead_letter(post: Post) -> DeadLetter:
    excerpt, now = excerpt_of(post), dt.datetime.now(dt.UTC)
    key = f"post/{xxh3_64_hexdigest(excerpt.encode())}"
    return DeadLetter(key, DETECTOR_FAILED.reason, str(DETECTOR_FAILED), excerpt, now)
