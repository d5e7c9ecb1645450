"""Fits our method: one logistic regression on all of `Features`, and where it pays a fine-tuned encoder beside it."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from detectors.modelfile import ModelFile
from lexicons.arrays import Indices
from trainer.scores.splits import Split
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.encoder import DEFAULT, Encoder
from trainer.sentiment.features import RULE_COLUMNS, Features, features_of, weighted
from trainer.sentiment.model import SentimentModel
from trainer.sentiment.words import in_batches

# Chosen on training folds. The n-grams have unit length, and so on average have the encoder's numbers.
_C_ALONE, _C_WITH_ENCODER = 4, 1.5
_RULES_SCALE = 0.5
# On training folds of this size fine-tuning gained one to two points, in a few minutes.
_TUNED_ROWS = range(1000, 3001)


def will_tune(corpus: Corpus, encoder: Encoder | None, asked: bool | None) -> bool:
    if encoder is None:
        return False
    return encoder.name == DEFAULT and len(corpus.own_rows) in _TUNED_ROWS if asked is None else asked


class Fitter:
    """A text's features owe nothing to other texts, so they are made once and serve every split."""

    def __init__(self, corpus: Corpus, encoder: Encoder | None, fine_tune: bool, tell: Callable[[str], None]) -> None:
        self._corpus, self._encoder, self._fine_tune, self._tell = corpus, encoder, fine_tune, tell
        batches: list[Features] = []
        for tokens in in_batches(corpus.texts):
            if encoder:
                done = sum(len(batch.texts) for batch in batches)
                tell(f"{corpus.name}: encoding with {encoder.name}, {done:,} of {len(corpus.texts):,} texts done")
            batches.append(features_of(tokens, encoder))
        texts, counts, dense = zip(*batches, strict=True)
        self._all = Features(list(chain(*texts)), sparse.vstack(counts, "csr"), np.vstack(dense))

    def chances(self, split: Split) -> np.ndarray:
        return self.fit(split.train).judge(self._features(split.test))

    def fit(self, rows: Indices) -> SentimentModel:
        (texts, counts, dense), truth = self._features(rows), self._corpus.truth[rows]
        slots = np.union1d(counts.indices, [0])  # one, even with no tokens
        counts = counts[:, slots]
        gram_scales = _gram_scales(counts, truth)
        means, scales = dense.mean(axis=0), np.full(dense.shape[1], _RULES_SCALE)
        scales[RULE_COLUMNS:] = 1 / (dense[:, RULE_COLUMNS:].std(axis=0).clip(1e-4) * np.sqrt(dense.shape[1]))
        given = sparse.hstack([weighted(counts, gram_scales), sparse.csr_matrix((dense - means) * scales)])
        fitted = LogisticRegression(C=_C_WITH_ENCODER if self._encoder else _C_ALONE, tol=1e-5, max_iter=1000)
        fitted.fit(given, truth)
        weights, biases = fitted.coef_.T, fitted.intercept_
        if len(fitted.classes_) == 2:  # scikit-learn gives only the second label's lead
            weights, biases = weights * [-0.5, 0.5], biases * [-0.5, 0.5]
        dense_weights = weights[len(slots) :] * scales[:, None]
        arrays = {
            "slots": slots,
            "gram_scales": gram_scales,
            "gram_weights": weights[: len(slots)].astype(np.float32),
            "dense_weights": dense_weights,
            "biases": biases - means @ dense_weights,
        }
        if self._encoder and self._fine_tune:
            from trainer.sentiment.tuning import TunedEncoder

            self._tell(f"{self._corpus.name}: fine-tuning on {len(rows):,} texts. --no-fine-tune is far quicker.")
            tuned = TunedEncoder(self._encoder, len(self._corpus.labels))
            tuned.fit(texts, truth)
            arrays |= tuned.arrays()
        meta = {
            "labels": self._corpus.labels,
            "encoder": self._encoder and self._encoder.name,
            "tuned": self._fine_tune,
        }
        return SentimentModel(ModelFile(SentimentModel.KIND, meta, arrays), self._encoder)

    def _features(self, rows: Indices) -> Features:
        return Features([self._all.texts[row] for row in rows.tolist()], self._all.counts[rows], self._all.dense[rows])


def _gram_scales(counts: sparse.csr_matrix, truth: Indices) -> np.ndarray:
    """IDF, raised for an n-gram that Naive Bayes finds far likelier under one label than under another."""
    texts_with = np.eye(truth.max() + 1)[truth].T @ counts.sign()
    likelihoods = np.log(normalize(texts_with + 1, "l1"))
    idf = 1 + np.log((1 + len(truth)) / (1 + texts_with.sum(axis=0)))
    return idf * (1 + np.ptp(likelihoods, axis=0))
