"""The events of a whole archive, whose alerts can be put in order before they are grouped."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from operator import itemgetter

import msgspec

from detectors.clues import Clues, read_clues
from detectors.grouping import Grouper, grouping_key
from detectors.records import Alert, Event

_BATCH = 1000
_DECODER = msgspec.msgpack.Decoder(Clues)


class EventWithPosts(Event, kw_only=True):
    post_ids: list[str]


def group_archive(alerts: Iterable[Alert]) -> list[EventWithPosts]:
    """Each event in its final state, by date. Alerts of one time keep their order, and the undated come last."""
    by_key: defaultdict[str, dict[str, tuple[float, bytes]]] = defaultdict(dict)
    waiting = (alert for alert in alerts if alert.is_event)
    while batch := list(islice(waiting, _BATCH)):
        for clues in read_clues(batch):
            time = clues.posted.timestamp() if clues.posted else math.inf
            by_key[grouping_key(clues.alert)][clues.alert.key] = time, _packed(clues)
    # Keys do not touch each other, so only one key's state need be in memory.
    in_order = ([packed for _, packed in sorted(its.values(), key=itemgetter(0))] for its in by_key.values())
    return sorted([event for its in in_order for event in _group(its)], key=lambda event: (_day(event), event.id))


def _packed(clues: Clues) -> bytes:
    """A few hundred bytes, however long the post."""
    alert = msgspec.structs.replace(clues.alert, text=None, evidence=(), url=None, created_at=None)
    return msgspec.msgpack.encode(clues._replace(alert=alert))


def _group(packed: list[bytes]) -> list[EventWithPosts]:
    grouper = Grouper()
    events: dict[str, Event] = {}
    post_ids: defaultdict[str, list[str]] = defaultdict(list)
    for start in range(0, len(packed), _BATCH):
        batch = list(map(_DECODER.decode, packed[start : start + _BATCH]))
        changes = grouper.add_clues(batch)
        events.update((event.id, event) for event in changes.events)
        for clues in batch:
            post_ids[changes.memberships[clues.alert.key]].append(clues.alert.id)
    return [EventWithPosts(**msgspec.structs.asdict(event), post_ids=post_ids[event.id]) for event in events.values()]


def _day(event: Event) -> dt.date:
    return event.date or (event.first_seen.date() if event.first_seen else dt.date.max)
