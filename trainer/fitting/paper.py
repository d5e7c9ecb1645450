"""Fits the paper's classifiers on its ten binary features.

A model keeps how often each pattern had each label, so a refit needs none of the posts that it first learned from.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from detectors.features import PAPER_FEATURES, Lexicons
from detectors.modelfile import ModelFile
from detectors.network import softmax
from detectors.paper_model import PaperModel
from detectors.records import LABELS, LabelledPost
from lexicons.arrays import Indices

PATTERNS = np.arange(1 << len(PAPER_FEATURES))[:, None] >> np.arange(len(PAPER_FEATURES)) & 1
CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "paper-bnb": BernoulliNB,
    "paper-svm": lambda: SVC(kernel="poly", degree=3, gamma=0.5, coef0=1),
    "paper-dt": lambda: DecisionTreeClassifier(random_state=0),
    "paper-mnb": MultinomialNB,
    "paper-gnb": GaussianNB,
}
_UNSURE_BELOW = 0.6


def count_patterns(bits: Indices, labels: Indices) -> np.ndarray:
    counts = np.zeros((len(PATTERNS), len(LABELS)))
    np.add.at(counts, (bits, labels), 1)
    return counts


def count_posts(posts: Sequence[LabelledPost], lexicons: Lexicons) -> np.ndarray:
    bits = lexicons.features([post.text for post in posts]).paper_bits
    return count_patterns(bits, np.array([LABELS.index(post.label) for post in posts], np.intp))


def fit_table(algorithm: str, counts: np.ndarray) -> np.ndarray:
    """Each pattern's chance of each label."""
    patterns, labels = np.nonzero(counts)
    table = np.zeros(counts.shape)
    if len(set(labels)) == 1:
        table[:, labels[0]] = 1
        return table
    fitted = CLASSIFIERS[algorithm]().fit(PATTERNS[patterns], labels, sample_weight=counts[patterns, labels])
    if isinstance(fitted, SVC):  # it gives margins only, and with two labels just one of them
        margins = fitted.decision_function(PATTERNS)
        table[:, fitted.classes_] = softmax(2 * (margins if margins.ndim > 1 else np.column_stack([-margins, margins])))
    else:
        table[:, fitted.classes_] = fitted.predict_proba(PATTERNS)
    return table


def paper_model_file(algorithm: str, counts: np.ndarray, name: str) -> ModelFile:
    meta = {"name": name, "algorithm": algorithm, "unsure_below": _UNSURE_BELOW}
    return ModelFile(PaperModel.KIND, meta, {"counts": counts, "chances": fit_table(algorithm, counts)})
