"""B-cubed (Bagga and Baldwin, 1998): how well one grouping of posts matches the true one, averaged over posts."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class BCubed(NamedTuple):
    precision: float
    recall: float
    f1: float


def bcubed(truth: Sequence[Hashable], found: Sequence[Hashable]) -> BCubed:
    """Each post's true and found event. A post with None or "" for one is alone there. No posts score zero."""
    if not truth:
        return BCubed(0.0, 0.0, 0.0)
    true_events, found_events = (
        [object() if event in (None, "") else event for event in events] for events in (truth, found)
    )
    shared = Counter(zip(true_events, found_events, strict=True))
    true_sizes, found_sizes = Counter(true_events), Counter(found_events)
    precision = sum(count**2 / found_sizes[event] for (_, event), count in shared.items()) / len(truth)
    recall = sum(count**2 / true_sizes[event] for (event, _), count in shared.items()) / len(truth)
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))
