"""The second paper's seven classifiers and its two votes."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

from lexicons.arrays import Indices
from trainer.scores.splits import Split, holdout
from trainer.sentiment.algorithms import ALGORITHMS, seeded, tf_idf
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.figures import chances_from

MAJORITY_VOTE, WEIGHTED_VOTE = "Majority vote", "Weighted vote"
# The paper gives no settings.
CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "Support Vector Machine": ALGORITHMS["Support Vector Machine"].make,
    "Multinomial Naive Bayes": MultinomialNB,
    "K-Nearest Neighbours": ALGORITHMS["K-Nearest Neighbours"].make,
    "Neural Network": lambda: MLPClassifier((32,), learning_rate_init=0.01, max_iter=10),
    "Decision Tree": ALGORITHMS["Decision Tree"].make,
    "Logistic Regression": ALGORITHMS["Logistic Regression"].make,
    "Stochastic Gradient Descent": SGDClassifier,
}


def weighted_vote(votes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The paper's rule: a label scores its voters' weights times its share of the votes.

    `votes` is true for each classifier, text and label that it chose.
    """
    return np.tensordot(weights, votes, 1) * votes.mean(axis=0)


class Ensemble:
    """`weights` multiply the columns of the lemmas that they name, and every column has `base_weight` added."""

    def __init__(
        self, corpus: Corpus, lemmas: Sequence[list[str]], weights: Mapping[str, float], base_weight: float, seed: int
    ) -> None:
        self._corpus, self._lemmas, self._seed = corpus, lemmas, seed
        self._weights, self._base_weight = weights, base_weight

    def chances(self, split: Split) -> tuple[dict[str, np.ndarray], dict[str, float]]:
        """What each classifier and each vote makes of the test side, and the vote's weights."""
        chances, weights = self._classify(split), self._vote_weights(split.train)
        chosen = np.array([found.argmax(axis=1) for found in chances.values()])
        votes = chosen[..., None] == np.arange(len(self._corpus.labels))
        voted = {MAJORITY_VOTE: votes.mean(axis=0), WEIGHTED_VOTE: weighted_vote(votes, weights)}
        return chances | voted, dict(zip(chances, weights.tolist(), strict=True))

    def _vote_weights(self, train: Indices) -> np.ndarray:
        """Shares of accuracy on a quarter of the training side, of classifiers that learned from the rest of it."""
        truth = self._corpus.truth
        inner = holdout(truth[train], self._corpus.groups[train], 0.25, self._seed)
        accuracies = np.zeros(len(CLASSIFIERS))
        if inner and len(set(truth[train[inner.train]])) == len(self._corpus.labels):
            found = self._classify(Split(train[inner.train], train[inner.test])).values()
            accuracies = np.array([np.mean(one.argmax(axis=1) == truth[train[inner.test]]) for one in found])
        return accuracies / accuracies.sum() if accuracies.any() else np.full(len(accuracies), 1 / len(accuracies))

    def _classify(self, split: Split) -> dict[str, np.ndarray]:
        *sides, words = tf_idf(*([self._lemmas[row] for row in rows.tolist()] for rows in split))
        columns = sparse.diags([self._weights.get(word, 0) + self._base_weight for word in words], dtype=float)
        # Rows get their unit length back, or the lexicon's scale would act as a change of every classifier's settings.
        train, test = (normalize(side @ columns).astype(np.float32) for side in sides)
        truth = self._corpus.truth[split.train]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the network stops early by design
            return {
                name: chances_from(seeded(make(), self._seed, len(truth)).fit(train, truth), test)
                for name, make in CLASSIFIERS.items()
            }
