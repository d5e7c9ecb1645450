"""How far the latest alerts are from the usual ones: a sign that the feed has changed, or no longer suits the model."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

RECENT_POSTS = 2_000
USUAL_POSTS = 100_000


class Drift:
    """Compares two running mixes of kinds of alert, one with a short memory and one with a long one."""

    def __init__(self) -> None:
        self._recent: dict[Any, float] = {}
        self._usual: dict[Any, float] = {}
        self._seen = 0

    def add(self, kinds: Counter[Any]) -> None:
        if count := kinds.total():
            self._seen += count
            self._recent = _blend(self._recent, kinds, count / min(self._seen, RECENT_POSTS))
            self._usual = _blend(self._usual, kinds, count / min(self._seen, USUAL_POSTS))

    @property
    def distance(self) -> float:
        """Total variation: the share of recent alerts that would have to change kind to give the usual mix."""
        return sum(abs(self._recent[kind] - share) for kind, share in self._usual.items()) / 2


def _blend(mix: Mapping[Any, float], kinds: Counter[Any], weight: float) -> dict[Any, float]:
    weight, count = min(weight, 1), kinds.total()
    return {kind: (1 - weight) * mix.get(kind, 0) + weight * kinds[kind] / count for kind in {*mix, *kinds}}
