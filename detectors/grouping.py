"""Alerts to events. Each alert is decided alone, by the earlier alerts of its own key, so batching changes nothing."""

from collections.abc import Iterable, Sequence

import msgspec
from xxhash import xxh3_64_digest

from detectors.candidates import OpenEvents
from detectors.clues import Clues, read_clues
from detectors.gathering import Gathering
from detectors.ledger import Ledger, Page
from detectors.likeness import BUSY_DISTRICTS
from detectors.records import Alert, Event
from lexicons.errors import GhotonaError

STATE_VERSION = 1
# There are 3 labels x 64 keys, so a bound for each key bounds the whole.
MAX_OPEN_EVENTS = 120
MAX_OPEN_EVENTS_IF_BUSY = 4500
_BUSY = "busy"


class StateRecord(msgspec.Struct, frozen=True):
    """A few kilobytes of one grouping key's state, with no post text. A runner keeps the latest for each `id`."""

    key: str
    id: str
    data: bytes
    version: int = STATE_VERSION


class Changes(msgspec.Struct):
    """What a batch changed. Store `state` and delete `evicted` all or nothing, or counts can be wrong after a crash."""

    events: list[Event]  # the latest revision of each event that changed
    memberships: dict[str, str]  # `Alert.key` to event id for every event alert, repeats too
    state: list[StateRecord]
    evicted: list[str]  # ids of state records; an evicted event stands, but no later post joins it


def grouping_key(alert: Alert) -> str:
    """Alerts can share an event only if they share this.

    A story that needs no place named is most often from Dhaka or abroad, so those share a key with no district.
    """
    return f"{alert.label}:{_BUSY if alert.district in BUSY_DISTRICTS else alert.district}"


def key_of(record_id: str) -> str:
    """The grouping key that a state record belongs to."""
    return record_id.rpartition("/")[0]


class Grouper:
    def __init__(self) -> None:
        self._keys: dict[str, _KeyState] = {}

    def add(self, alerts: Sequence[Alert]) -> Changes:
        """Group a batch. Alerts that tell of no event are passed over."""
        alerts = [alert for alert in alerts if alert.is_event]
        return self.add_clues(read_clues(alerts) if alerts else ())

    def add_clues(self, batch: Iterable[Clues]) -> Changes:
        events: dict[str, Event] = {}
        memberships: dict[str, str] = {}
        parts: dict[str, Gathering | Page | None] = {}
        for clues in batch:
            state = self._state(grouping_key(clues.alert))
            fingerprint = xxh3_64_digest(clues.alert.key.encode(errors="surrogatepass"))
            event_id = state.event_of(fingerprint)
            if event_id is None:
                event = state.join(clues, fingerprint, parts)
                event_id, events[event.id] = event.id, event
            memberships[clues.alert.key] = event_id
        records = [StateRecord(key_of(id_), id_, msgspec.msgpack.encode(part)) for id_, part in parts.items() if part]
        return Changes(list(events.values()), memberships, records, [id_ for id_, part in parts.items() if not part])

    def restore(self, records: Iterable[StateRecord]) -> None:
        """Replace the state of these records' keys. Give all of a key's records at once; of one id, the last counts."""
        parts = [(record.key, _decode(record)) for record in {record.id: record for record in records}.values()]
        for key, _ in parts:
            self.drop(key)
        for key, part in sorted(parts, key=lambda pair: pair[1].number if isinstance(pair[1], Page) else pair[1].turn):
            if isinstance(part, Page):
                self._state(key).ledger.restore(part)
            else:
                self._state(key).open.add(part)

    def drop(self, key: str) -> None:
        """Forget a key, as when its partition goes to another worker."""
        self._keys.pop(key, None)

    def keys(self) -> list[str]:
        return list(self._keys)

    def _state(self, key: str) -> "_KeyState":
        if key not in self._keys:
            self._keys[key] = _KeyState(key)
        return self._keys[key]


class _KeyState:
    def __init__(self, key: str) -> None:
        self.key = key
        self.ledger = Ledger()
        self.open = OpenEvents(MAX_OPEN_EVENTS_IF_BUSY if key.endswith(_BUSY) else MAX_OPEN_EVENTS)

    def event_of(self, fingerprint: bytes) -> str | None:
        """An event's id is the fingerprint of its first alert, which the ledger may have forgotten."""
        return fingerprint.hex() if fingerprint.hex() in self.open else self.ledger.event_of(fingerprint)

    def join(self, clues: Clues, fingerprint: bytes, changed: dict[str, Gathering | Page | None]) -> Event:
        """Add a new alert, and note each part of the state that changed, with None for one that was evicted."""
        gathering = self.open.best_for(clues)
        if gathering:
            self.open.remove(gathering)
        else:
            gathering = Gathering.begin(fingerprint.hex(), clues)
        gathering.absorb(clues, turn=len(self.ledger))
        for kept in (gathering, self.ledger.append(fingerprint, gathering.event.id)):
            changed[self._record_id(kept)] = kept
        for evicted in (self.open.add(gathering), self.ledger.forget_oldest()):
            if evicted:
                changed[self._record_id(evicted)] = None
        return gathering.event

    def _record_id(self, part: Gathering | Page) -> str:
        return f"{self.key}/page-{part.number}" if isinstance(part, Page) else f"{self.key}/{part.event.id}"


_DECODER: msgspec.msgpack.Decoder[Gathering | Page] = msgspec.msgpack.Decoder(Gathering | Page)


def _decode(record: StateRecord) -> Gathering | Page:
    if record.version > STATE_VERSION:
        raise GhotonaError(f"The grouping state {record.id} is from a newer Ghotona. Upgrade Ghotona.")
    try:
        return _DECODER.decode(record.data)
    except msgspec.DecodeError as error:
        raise GhotonaError(f"The grouping state {record.id} is damaged ({error}). Restore it from a backup.") from None
