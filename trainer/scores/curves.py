"""What a model's chances show beyond its choices: ROC curves and calibration."""

from collections.abc import Sequence

import msgspec
import numpy as np
from sklearn.metrics import auc, roc_curve

from lexicons.arrays import Indices

_MOST_POINTS = 60
_BINS = 10


class Roc(msgspec.Struct):
    """The area is exact. The curve is thinned for drawing."""

    auc: float
    false_positive_rates: list[float]
    true_positive_rates: list[float]


class Bin(msgspec.Struct):
    posts: int
    confidence: float
    accuracy: float


class Calibration(msgspec.Struct):
    """`error` is the expected calibration error: the gap between confidence and accuracy, over ten equal bins."""

    error: float
    bins: list[Bin]


def roc_curves(truth: Indices, chances: np.ndarray, labels: Sequence[str]) -> dict[str, Roc]:
    """Each label against the rest, from a column of chances or margins for each. One with no rest has no curve."""
    present = np.unique(truth).tolist()
    return {labels[label]: _roc(truth == label, chances[:, label]) for label in present if len(present) > 1}


def _roc(positive: np.ndarray, chances: np.ndarray) -> Roc:
    false, true, _ = roc_curve(positive, chances)
    kept = np.unique(np.searchsorted(false + true, np.linspace(0, 2, _MOST_POINTS)))
    return Roc(float(auc(false, true)), false[kept].round(4).tolist(), true[kept].round(4).tolist())


def calibration(truth: Indices, chances: np.ndarray) -> Calibration:
    confidences, right = chances.max(axis=1), chances.argmax(axis=1) == truth
    places = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    members = (places == place for place in np.unique(places))
    bins = [Bin(int(rows.sum()), float(confidences[rows].mean()), float(right[rows].mean())) for rows in members]
    return Calibration(sum(one.posts * abs(one.confidence - one.accuracy) for one in bins) / len(truth), bins)
