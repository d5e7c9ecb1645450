"""The open events of one grouping key."""

from itertools import islice

from detectors.clues import Clues
from detectors.gathering import Gathering


class OpenEvents:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._by_id: dict[str, Gathering] = {}

    def get(self, event_id: str) -> Gathering | None:
        return self._by_id.get(event_id)

    def best_for(self, clues: Clues) -> Gathering | None:
        best, most = None, 0.4
        for gathering in islice(reversed(self._by_id.values()), 100):
            event = gathering.event
            if event.date and clues.alert.date and event.date != clues.alert.date:
                continue
            share = len(gathering.terms.keys() & clues.terms.keys()) / max(1, len(clues.terms))
            if share > most:
                best, most = gathering, share
        return best

    def remove(self, gathering: Gathering) -> None:
        del self._by_id[gathering.event.id]

    def add(self, gathering: Gathering) -> Gathering | None:
        self._by_id[gathering.event.id] = gathering
        return self._by_id.pop(next(iter(self._by_id))) if len(self._by_id) > self._capacity else None
