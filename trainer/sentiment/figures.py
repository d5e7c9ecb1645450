"""The figures of one method on one split, and over folds."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from sklearn.metrics import r2_score

from lexicons.arrays import Indices
from trainer.scores.curves import Roc, roc_curves
from trainer.scores.indices import score
from trainer.scores.intervals import Interval
from trainer.scores.splits import Split
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.labels import POSITIVE

BASELINE = "Majority baseline"


class Figures(msgspec.Struct):
    """The first paper's indices. The rates, `f1` and `roc` are for the positive label, or else the last.

    `confusion` has a row for each true label. `r2` is null with more than two labels, which have no order.
    """

    accuracy: float
    accuracy_interval: Interval
    confusion: list[list[int]]
    tpr: float | None
    tnr: float | None
    fnr: float | None
    fpr: float | None
    ppv: float | None
    npv: float | None
    fdr: float | None
    false_omission_rate: float | None = msgspec.field(name="for")
    f1: float | None
    mean_f1: float | None
    r2: float | None
    auc: float | None
    roc: Roc | None


class FoldFigures(msgspec.Struct):
    """Means over the folds, and each fold's accuracy."""

    accuracy: float
    f1: float
    accuracies: list[float]


def figures_of(truth: Indices, chances: np.ndarray, labels: Sequence[str]) -> Figures:
    """`chances` has a column for each label. Margins do as well."""
    predicted, chosen = chances.argmax(axis=1), POSITIVE if POSITIVE in labels else labels[-1]
    scores, roc = score(truth, predicted, labels), roc_curves(truth, chances, labels).get(chosen)
    rates = scores.labels[chosen]
    return Figures(
        accuracy=scores.accuracy,
        accuracy_interval=scores.accuracy_interval,
        confusion=scores.confusion,
        tpr=rates.true_positive_rate,
        tnr=rates.true_negative_rate,
        fnr=rates.false_negative_rate,
        fpr=rates.false_positive_rate,
        ppv=rates.precision,
        npv=rates.negative_predictive_value,
        fdr=rates.false_discovery_rate,
        false_omission_rate=rates.false_omission_rate,
        f1=rates.f1,
        mean_f1=scores.mean_f1,
        r2=float(r2_score(truth, predicted)) if len(labels) == 2 and roc else None,
        auc=roc.auc if roc else None,
        roc=roc,
    )


def over_folds(found: Sequence[Figures]) -> FoldFigures:
    accuracies = [figures.accuracy for figures in found]
    return FoldFigures(float(np.mean(accuracies)), float(np.mean([figures.f1 or 0 for figures in found])), accuracies)


def majority_chances(corpus: Corpus, split: Split) -> np.ndarray:
    """The training side's commonest label, for every text."""
    return np.tile(np.bincount(corpus.truth[split.train]) / len(split.train), (len(split.test), 1))


def chances_from(fitted: Any, features: Any) -> np.ndarray:
    """Of a scikit-learn classifier."""
    if hasattr(fitted, "predict_proba"):
        return fitted.predict_proba(features)
    margins = fitted.decision_function(features)  # of two labels, only the second's
    return margins if margins.ndim > 1 else np.column_stack([-margins, margins])
