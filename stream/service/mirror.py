"""The console's runner on Kafka. The topics are the truth, and the database is a copy that can be built again."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import msgspec

from detectors.pipeline import Pipeline
from detectors.records import Alert, Event, LabelledPost, Post
from lexicons.errors import GhotonaError
from stream.destinations import PostsTopic
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.reading import Partition, Reader, Record, decoded
from stream.kafka.records import DeadLetter, Membership
from stream.kafka.writing import Writer
from stream.replay import send_posts
from stream.service.runner import LAST_ARRIVAL, Alerts, Runner, UnavailableError, store_outcome
from stream.store import events
from stream.store.alerts import add_alerts
from stream.store.cards import refresh_cards
from stream.store.database import Connection, Database, get_note, set_note
from stream.store.dead_letters import add_dead_letters
from stream.triage.deciding import Outcome
from stream.triage.records import Decision

_FOLLOWED = (
    *topics.ALERTS.values(),
    *(topics.EVENTS, topics.MEMBERSHIPS, topics.TRIAGE, topics.CORRECTIONS, topics.DEAD_LETTERS),
)
_PATIENCE_SECONDS = 15
_ANSWER_SECONDS = 3
_SECONDS_BETWEEN_PROBES = 1
_READING = "The console is still reading the topics."
_AWAY = "Kafka does not answer, so nothing new is shown or taken. The console goes on when the broker is back."


class Mirror(Runner):
    def __init__(
        self, database: Database, pipeline: Callable[[], Pipeline], cluster: Cluster, keep_links: bool
    ) -> None:
        super().__init__(database, pipeline)
        self.problem = _READING
        self._cluster, self._keep_links = cluster, keep_links
        self._posts = PostsTopic(cluster)
        self._letters_writer, self._triage_writer = (Writer(cluster, _PATIENCE_SECONDS) for _ in range(2))
        self._positions = self._stored_positions()
        self._reader = Reader(cluster, _FOLLOWED, self._positions)
        self._unstored: list[Record] = []
        self._away, self._next_probe = False, 0.0

    def submit(self, posts: Sequence[Post], letters: Sequence[DeadLetter] = ()) -> Future[Alerts]:
        """While the broker is away, a delivery is refused here, or it would queue behind one that is still waiting."""
        if not self._away:
            return super().submit(posts, letters)
        refusal = Future[Alerts]()
        refusal.set_exception(UnavailableError(_AWAY))
        return refusal

    def _accept(self, posts: Sequence[Post], letters: Sequence[DeadLetter], arrived: float) -> Alerts:
        self._require_broker()
        send_posts(posts, self._posts, self._keep_links)
        for letter in letters:
            self._letters_writer.send(topics.DEAD_LETTERS, letter.key, msgspec.json.encode(letter))
        self._letters_writer.confirm()
        return []

    def _publish(self, outcome: Outcome) -> None:
        self._require_broker()
        try:
            for topic, records in ((topics.TRIAGE, outcome.decisions), (topics.CORRECTIONS, outcome.corrections)):
                for key, record in records.items():
                    self._triage_writer.send(topic, key, msgspec.json.encode(record) if record else None)
            self._triage_writer.confirm()
        except GhotonaError as error:
            raise UnavailableError(error) from None

    def tend(self) -> None:
        """Records and the positions after them are one transaction. If it fails, the same records are tried again."""
        if time.monotonic() >= self._next_probe:
            self._away = not self._broker_answers()
            self._next_probe = time.monotonic() + _SECONDS_BETWEEN_PROBES
        self._unstored = self._unstored or self._reader.poll(most=10_000)
        if self._unstored:
            self._positions |= {(record.topic, record.partition): record.offset + 1 for record in self._unstored}
            with self.database.write() as db:
                self._store(db, self._unstored)
                set_note(db, "positions", msgspec.json.encode(list(self._positions.items())))
            self._unstored = []
        self.problem = _AWAY if self._away else None if self._reader.caught_up else _READING

    def close(self) -> None:
        self._reader.close()
        super().close()

    def _broker_answers(self) -> bool:
        return self._triage_writer.broker_answers(topics.TRIAGE, _ANSWER_SECONDS)

    def _require_broker(self) -> None:
        """It may have gone since the last probe, and a send would take far longer to find that out."""
        if self._away or not self._broker_answers():
            raise UnavailableError(_AWAY)

    def _stored_positions(self) -> dict[Partition, int]:
        """A topic that was deleted and made again counts its offsets afresh, so it is read from its beginning."""
        source = f"{self._cluster.servers} under {self._cluster.prefix}"
        found = topics.ensure_topics(self._cluster, _FOLLOWED)
        with self.database.write() as db:
            if (copied := get_note(db, "source")) not in (None, source):
                raise GhotonaError(
                    f"{self.database.path} is a copy of Kafka at {copied}. "
                    "Delete it, and it is built again from the topics, or give another --home."
                )
            set_note(db, "source", source)
            stored = msgspec.json.decode(get_note(db, "positions") or b"[]", type=list[tuple[Partition, int]])
            kept = [(at, offset) for at, offset in stored if get_note(db, f"topic {at[0]}") == found[at[0]].id]
            set_note(db, "positions", msgspec.json.encode(kept))
            for name, topic in found.items():
                set_note(db, f"topic {name}", topic.id)
        return dict(kept)

    def _store(self, db: Connection, records: list[Record]) -> None:
        """Topics are read side by side, so any record may come before those that it refers to."""
        by_topic, expired = defaultdict(list), time.time() - self._cluster.retention_days * 86_400
        for record in records:
            if record.topic in topics.COMPACTED or record.arrived > expired:  # a topic may keep text for longer
                by_topic["alerts" if record.topic in topics.ALERTS.values() else record.topic].append(record)
        keys = self._store_alerts(db, by_topic["alerts"])
        memberships = {one.key: one.event for _, one in decoded(by_topic[topics.MEMBERSHIPS], Membership) if one}
        touched = events.homes_of(db, memberships)
        events.add_memberships(db, memberships)
        for record, event in decoded(by_topic[topics.EVENTS], Event):
            if event:
                events.add_events(db, [event], record.arrived)
                touched.add(event.id)
        refresh_cards(db, touched | events.homes_of(db, [*keys, *memberships]))
        for record, decision in decoded(by_topic[topics.TRIAGE], Decision):
            store_outcome(db, Outcome({_key(record): decision}, {}), record.arrived)
        for record, post in decoded(by_topic[topics.CORRECTIONS], LabelledPost):
            store_outcome(db, Outcome({}, {_key(record): post}), record.arrived)
        add_dead_letters(db, [letter for _, letter in decoded(by_topic[topics.DEAD_LETTERS], DeadLetter) if letter])

    def _store_alerts(self, db: Connection, records: list[Record]) -> list[str]:
        """Only those with text are copied, and each expires with the minute in which it reached Kafka."""
        if records:
            set_note(db, LAST_ARRIVAL, max(get_note(db, LAST_ARRIVAL) or 0, *(record.arrived for record in records)))
        by_minute = defaultdict(list)
        for record, alert in decoded(records, Alert):
            if alert and alert.text:
                by_minute[record.arrived // 60].append((record.arrived, alert))
        stored = (add_alerts(db, [alert for _, alert in some], some[0][0]) for some in by_minute.values())
        return [alert.key for alerts in stored for alert in alerts]


def _key(record: Record) -> str:
    return (record.key or b"").decode(errors="replace")
