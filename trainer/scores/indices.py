"""Everything that follows from a confusion matrix, for any set of labels. A share of nothing is null, not zero."""

from collections.abc import Sequence

import msgspec
import numpy as np

from lexicons.arrays import Indices
from trainer.scores.intervals import Interval, bootstrap_interval, share_interval


class LabelScores(msgspec.Struct):
    """One label against the rest. Precision is also called PPV, and recall the true positive rate."""

    posts: int
    precision: float | None
    recall: float | None
    f1: float | None
    true_positive_rate: float | None
    true_negative_rate: float | None
    false_positive_rate: float | None
    false_negative_rate: float | None
    negative_predictive_value: float | None
    false_discovery_rate: float | None
    false_omission_rate: float | None


class Scores(msgspec.Struct):
    """`confusion` has a row for each true label and a column for each predicted one, in the order of `labels`."""

    posts: int
    accuracy: float
    accuracy_interval: Interval
    mean_f1: float | None
    mean_f1_interval: Interval | None
    labels: dict[str, LabelScores]
    confusion: list[list[int]]


def share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def score(truth: Indices, predicted: Indices, labels: Sequence[str], averaged: Sequence[str] | None = None) -> Scores:
    """`truth` and `predicted` are positions in `labels`, for one post or more.

    The mean F1 is over `averaged`, or all labels, without those that no post has and none was given.
    """
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (truth, predicted), 1)
    chosen = [labels.index(label) for label in averaged or labels]
    right, mean_f1 = int(confusion.trace()), float(_mean_f1(confusion, chosen))
    return Scores(
        posts=len(truth),
        accuracy=right / len(truth),
        accuracy_interval=share_interval(right, len(truth)),
        mean_f1=None if np.isnan(mean_f1) else mean_f1,
        mean_f1_interval=bootstrap_interval(confusion, lambda drawn: _mean_f1(drawn, chosen)),
        labels={label: _against_the_rest(confusion, index) for index, label in enumerate(labels)},
        confusion=confusion.tolist(),
    )


def _mean_f1(confusions: np.ndarray, chosen: list[int]) -> np.ndarray:
    """Of one matrix or a stack of them."""
    hits = np.diagonal(confusions, axis1=-2, axis2=-1)[..., chosen]
    mentions = (confusions.sum(axis=-1) + confusions.sum(axis=-2))[..., chosen]
    with np.errstate(invalid="ignore"):
        return np.nansum(2 * hits / mentions, axis=-1) / np.count_nonzero(mentions, axis=-1)


def _against_the_rest(confusion: np.ndarray, label: int) -> LabelScores:
    hits, positives, called = confusion[label, label], confusion[label].sum(), confusion[:, label].sum()
    misses, false_alarms, negatives = positives - hits, called - hits, confusion.sum() - positives
    rejections = negatives - false_alarms
    return LabelScores(
        posts=int(positives),
        precision=share(hits, called),
        recall=share(hits, positives),
        f1=share(2 * hits, positives + called),
        true_positive_rate=share(hits, positives),
        true_negative_rate=share(rejections, negatives),
        false_positive_rate=share(false_alarms, negatives),
        false_negative_rate=share(misses, positives),
        negative_predictive_value=share(rejections, rejections + misses),
        false_discovery_rate=share(false_alarms, called),
        false_omission_rate=share(misses, rejections + misses),
    )
