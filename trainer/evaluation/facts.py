"""Scores for what the detector says beyond the label. Each is null where the file has no answers for it."""

from collections.abc import Sequence

import msgspec

from detectors.archive_events import group_archive
from detectors.facts import in_dhaka
from detectors.pipeline import Pipeline
from detectors.records import Alert, LabelledPost, Post
from trainer.scores.bcubed import bcubed
from trainer.scores.indices import share


class FactScores(msgspec.Struct):
    """On posts that truly tell of a gathering, so a missed one costs recall. A null answer costs no precision."""

    posts: int
    known: int
    given: int
    right: int
    precision: float | None
    recall: float | None


class StatusScores(msgspec.Struct):
    """`accuracy` is over the gatherings that were found, and `accuracy_with_missed` over all."""

    posts: int
    found: int
    accuracy: float | None
    accuracy_with_missed: float | None


class GroupingScores(msgspec.Struct):
    """B-cubed, over the posts that the file puts in an event. A missed post is alone."""

    posts: int
    precision: float
    recall: float
    f1: float


class FalseEvents(msgspec.Struct):
    """Events whose posts are all neutral, among posts with a time, over the days that have a post."""

    events: int
    days: int
    per_day: float


class Facts(msgspec.Struct):
    district: FactScores | None
    date: FactScores | None
    status: StatusScores | None
    grouping: GroupingScores | None
    false_events: FalseEvents | None


def numbered_alerts(pipeline: Pipeline, posts: Sequence[LabelledPost]) -> list[Alert]:
    """Each alert's id is its post's position, since a file's own ids may be missing or repeated."""
    return pipeline.detect([Post(post.text, str(row), post.created_at) for row, post in enumerate(posts)])


def score_facts(posts: Sequence[LabelledPost], alerts: Sequence[Alert]) -> Facts:
    """`alerts` are those of `numbered_alerts`."""
    pairs = [(post, alert) for post, alert in zip(posts, alerts, strict=True) if post.label != "neutral"]
    events = [list(map(int, event.post_ids)) for event in group_archive(alerts)]
    return Facts(
        _fact(pairs, "district"),
        _fact(pairs, "date"),
        _status(pairs),
        _grouping(posts, events),
        _false_events(posts, events),
    )


def _fact(pairs: Sequence[tuple[LabelledPost, Alert]], name: str) -> FactScores | None:
    both = [
        (truth.casefold(), str(getattr(alert, name) or "").casefold())
        for post, alert in pairs
        if (truth := getattr(post, name)) is not None
    ]
    known, given = sum(bool(truth) for truth, _ in both), sum(bool(found) for _, found in both)
    right = sum(truth == found != "" for truth, found in both)
    return FactScores(len(both), known, given, right, share(right, given), share(right, known)) if known else None


def _status(pairs: Sequence[tuple[LabelledPost, Alert]]) -> StatusScores | None:
    both = [(post.status, alert.status) for post, alert in pairs if post.status]
    found, right = sum(given is not None for _, given in both), sum(truth == given for truth, given in both)
    return StatusScores(len(both), found, share(right, found), share(right, len(both))) if both else None


def _grouping(posts: Sequence[LabelledPost], events: list[list[int]]) -> GroupingScores | None:
    homes = {row: number for number, rows in enumerate(events) for row in rows}
    rows = [row for row, post in enumerate(posts) if post.event]
    scores = bcubed([posts[row].event for row in rows], list(map(homes.get, rows)))
    return GroupingScores(len(rows), *scores) if rows else None


def _false_events(posts: Sequence[LabelledPost], events: list[list[int]]) -> FalseEvents | None:
    days = len({posted.date() for post in posts if (posted := in_dhaka(post.created_at))})
    dated = [rows for rows in events if any(posts[row].created_at for row in rows)]
    false = sum(all(posts[row].label == "neutral" for row in rows) for rows in dated)
    return FalseEvents(false, days, false / days) if days else None
