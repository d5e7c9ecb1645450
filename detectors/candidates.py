"""The open events of one grouping key, indexed so that a post is compared with only a few."""

import datetime as dt
import math
from collections.abc import Hashable, Iterable

from detectors.clues import Clues
from detectors.gathering import Gathering
from detectors.likeness import likeness

_LATEST_FOR_A_TERM = 6
_MOST_COMPARED = 12


class OpenEvents:
    """Every order in here is that of the events' turns, so the index that is rebuilt from records is the same."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._by_id: dict[str, Gathering] = {}
        self._by_handle: dict[Hashable, list[str]] = {}

    def __contains__(self, event_id: str) -> bool:
        return event_id in self._by_id

    def best_for(self, clues: Clues) -> Gathering | None:
        """The likeliest of the events that share most with the post, if any is likely enough."""
        shared: dict[str, float] = {}
        facts = dict.fromkeys(_facts(clues.alert.place, clues.alert.date), 1.0)
        for handle, weight in (clues.terms | facts | {clues.wording: math.inf}).items():
            for event_id in self._by_handle.get(handle, ())[-_LATEST_FOR_A_TERM:]:
                shared[event_id] = shared.get(event_id, 0.0) + weight
        # Among equals the latest comes first: a weekly gathering shares as much with each of the earlier ones.
        ranked = sorted([(weight, self._by_id[id_].turn, id_) for id_, weight in shared.items()], reverse=True)
        best, most, norm = None, 0.0, math.hypot(*clues.terms.values())
        for _, _, event_id in ranked[:_MOST_COMPARED]:
            if (score := likeness(clues, norm, self._by_id[event_id])) > most:
                best, most = self._by_id[event_id], score
        return best

    def add(self, gathering: Gathering) -> Gathering | None:
        """Returns the event that had to make room: the longest without a post, by arrival and not by any date."""
        event_id = gathering.event.id
        self._by_id[event_id] = gathering
        for handle in _handles(gathering):
            self._by_handle.setdefault(handle, []).append(event_id)
        if len(self._by_id) <= self._capacity:
            return None
        oldest = next(iter(self._by_id.values()))
        self.remove(oldest)
        return oldest

    def remove(self, gathering: Gathering) -> None:
        """Call this before changing an event."""
        del self._by_id[gathering.event.id]
        for handle in _handles(gathering):
            (event_ids := self._by_handle[handle]).remove(gathering.event.id)
            if not event_ids:
                del self._by_handle[handle]


def _handles(gathering: Gathering) -> Iterable[Hashable]:
    return {*gathering.terms, *gathering.wordings, *_facts(gathering.event.place, gathering.event.date)}


def _facts(place: str | None, date: dt.date | None) -> Iterable[Hashable]:
    return filter(None, (place, date, place and date and (place, date)))
