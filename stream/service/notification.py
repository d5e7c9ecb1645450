"""Tells Alertmanager or a webhook of live events. It sends facts only, never a post's text.

What each receiver was last told is stored, so that a restart repeats nothing and a failed send is tried again.
"""

import datetime as dt
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import httpx
import msgspec

from detectors.records import DHAKA, Event
from lexicons.errors import GhotonaError
from stream.store.cards import decode_card
from stream.store.database import Connection, Database, for_rows
from stream.triage.records import FACTS, Card, facts_of

# Only an event with a post written this lately is news, so replaying an archive pages nobody.
FRESH = dt.timedelta(hours=24)
_REFRESH_SECONDS = 60


class Receiver(ABC):
    name: str

    def __init__(self, url: str, database: Database, link: str) -> None:
        """`link` and an event's id make the address of its card."""
        if not url.startswith(("http://", "https://")):
            raise GhotonaError(f"The {self.name} address must begin with http:// or https://.")
        self._url, self._database, self._link = url, database, link
        self._client = httpx.Client(timeout=10, headers={"Content-Type": "application/json"}, trust_env=False)
        self._synced = (-1, -1.0)

    @abstractmethod
    def _tell(self, live: dict[str, Card], told: dict[str, Card], now: dt.datetime) -> Iterator[list[Card]]:
        """Send what is due, and yield the cards as they are delivered."""

    def tend(self) -> None:
        """Sync if anything was stored since the last time, and at least once a minute."""
        moment = (self._database.commits, time.monotonic() // _REFRESH_SECONDS)
        if moment != self._synced:
            self.sync(dt.datetime.now(dt.UTC))
            self._synced = moment

    def sync(self, now: dt.datetime) -> None:
        with self._database.read() as db:
            rows = db.execute("SELECT id, record FROM notified WHERE receiver = ?", (self.name,))
            told, live = {id_: decode_card(record) for id_, record in rows}, self._live(db, now)
        for cards in self._tell(live, told, now):
            if rows_ := [(self.name, card.id, msgspec.json.encode(card)) for card in cards]:
                with self._database.write() as db:
                    for_rows(db, "REPLACE INTO notified {}", rows_)
        if ended := [(self.name, id_) for id_ in told.keys() - live.keys()]:
            with self._database.write() as db:
                for_rows(db, "DELETE FROM notified WHERE (receiver, id) IN ({})", ended)

    def _live(self, db: Connection, now: dt.datetime) -> dict[str, Card]:
        """Events that are still to come or going on, and that no analyst has dealt with."""
        rows = db.execute(
            """SELECT record FROM cards WHERE day >= ? AND status IS NOT 'past' AND state IN ('new', 'changed')
            AND (last_seen BETWEEN ? AND ? OR id IN (SELECT id FROM notified WHERE receiver = ?))""",
            (now.astimezone(DHAKA).date().isoformat(), (now - FRESH).timestamp(), (now + FRESH).timestamp(), self.name),
        )
        return {card.id: card for (record,) in rows if not (card := decode_card(record)).silenced}

    def _post(self, url: str, body: object) -> None:
        # The address is left out of the messages, since it often holds a secret.
        try:
            response = self._client.post(url, content=msgspec.json.encode(body))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise GhotonaError(f"Cannot reach the {self.name} ({type(error).__name__}). Check its address.") from None
        if not response.is_success:
            raise GhotonaError(f"The {self.name} answered {response.status_code}. Check its address and its log.")


class Alertmanager(Receiver):
    """Every live alert is sent again each minute, as Alertmanager expects: it forgets them when it restarts."""

    name = "alertmanager"
    _refreshed = dt.datetime.min.replace(tzinfo=dt.UTC)

    def _tell(self, live: dict[str, Card], told: dict[str, Card], now: dt.datetime) -> Iterator[list[Card]]:
        changed, refresh = _differing(live, told), (now - self._refreshed).total_seconds() >= _REFRESH_SECONDS / 2
        alerts = [self._alert(card, now) for card in _differing(told, live)]
        for card in live.values() if refresh else changed:
            alerts.append(self._alert(card, dt.datetime.combine(card.day, dt.time.max, DHAKA)))
        if alerts:
            self._post(f"{self._url.rstrip('/').removesuffix('/api/v2/alerts')}/api/v2/alerts", alerts)
        if refresh:
            self._refreshed = now
        yield changed

    def _alert(self, card: Card, ends: dt.datetime) -> dict[str, Any]:
        facts = {name: str(value) for name in FACTS if (value := getattr(card, name))}
        figures = {"post_count": str(card.post_count), "confidence": f"{card.confidence:.2f}"}
        return {
            "labels": {"alertname": "Gathering", "event": card.id} | facts,
            "annotations": {"summary": card.title} | figures,
            "generatorURL": self._link + card.id,
            "endsAt": ends,
        }


class Webhook(Receiver):
    """One request for each new event, and one whenever its facts change."""

    name = "webhook"

    def _tell(self, live: dict[str, Card], told: dict[str, Card], now: dt.datetime) -> Iterator[list[Card]]:
        for card in _differing(live, told):
            event = {name: getattr(card, name) for name in Event.__struct_fields__}
            self._post(self._url, event | {"link": self._link + card.id})
            yield [card]


def _differing(these: dict[str, Card], those: dict[str, Card]) -> list[Card]:
    return [card for id_, card in these.items() if id_ not in those or facts_of(those[id_]) != facts_of(card)]
