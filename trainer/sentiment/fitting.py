"""Fits our method: one logistic regression on all of `Features`, and if asked a fine-tuned encoder beside it."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from detectors.modelfile import ModelFile
from lexicons.arrays import Indices
from trainer.scores.splits import Split
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.encoder import Encoder
from trainer.sentiment.features import Features, features_of, weighted
from trainer.sentiment.model import SentimentModel
from trainer.sentiment.words import in_batches

# Chosen on training folds. The n-grams have unit length, and so on average have the encoder's numbers.
_C_ALONE, _C_WITH_ENCODER = 4, 1.5
_RULES_SCALE = 0.4


class Fitter:
    """A text's features owe nothing to other texts, so they are made once and serve every split."""

    def __init__(self, corpus: Corpus, encoder: Encoder | None, fine_tune: bool, tell: Callable[[str], None]) -> None:
        self._corpus, self._encoder, self._fine_tune, self._tell = corpus, encoder, fine_tune, tell
        if encoder:
            tell(f"{corpus.name}: encoding {len(corpus.texts):,} texts with {encoder.name}")
        texts, counts, dense = zip(*(features_of(tokens, encoder) for tokens in in_batches(corpus.texts)), strict=True)
        self._all = Features(list(chain(*texts)), sparse.vstack(counts, "csr"), np.vstack(dense))

    def chances(self, split: Split) -> np.ndarray:
        return self.fit(split.train).judge(self._features(split.test))

    def fit(self, rows: Indices) -> SentimentModel:
        texts, counts, dense = self._features(rows)
        slots, texts_with = np.unique(np.append(counts.indices, 0), return_counts=True)  # one, even with no tokens
        idf = 1 + np.log((1 + len(rows)) / (1 + texts_with))
        means, scales = dense.mean(axis=0), 1 / (dense.std(axis=0).clip(1e-4) * np.sqrt(dense.shape[1]))
        scales[0] = _RULES_SCALE
        fitted = LogisticRegression(C=_C_WITH_ENCODER if self._encoder else _C_ALONE, tol=1e-5, max_iter=1000).fit(
            sparse.hstack([weighted(counts[:, slots], idf), (dense - means) * scales], "csr"), self._corpus.truth[rows]
        )
        weights, biases = fitted.coef_.T, fitted.intercept_
        if len(fitted.classes_) == 2:  # scikit-learn gives only the second label's lead
            weights, biases = weights * [-0.5, 0.5], biases * [-0.5, 0.5]
        dense_weights = weights[len(slots) :] * scales[:, None]
        arrays = {
            "slots": slots,
            "idf": idf,
            "gram_weights": weights[: len(slots)].astype(np.float32),
            "dense_weights": dense_weights,
            "biases": biases - means @ dense_weights,
        }
        if self._encoder and self._fine_tune:
            from trainer.sentiment.tuning import TunedEncoder

            self._tell(f"{self._corpus.name}: fine-tuning on {len(rows):,} texts")
            tuned = TunedEncoder(self._encoder, len(self._corpus.labels))
            tuned.fit(texts, self._corpus.truth[rows])
            arrays |= tuned.arrays()
        meta = {
            "labels": self._corpus.labels,
            "encoder": self._encoder and self._encoder.name,
            "tuned": self._fine_tune,
        }
        return SentimentModel(ModelFile(SentimentModel.KIND, meta, arrays), self._encoder)

    def _features(self, rows: Indices) -> Features:
        return Features([self._all.texts[row] for row in rows.tolist()], self._all.counts[rows], self._all.dense[rows])
