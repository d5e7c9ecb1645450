"""The events of a whole archive, whose alerts can be put in order before they are grouped."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from detectors.facts import in_dhaka
from detectors.grouping import Grouper, grouping_key
from detectors.records import Alert, Event

_BATCH = 2000


class EventWithPosts(Event, kw_only=True):
    post_ids: list[str]


def group_archive(alerts: Iterable[Alert]) -> list[EventWithPosts]:
    """Each event in its final state, by date. Alerts of one time keep their order, and the undated come last."""
    by_key: defaultdict[str, dict[str, Alert]] = defaultdict(dict)
    for alert in alerts:
        if alert.is_event:
            by_key[grouping_key(alert)][alert.key] = alert
    # Keys do not touch each other, so only one key's state need be in memory.
    events = [event for alerts_of_key in by_key.values() for event in _group(sorted(alerts_of_key.values(), key=_time))]
    return sorted(events, key=lambda event: (_day(event), event.id))


def _group(alerts: list[Alert]) -> list[EventWithPosts]:
    grouper = Grouper()
    events: dict[str, Event] = {}
    post_ids: defaultdict[str, list[str]] = defaultdict(list)
    for start in range(0, len(alerts), _BATCH):
        batch = alerts[start : start + _BATCH]
        changes = grouper.add(batch)
        events.update((event.id, event) for event in changes.events)
        for alert in batch:
            post_ids[changes.memberships[alert.key]].append(alert.id)
    return [EventWithPosts(**msgspec.structs.asdict(event), post_ids=post_ids[event.id]) for event in events.values()]


def _time(alert: Alert) -> float:
    posted = in_dhaka(alert.created_at)
    return posted.timestamp() if posted else math.inf


def _day(event: Event) -> dt.date:
    return event.date or (event.first_seen.date() if event.first_seen else dt.date.max)
